//! The `list_content_hosts` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::query::{self, ContentListAcrossHosts};
use crate::tools::{Context, Failure};

#[derive(Deserialize, JsonSchema)]
pub struct Args {}

pub fn run(_: Args, context: &Context) -> Result<ContentListAcrossHosts, Failure> {
    Ok(query::list_content_hosts(&context.home)?)
}
