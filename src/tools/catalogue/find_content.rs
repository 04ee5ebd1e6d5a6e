//! The `find_content` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::query::{self, FindParams, Found};
use crate::tools::{Context, Failure, Source};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The text to look for, or a few of its words.
    pub text: String,
    /// The URL where routes begin. The crawl's start if left out.
    pub start: Option<String>,
    /// The most items to show, over all views.
    #[serde(default = "default_limit")]
    pub limit: usize,
    #[serde(flatten)]
    pub source: Source,
}

pub fn default_limit() -> usize {
    40
}

pub fn run(args: Args, context: &Context) -> Result<Found, Failure> {
    let Args { text, start, limit, source } = args;
    Ok(query::find_content(&context.open(&source)?, &FindParams { text, start, limit })?)
}
