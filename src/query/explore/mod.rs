//! The parts that users' SPARQL and Cypher queries share: limits, results, errors and named
//! queries.

mod error;
mod named;
mod ontology;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use error::{ExploreError, Language};
pub use named::{NAMED_QUERIES, NamedQuery};
pub use ontology::{Definition, definitions};

/// The resource limits of one query.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub rows: usize,
    /// The size of the result's text.
    pub bytes: usize,
    pub time: Duration,
}

impl Limits {
    pub const DEFAULT_SECONDS: u64 = 30;

    /// Whether a result that has this many rows and bytes, with its newest row, is too large.
    pub(super) fn exceeded(&self, rows: usize, bytes: usize) -> bool {
        rows > self.rows || bytes > self.bytes
    }
}

/// The answer to a query.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Rows {
    /// `ok`, also when there are no rows.
    pub status: &'static str,
    /// The names of the values in a row.
    pub columns: Vec<String>,
    /// Values by column. One that is missing is null.
    pub rows: Vec<Map<String, Value>>,
    /// Whether a limit left rows out.
    pub truncated: bool,
    /// Why the answer may not be what was meant.
    pub warnings: Vec<String>,
}
