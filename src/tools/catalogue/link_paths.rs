//! The `link_paths` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::query::{self, PathParams, Paths};
use crate::tools::{Context, Failure, Source};

/// The most paths that a tool's caller may ask for.
const MOST_PATHS: usize = 1000;

#[derive(Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    #[serde(flatten)]
    pub question: Question,
    #[command(flatten)]
    #[serde(flatten)]
    pub source: Source,
}

#[derive(Clone, Deserialize, JsonSchema, clap::Args)]
pub struct Question {
    /// The page to start from: its id, or a part of its URL or title.
    #[serde(rename = "frm")]
    #[schemars(extend("x-flag" = "from"))]
    #[arg(long, value_name = "PAGE")]
    pub from: String,
    /// The page to reach, named in the same way.
    #[arg(long, value_name = "PAGE")]
    pub to: String,
    /// Leave out links to pages that much of the site links to.
    #[serde(default)]
    #[arg(long)]
    structural: bool,
    /// List other paths too, not only the shortest.
    #[serde(default)]
    #[arg(long)]
    all: bool,
    /// The most clicks in a listed path.
    #[serde(default = "default_length")]
    #[arg(long, value_name = "N", default_value_t = default_length())]
    max_len: usize,
    /// The most paths to list.
    #[serde(default = "default_count")]
    #[arg(long, value_name = "N", default_value_t = default_count())]
    max_paths: usize,
}

fn default_length() -> usize {
    5
}

fn default_count() -> usize {
    50
}

pub fn run(args: Args, context: &Context) -> Result<Paths, Failure> {
    let Question { from, to, structural, all, max_len, max_paths } = args.question;
    if max_paths > MOST_PATHS && !context.access.is_trusted() {
        return Err(
            Failure::usage(format!("max_paths is over {MOST_PATHS}")).hint("Ask for fewer.")
        );
    }
    let params = PathParams { from, to, structural, all, max_len, max_paths };
    Ok(query::link_paths(&context.open(&args.source)?, &params)?)
}
