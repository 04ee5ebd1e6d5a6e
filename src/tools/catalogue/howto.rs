//! The `howto` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::query::{self, HowTo, HowToParams};
use crate::tools::{Context, Failure, Source};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    pub goal: Goal,
    /// Give every result, not only the best.
    #[serde(default)]
    pub all: bool,
    #[serde(flatten)]
    pub source: Source,
}

/// The arguments that say what is to be done, and from where.
#[derive(Deserialize, JsonSchema)]
pub struct Goal {
    /// What to do, in a few words, such as "add a customer". Give this or match.
    pub goal: Option<String>,
    /// A regular expression for the name of the control, case ignored.
    #[serde(rename = "match")]
    pub pattern: Option<String>,
    /// The URL where the route begins. The crawl's start if left out.
    pub start: Option<String>,
}

impl Goal {
    /// The question for the best answer, or for `all`.
    pub fn params(self, all: bool) -> HowToParams {
        let Self { goal, pattern, start } = self;
        HowToParams { goal, pattern, start, all }
    }
}

pub fn run(args: Args, context: &Context) -> Result<HowTo, Failure> {
    let Args { goal, all, source } = args;
    Ok(query::howto(&context.open(&source)?, &goal.params(all))?)
}
