//! `pwg sparql`: a person's own query, in the format that they choose.

use oxigraph::io::RdfFormat;
use oxigraph::sparql::results::QueryResultsFormat;

use super::Ui;
use super::explore::{QueryFlags, print_table, warn};
use crate::query::{DEFAULT_MEGABYTES, Language, SparqlForm, serve_sparql};
use crate::tools::catalogue::sparql;
use crate::tools::{Context, Exit, Failure, Source};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    query: QueryFlags,
    /// How to print the answer; a table, or Turtle for CONSTRUCT and DESCRIBE, if left out
    #[arg(long, ignore_case = true, conflicts_with = "json")]
    format: Option<Format>,
    /// Stop the query when it needs more memory than this
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_MEGABYTES)]
    #[arg(value_parser = clap::value_parser!(u64).range(64..))]
    memory: u64,
    /// Ask every crawled site at once
    #[arg(long, conflicts_with_all = ["host", "graph", "snapshot"])]
    all_hosts: bool,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Xml,
    Csv,
    Tsv,
    Turtle,
    Ntriples,
    Nquads,
    Trig,
    Jsonld,
    Rdfxml,
}

impl Format {
    fn for_results(self) -> Option<QueryResultsFormat> {
        match self {
            Self::Json => Some(QueryResultsFormat::Json),
            Self::Xml => Some(QueryResultsFormat::Xml),
            Self::Csv => Some(QueryResultsFormat::Csv),
            Self::Tsv => Some(QueryResultsFormat::Tsv),
            _ => None,
        }
    }

    fn for_triples(self) -> Option<RdfFormat> {
        match self {
            Self::Turtle => Some(RdfFormat::Turtle),
            Self::Ntriples => Some(RdfFormat::NTriples),
            Self::Nquads => Some(RdfFormat::NQuads),
            Self::Trig => Some(RdfFormat::TriG),
            Self::Jsonld => RdfFormat::from_extension("jsonld"),
            Self::Rdfxml => Some(RdfFormat::RdfXml),
            _ => None,
        }
    }
}

pub fn run(args: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    let Some(query) = args.query.read_or_list(Language::Sparql, ui)? else {
        return Ok(Exit::Success);
    };
    let (mut source, all_hosts) = (args.source, args.all_hosts);
    if !all_hosts {
        source.infer_host(None, context)?;
    }
    let QueryFlags { limit, timeout, .. } = args.query;
    let asked = sparql::Args { query, all_hosts, limit, timeout, source };
    let answer = sparql::answer(&asked, args.memory, context)?;
    if ui.is_json() {
        return ui.json(&answer.into_rows()).map(|()| Exit::Success);
    }
    let is_graph = answer.form == SparqlForm::Graph;
    let format = args.format.unwrap_or(if is_graph { Format::Turtle } else { Format::Table });
    match (format.for_results(), format.for_triples()) {
        (Some(format), _) => ui.document(|out| Ok(answer.write_results(format, out)))?,
        (_, Some(format)) if is_graph => ui.document(|out| Ok(answer.write_rdf(format, out)))?,
        (_, Some(_)) => {
            return Err(Failure::usage("only CONSTRUCT and DESCRIBE give RDF")
                .hint("Use --format table, json, xml, csv or tsv."));
        }
        (None, None) => return print_table(&answer.into_rows(), ui).map(|()| Exit::Success),
    }
    warn(&answer.warnings, answer.truncated.then(|| answer.count()), ui);
    Ok(Exit::Success)
}

/// The child process that runs a query.
pub fn serve(ui: &Ui) -> Result<Exit, Failure> {
    ui.document(|out| Ok(serve_sparql(out))).map(|()| Exit::Success)
}
