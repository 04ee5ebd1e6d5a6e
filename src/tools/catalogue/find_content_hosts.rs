//! The `find_content_hosts` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::query::{self, FoundAcrossHosts};
use crate::tools::{Context, Failure};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The text to look for, or a few of its words.
    pub text: String,
    /// The most items to show, over all sites.
    #[serde(default = "super::find_content::default_limit")]
    pub limit: usize,
}

pub fn run(args: Args, context: &Context) -> Result<FoundAcrossHosts, Failure> {
    Ok(query::find_content_hosts(&context.home, &args.text, args.limit)?)
}
