//! The `howto` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::query::{self, HowTo, HowToParams};
use crate::tools::{Context, Failure, Source};

#[derive(Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    #[serde(flatten)]
    pub route: RouteArgs,
    /// Give every result, not only the best.
    #[arg(long)]
    #[serde(default)]
    pub all: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub source: Source,
}

/// The arguments that say what is to be done.
#[derive(Clone, Default, Deserialize, JsonSchema, clap::Args)]
pub struct GoalArgs {
    /// What you want to do
    #[arg(value_name = "GOAL", conflicts_with = "goal")]
    #[serde(skip)]
    pub words: Vec<String>,
    /// What to do, in a few words, such as "add a customer". Give this or match.
    #[arg(long, help = "What you want to do, as a flag")]
    pub goal: Option<String>,
    /// A regular expression for the name of the control, case ignored.
    #[arg(long = "match", value_name = "REGEX")]
    #[serde(rename = "match")]
    pub pattern: Option<String>,
}

/// A goal on a stored graph, whose route may begin anywhere.
#[derive(Clone, Deserialize, JsonSchema, clap::Args)]
pub struct RouteArgs {
    #[command(flatten)]
    #[serde(flatten)]
    pub goal: GoalArgs,
    /// An id from list_actions, in place of a goal.
    #[arg(
        long,
        value_name = "ID",
        help = "An action that `pwg actions` lists, in place of a goal"
    )]
    pub action: Option<String>,
    /// The record to act on: its URL or path, its id such as "#7", or its text in a list.
    #[arg(long, value_name = "TARGET")]
    #[arg(help = "The record to act on: its URL or path, its id such as '#7', or its text")]
    #[serde(default, deserialize_with = "text_or_number")]
    #[schemars(with = "Option<String>")]
    pub on: Option<String>,
    /// The URL where the route begins. The crawl's start if left out.
    #[arg(long, value_name = "URL", help = "Begin the route here, not at the crawl's start")]
    pub start: Option<String>,
    /// What the route must pass, in order: pages by URL, path or glob, or controls by label.
    #[arg(long, value_name = "PAGE|LABEL")]
    #[arg(help = "Pass this page (a URL, path or glob) or control (its label); repeats, in order")]
    #[serde(default)]
    pub via: Vec<String>,
    /// What the route must not use: pages by URL, path or glob, or controls by label.
    #[arg(long, value_name = "PAGE|LABEL", help = "Keep off this page or control; repeats")]
    #[serde(default)]
    pub avoid: Vec<String>,
}

impl GoalArgs {
    /// The question for the best answer.
    pub fn params(&self) -> HowToParams {
        let words = (!self.words.is_empty()).then(|| self.words.join(" "));
        let (goal, pattern) = (self.goal.clone().or(words), self.pattern.clone());
        HowToParams { goal, pattern, ..HowToParams::default() }
    }
}

impl RouteArgs {
    /// The question for the best answer, or for `all`.
    pub fn params(self, all: bool) -> HowToParams {
        let (action, on, via, avoid) = (self.action, self.on, self.via, self.avoid);
        HowToParams { start: self.start, action, on, via, avoid, all, ..self.goal.params() }
    }
}

/// Reads a text, which a caller may have sent as a number if it is an id.
fn text_or_number<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(from)? {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        Value::Number(number) => Ok(Some(number.to_string())),
        _ => Err(serde::de::Error::custom("\"on\" must be a text")),
    }
}

pub fn run(args: Args, context: &Context) -> Result<HowTo, Failure> {
    let Args { route, all, source } = args;
    Ok(query::howto(&context.open(&source)?, &route.params(all))?)
}
