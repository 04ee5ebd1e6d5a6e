//! The `graph_summary` tool.

use crate::query::{self, Summary};
use crate::tools::{Context, Failure, Source};

pub fn run(source: Source, context: &Context) -> Result<Summary, Failure> {
    Ok(query::graph_summary(&context.open(&source)?))
}
