//! A timeline in other formats.

mod document;
mod flow;
mod har;
mod playwright;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

pub use self::document::Exported;
use super::Timeline;
use crate::live::client::Client;
use crate::live::{Fault, LiveError, Request};

/// What a timeline is exported as.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Timeline,
    Flow,
    Playwright,
    Har,
}

/// Exports a timeline from the step with this number on. A HAR file needs the client's session.
/// Unless `partial` is set, it fails if the format cannot express a step that matters.
pub fn export(
    client: &Client,
    timeline: &Timeline,
    format: Format,
    from: Option<usize>,
    partial: bool,
) -> Result<Exported, LiveError> {
    let is_empty_log = format == Format::Har && timeline.steps.is_empty();
    let steps = if is_empty_log { &[][..] } else { timeline.steps_from(from)? };
    let mut exported = match format {
        Format::Timeline => {
            let mut document = json!(Timeline { steps: steps.to_vec(), ..timeline.clone() });
            remove_defaults(&mut document);
            Exported { text: format!("{document:#}\n"), ..Exported::default() }
        }
        Format::Flow => flow::write(steps)?,
        Format::Playwright => playwright::write(steps)?,
        Format::Har => har::write(steps, client.call(&Request::NetworkLog)?, from.is_some()),
    };
    exported.cut.extend(timeline.cut());
    let is_program = matches!(format, Format::Flow | Format::Playwright);
    if !partial && let Some(step) = exported.unsupported.first() {
        return Err(Fault::Unusable
            .because(format!("this format cannot express {step}"))
            .hint("Export it as partial to leave such steps out, or from a later step."));
    }
    if !partial && is_program && timeline.dropped > 0 {
        return Err(Fault::Unusable
            .because("the timeline was full, so it lacks its last actions")
            .hint("Export it as partial to get the steps that it has."));
    }
    Ok(exported)
}

/// Removes the keys whose values a reader takes as the default. Empty texts stay: one may be typed.
fn remove_defaults(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, value| {
                let is_empty_list = value.as_array().is_some_and(Vec::is_empty) && key != "files";
                let is_no_count = *value == 0 && matches!(&**key, "namesakes" | "downloads");
                !(value.is_null() || *value == false || is_empty_list || is_no_count)
            });
            fields.values_mut().for_each(remove_defaults);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_defaults),
        _ => {}
    }
}
