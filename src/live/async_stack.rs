//! The async stacks that the browser reports for changes of the DOM.

use serde_json::Value;

use super::code_place::CodePlace;
use crate::browser::text;

/// The first argument of the `console.trace` by which `js/live/why.js` asks for a stack.
pub const STACK_MARK: &str = "pwg.stack";

/// How many frames of each part are kept.
const MOST_FRAMES: usize = 30;

/// The script that made a change, then those that scheduled it, each with its innermost frame first.
pub struct AsyncStack {
    /// The page script's id of the change.
    pub id: String,
    pub parts: Vec<Vec<CodePlace>>,
}

impl AsyncStack {
    /// Reads the parameters of `Runtime.consoleAPICalled`. The stack's top part is pwg's own callback.
    pub fn read(called: &Value) -> Self {
        let first = called["stackTrace"].get("parent");
        let part = |part: &Value| {
            let frames = part["callFrames"].as_array().into_iter().flatten();
            frames.filter_map(CodePlace::of_frame).take(MOST_FRAMES).collect()
        };
        Self {
            id: text(&called["args"][1]["value"]).to_owned(),
            parts: std::iter::successors(first, |part| part.get("parent")).map(part).collect(),
        }
    }
}
