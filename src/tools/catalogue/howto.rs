//! The `howto` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::query::{self, HowTo, HowToParams};
use crate::tools::{Context, Failure, Source};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// What to do, in a few words, such as "add a customer". Give this or match.
    pub goal: Option<String>,
    /// A regular expression for the name of the control, case ignored.
    #[serde(rename = "match")]
    pub pattern: Option<String>,
    /// The URL where the route begins. The crawl's start if left out.
    pub start: Option<String>,
    /// Give every result, not only the best.
    #[serde(default)]
    pub all: bool,
    #[serde(flatten)]
    pub source: Source,
}

pub fn run(args: Args, context: &Context) -> Result<HowTo, Failure> {
    let Args { goal, pattern, start, all, source } = args;
    Ok(query::howto(&context.open(&source)?, &HowToParams { goal, pattern, start, all })?)
}
