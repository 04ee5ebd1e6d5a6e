//! The `emit` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::perform::Choice;
use crate::replay::{Plan, markdown_guide, playwright_test};
use crate::tools::{Context, Failure};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// `playwright` for a test, or `markdown` for a guide.
    format: Format,
    #[serde(flatten)]
    choice: Choice,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Playwright,
    Markdown,
}

/// An answer as a document.
#[derive(Serialize, JsonSchema)]
pub struct Emitted {
    /// Always `ok`.
    status: &'static str,
    /// The name of the answer's control.
    trigger: String,
    pub text: String,
    /// What to know about the answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Emitted, Failure> {
    Ok(written(&args.choice.resolve(context)?.1, args.format))
}

pub fn written(plan: &Plan, format: Format) -> Emitted {
    let text = match format {
        Format::Playwright => playwright_test(plan),
        Format::Markdown => markdown_guide(plan, &[]),
    };
    let (trigger, warnings) = (plan.answer.trigger_label.clone(), plan.warnings.clone());
    Emitted { status: "ok", trigger, text, warnings }
}
