//! The file formats, and which code writes each.

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;
use oxigraph::io::{JsonLdProfileSet, RdfFormat};

use super::original;
use crate::store::{Graph, GraphKind, StoreError};

/// A format that a graph can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// RDF as Turtle
    #[value(alias = "ttl")]
    Turtle,
    /// RDF as N-Quads
    #[value(alias = "nq")]
    Nquads,
    /// RDF as JSON-LD
    Jsonld,
    /// pinchtab-webgraph's JSON
    Json,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of_file(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok()
    }

    /// Writes a graph. The outer error is the store's, the inner the output's.
    pub fn write(self, graph: &Graph, out: &mut dyn Write) -> Result<io::Result<()>, StoreError> {
        Ok(match self {
            Self::Turtle => graph.write_rdf(RdfFormat::Turtle, out)?,
            Self::Nquads => graph.write_rdf(RdfFormat::NQuads, out)?,
            Self::Jsonld => {
                graph.write_rdf(RdfFormat::JsonLd { profile: JsonLdProfileSet::empty() }, out)?
            }
            Self::Json if graph.kind() == GraphKind::Link => {
                writeln!(out, "{:#}", original::link_graph(graph)?)
            }
            Self::Json => writeln!(out, "{:#}", original::interaction_graph(graph)?),
        })
    }
}
