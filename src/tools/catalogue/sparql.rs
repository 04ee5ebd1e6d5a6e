//! The `sparql` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::query::{self, DEFAULT_MEGABYTES, Rows, SparqlAnswer};
use crate::tools::{Context, Failure, Source, explore};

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
    match &args.source {
        source if !args.all_hosts => graphs.push(context.open(source)?),
        Source { host: None, graph: None, snapshot: None } => {
            for site in context.home.sites()? {
                match context.home.open_site(&site) {
                    Ok(graph) => graphs.push(graph),
                    Err(error) => warnings.push(format!("{site} was left out: {error}")),
                }
            }
            if graphs.is_empty() && warnings.is_empty() {
                let failure = Failure::new("no_cache_for_host", "no site has been crawled");
                return Err(failure.hint(context.site_advice()?));
            }
        }
        _ => {
            let failure = Failure::usage("all_hosts does not go with host, graph or snapshot");
            return Err(failure.hint("Leave out one or the other."));
        }
    }
    graphs.iter().try_for_each(|graph| graph.require_graph())?;
    let mut answer = query::sparql(&graphs, &args.query, limits, megabytes)?;
    answer.warnings.extend(warnings);
    Ok(answer)
}
