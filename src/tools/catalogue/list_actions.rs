//! The `list_actions` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::ActionType;
use crate::query::{self, ActionFilter, ActionList, DEFAULT_LIST_BYTES};
use crate::tools::{Context, Failure, Source};

#[derive(Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Only actions with all of these words in their name, area or fields
    #[arg(value_name = "WORDS", conflicts_with = "words")]
    #[serde(skip)]
    typed_words: Vec<String>,
    /// Only actions with all of these words in their name, area or fields.
    #[arg(long, help = "The same words, as a flag")]
    words: Option<String>,
    /// Only actions of this kind.
    #[arg(long)]
    kind: Option<ActionType>,
    /// Only actions in this area.
    #[arg(long)]
    area: Option<String>,
    /// Also list secondary actions. Those only change what is shown, leave the site, or have no known effect.
    #[arg(long)]
    #[serde(default)]
    all: bool,
    /// Which page of the list to give, from 1.
    #[arg(long, value_name = "N")]
    page: Option<usize>,
    /// The most bytes of a page. 16000 if left out.
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,
    #[command(flatten)]
    #[serde(flatten)]
    pub source: Source,
}

pub fn run(args: Args, context: &Context) -> Result<ActionList, Failure> {
    let graph = context.open(&args.source)?;
    let filter = ActionFilter {
        kinds: args.kind.into_iter().collect(),
        areas: args.area.into_iter().filter(|area| !area.trim().is_empty()).collect(),
        words: Some(args.words.unwrap_or_else(|| args.typed_words.join(" "))),
        all: args.all,
    };
    let (page, max_bytes) = (args.page.unwrap_or(1), args.max_bytes.unwrap_or(DEFAULT_LIST_BYTES));
    let list = query::list_actions(&graph, &filter, page, max_bytes)?;
    if !(1..=list.pages).contains(&page) {
        let failure = Failure::usage(format!("the list has no page {page}"));
        return Err(failure.hint(format!("Its pages are 1 to {}.", list.pages)));
    }
    Ok(list)
}
