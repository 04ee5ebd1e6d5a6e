//! The file formats, and which code writes each.

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;
use oxigraph::io::{JsonLdProfileSet, RdfFormat};

use super::map::SiteMap;
use super::property::PropertyGraph;
use super::{cypher, drawing, graphml, pinchtab, viewer};
use crate::store::{Graph, GraphKind, StoreError};

/// A format that a graph can be written in.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, ValueEnum, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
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
    /// The property graph as GraphML, for Gephi, yEd and networkx
    Graphml,
    /// The property graph as a Cypher script
    Cypher,
    /// The property graph as a folder of files for Neo4j's bulk import
    #[value(alias = "neo4j-csv")]
    Csv,
    /// A drawing of the states for Graphviz
    #[value(alias = "gv")]
    Dot,
    /// A drawing of the states for Mermaid
    #[value(alias = "mmd")]
    Mermaid,
    /// One page to explore the graph in, offline
    #[value(alias = "htm")]
    Html,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of_file(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok()
    }

    /// Writes a graph as one file; for csv there is [`super::BulkFile`]. The outer error is the store's, the inner the output's.
    pub fn write(self, graph: &Graph, out: &mut dyn Write) -> Result<io::Result<()>, StoreError> {
        Ok(match self {
            Self::Turtle => graph.write_rdf(RdfFormat::Turtle, out)?,
            Self::Nquads => graph.write_rdf(RdfFormat::NQuads, out)?,
            Self::Jsonld => {
                graph.write_rdf(RdfFormat::JsonLd { profile: JsonLdProfileSet::empty() }, out)?
            }
            Self::Json if graph.kind() == GraphKind::Link => {
                pinchtab::write_link_graph(graph, out)?
            }
            Self::Json => pinchtab::write_interaction_graph(graph, true, out)?,
            Self::Graphml => graphml::write(&PropertyGraph::read(graph)?, out),
            Self::Cypher => cypher::write(&PropertyGraph::read(graph)?, |_| true, out),
            Self::Csv => Err(io::Error::other("csv is a folder of files")),
            Self::Dot => drawing::write_dot(&SiteMap::read(graph)?, out),
            Self::Mermaid => drawing::write_mermaid(&SiteMap::read(graph)?, out),
            Self::Html => viewer::write_page(&SiteMap::read(graph)?, out),
        })
    }
}
