//! What differs between the wire formats.

use serde_json::Value;

use crate::chat::reply::unfinished;
use crate::chat::toolbox::{Offer, Outcome};
use crate::model::cut_to;
use crate::tools::Failure;

/// A wire format. A value of it is one message that is being streamed.
pub trait Format: Default {
    /// The segments that are added to the base URL.
    const PATH: [&'static str; 2];

    fn headers(key: Option<&str>) -> Vec<(&'static str, String)>;

    fn body(model: &str, instructions: &str, tools: &[Offer], messages: &[Value]) -> Value;

    /// Takes an event of the stream, and gives the prose in it.
    fn take<'a>(&mut self, event: &'a Value) -> Option<&'a str>;

    /// The message, once the stream has said that it is whole.
    fn finished(&self) -> Option<Round>;

    /// The messages that answer tool calls, which are given by their ids.
    fn results(outcomes: Vec<(String, Outcome)>) -> Vec<Value>;
}

/// One whole message of a model.
pub struct Round {
    /// The message as the next request repeats it.
    pub message: Value,
    pub calls: Vec<Call>,
    pub stop_reason: String,
}

#[derive(Clone, Default)]
pub struct Call {
    pub id: String,
    pub name: String,
    /// JSON, unless the model erred.
    pub arguments: String,
}

/// Fails unless a message ended because the model had finished it, in either format's words.
pub fn check_stop_reason(reason: &str) -> Result<(), Failure> {
    Err(unfinished(match reason {
        "end_turn" | "stop_sequence" | "tool_use" | "stop" | "tool_calls" | "eos" => return Ok(()),
        "max_tokens" | "model_context_window_exceeded" | "length" => {
            "the model reached its limit on length".to_owned()
        }
        "refusal" | "content_filter" => "the model or its provider declined to go on".to_owned(),
        other => format!("the model stopped, and gave the reason \"{}\"", cut_to(other, 40)),
    }))
}

/// The text under a key, or an empty one.
pub fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}
