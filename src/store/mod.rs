//! Sites' graphs in oxigraph.
//!
//! A crawl fills a working store through a [`Writer`], which publishes snapshots that never change.
//! Readers get a snapshot as a [`Graph`] from [`Home::open`], with what [`Home::record`] has added.
//! `docs/store.md` describes the files, and `queries/ontology.ttl` the vocabulary.

mod action_facts;
mod actions;
mod adjacency;
mod batch;
mod builder;
mod check;
mod decode;
mod draft;
mod edit;
mod encode;
mod error;
mod facts;
mod graph;
mod handle;
mod home;
mod import;
mod journal;
mod last_crawl;
mod open_graphs;
mod origin;
mod postings;
mod predecessors;
mod read;
mod recorded;
mod search;
mod site_dir;
mod sparql;
mod topology;
mod track_records;
mod unsteady;
mod user_file;
mod vectors;
pub mod vocab;
mod writer;

#[cfg(test)]
pub mod samples;
#[cfg(test)]
mod tests;

pub use adjacency::AdjacencyList;
pub use draft::Draft;
pub use error::StoreError;
pub use facts::ROUTES;
pub use graph::Graph;
pub use handle::Handle;
pub use home::Home;
pub use import::Import;
pub use origin::{GraphKind, Origin};
pub use postings::Index;
pub use predecessors::Predecessor;
pub use read::{Parts, Resolved};
pub use search::{CLICK_COST, Edge, Reached, Slot, UNSTEADY_COST, search};
pub use sparql::{Bind, Row};
pub use user_file::UserFile;
pub use vectors::{TextKind, TextSources, Vectors};
pub use vocab::Node;
pub use writer::Writer;

pub(crate) use sparql::query_file;
