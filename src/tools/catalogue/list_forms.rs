//! The `list_forms` tool.

use crate::query::{self, FormList};
use crate::tools::{Context, Failure, Source};

pub fn run(source: Source, context: &Context) -> Result<FormList, Failure> {
    Ok(query::list_forms(&context.open(&source)?)?)
}
