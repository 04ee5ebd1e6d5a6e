//! The `list_content` tool.

use crate::query::{self, ContentList};
use crate::tools::{Context, Failure, Source};

pub fn run(source: Source, context: &Context) -> Result<ContentList, Failure> {
    Ok(query::list_content(&context.open(&source)?)?)
}
