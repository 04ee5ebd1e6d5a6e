//! A description of the flow format, for editors and agents.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::document::Capabilities;
use super::inputs::InputType;
use super::ops::{MOST_EXECUTED, MOST_LEVELS, MOST_STEPS, OPS, Op};

/// The document format, for editors and agents.
#[derive(Serialize, JsonSchema)]
pub struct Format {
    /// A small document.
    example: Value,
    /// Each op with its summary, its arguments, and those of which it needs one.
    #[schemars(with = "Vec<Map<String, Value>>")]
    ops: &'static [Op],
    /// The types that an input can have.
    input_types: [InputType; 5],
    /// The capabilities of a document that declares none.
    capabilities: Capabilities,
    /// How strings refer to variables, and which there are.
    variables: &'static str,
    /// The most steps in a document.
    max_steps: usize,
    /// How deep steps may nest.
    max_levels: usize,
    /// The most steps that a run takes.
    max_executed_steps: usize,
}

/// Describes the document format.
pub fn format() -> Format {
    use InputType::{Boolean, File, Integer, Number, String};
    Format {
        example: serde_json::from_str(include_str!("example.json")).unwrap_or_default(),
        ops: &OPS,
        input_types: [String, Number, Integer, Boolean, File],
        capabilities: Capabilities::default(),
        variables: "Any string may hold ${name} or ${name.key}. The names are the inputs, run.name, \
            run.host, those that set and collect make, page in paginate, and index and item in \
            for_each. An item has selector, text, kind, href, url, row, dlKind and index.",
        max_steps: MOST_STEPS,
        max_levels: MOST_LEVELS,
        max_executed_steps: MOST_EXECUTED,
    }
}
