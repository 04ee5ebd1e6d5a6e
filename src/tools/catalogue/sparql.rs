//! The `sparql` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::query::{self, DEFAULT_MEGABYTES, Rows, SparqlAnswer};
use crate::store::Graph;
use crate::tools::{Context, Failure, Source, Status, explore};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// A SPARQL query, or the name of a named query.
    pub query: String,
    /// Ask every crawled site at once, in place of host.
    #[serde(default)]
    pub all_hosts: bool,
    /// The most rows to return.
    #[serde(default = "explore::default_limit")]
    pub limit: usize,
    /// The seconds after which the query is stopped.
    #[serde(default = "explore::default_seconds")]
    pub timeout: u64,
    #[serde(flatten)]
    pub source: Source,
}

pub fn run(args: Args, context: &Context) -> Result<Rows, Failure> {
    answer(&args, DEFAULT_MEGABYTES, context).map(SparqlAnswer::into_rows)
}

/// The answer with its RDF terms, from a process that may use this much memory.
pub fn answer(args: &Args, megabytes: u64, context: &Context) -> Result<SparqlAnswer, Failure> {
    let limits = context.access.limits(args.limit, args.timeout)?;
    let (mut graphs, mut warnings) = (Vec::new(), Vec::new());
    // Each graph is closed before the next is opened, as hundreds would not fit.
    let mut add = |graph: Graph, warnings: &mut Vec<String>| {
        graph.require_graph()?;
        warnings.extend_from_slice(graph.warnings());
        warnings.extend(graph.report().cut().map(|stopped| {
            let site = graph.site_key();
            format!("the crawl of {site} is incomplete ({stopped}), so rows may be missing")
        }));
        graphs.push(graph.into_handle());
        Ok::<_, Failure>(())
    };
    match &args.source {
        source if !args.all_hosts => add(context.open(source)?, &mut warnings)?,
        Source { host: None, graph: None, snapshot: None } => {
            query::allow_more_open_files();
            for site in context.home.sites()? {
                match context.home.open_site(&site) {
                    Ok(graph) => add(graph, &mut warnings)?,
                    Err(error) => warnings.push(format!("{site} was left out: {error}")),
                }
            }
            if graphs.is_empty() && warnings.is_empty() {
                let failure = Failure::new(Status::NoCacheForHost, "no site has been crawled");
                return Err(failure.hint(context.site_advice()?));
            }
        }
        _ => {
            let failure = Failure::usage("all_hosts does not go with host, graph or snapshot");
            return Err(failure.hint("Leave out one or the other."));
        }
    }
    let mut answer = query::sparql(graphs, &args.query, limits, megabytes, &context.progress.stop)?;
    answer.warnings.extend(warnings);
    Ok(answer)
}
