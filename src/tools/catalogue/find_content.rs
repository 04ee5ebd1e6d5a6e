//! The `find_content` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::query::{self, FindParams, Found};
use crate::tools::{Context, Failure, Source};

#[derive(Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Args {
    /// The text to look for, or a few of its words.
    #[arg(skip)]
    pub text: String,
    /// The URL where routes begin. The crawl's start if left out.
    #[arg(long, value_name = "URL", help = "Begin the routes here, not at the crawl's start")]
    pub start: Option<String>,
    /// The most items to show, over all views.
    #[serde(default = "default_limit")]
    #[arg(long, value_name = "N", default_value_t = default_limit(), help = "The most items to show")]
    pub limit: usize,
    #[command(flatten)]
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
