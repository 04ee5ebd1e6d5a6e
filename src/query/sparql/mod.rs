//! Users' SPARQL queries. See `docs/sparql.md`.
//!
//! A query runs in a child process, because nothing less stops it: cancelling does not reach a cross
//! product or the parser, and deep nesting overflows the stack.

mod answer;
mod dataset;
mod evaluate;
mod process;
mod resources;

pub use answer::{SparqlAnswer, SparqlForm};
pub use process::{WORKER_COMMAND, serve_sparql, sparql};
pub use resources::allow_more_open_files;

/// The memory that a query may use unless a person allows more.
pub const DEFAULT_MEGABYTES: u64 = 1024;
