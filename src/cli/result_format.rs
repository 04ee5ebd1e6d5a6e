//! The formats in which `pwg sparql` and `pwg cypher` print an answer.

use oxigraph::io::RdfFormat;
use oxigraph::sparql::results::QueryResultsFormat;

use super::Ui;
use super::explore::{print_table, warn};
use crate::query::{SparqlAnswer, SparqlForm};
use crate::tools::Failure;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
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

/// Prints an answer in a format, else as a table, or as Turtle if it is a graph.
pub fn print_answer(answer: SparqlAnswer, format: Option<Format>, ui: &Ui) -> Result<(), Failure> {
    let is_graph = answer.form == SparqlForm::Graph;
    let format = format.unwrap_or(if is_graph { Format::Turtle } else { Format::Table });
    match (format.for_results(), format.for_triples()) {
        (Some(format), _) => ui.document(|out| Ok(answer.write_results(format, out)))?,
        (_, Some(format)) if is_graph => ui.document(|out| Ok(answer.write_rdf(format, out)))?,
        (_, Some(_)) => {
            return Err(Failure::usage("only CONSTRUCT and DESCRIBE give RDF")
                .hint("Use --format table, json, xml, csv or tsv."));
        }
        (None, None) => return print_table(&answer.into_rows(), ui),
    }
    warn(&answer.warnings, answer.truncated.then(|| answer.count()), ui);
    Ok(())
}
