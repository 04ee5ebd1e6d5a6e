//! Anthropic's Messages API.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::format::{Call, Format, Round, text};
use crate::chat::toolbox::{Offer, Outcome};

const MAX_TOKENS: usize = 8192;

#[derive(Default)]
pub struct Anthropic {
    /// Each content block by its index, with the JSON of its input. Thinking is kept too, because
    /// the API wants it back with the results of tools.
    blocks: BTreeMap<u64, (Value, String)>,
    stop_reason: String,
    has_ended: bool,
}

impl Format for Anthropic {
    const PATH: [&'static str; 2] = ["v1", "messages"];

    fn headers(key: Option<&str>) -> Vec<(&'static str, String)> {
        let key = key.unwrap_or_default().to_owned();
        vec![("anthropic-version", "2023-06-01".to_owned()), ("x-api-key", key)]
    }

    fn body(model: &str, instructions: &str, tools: &[Offer], messages: &[Value]) -> Value {
        let tool = |Offer { name, description, schema }: &Offer| json!({"name": name, "description": description, "input_schema": schema});
        json!({
            "model": model,
            "max_tokens": MAX_TOKENS,
            "stream": true,
            "system": instructions,
            "tools": tools.iter().map(tool).collect::<Value>(),
            "messages": messages,
        })
    }

    fn take<'a>(&mut self, event: &'a Value) -> Option<&'a str> {
        let (index, delta) = (event["index"].as_u64(), &event["delta"]);
        match text(event, "type") {
            "content_block_start" if event["content_block"].is_object() => {
                self.blocks.insert(index?, (event["content_block"].clone(), String::new()));
                return event["content_block"]["text"].as_str();
            }
            "content_block_delta" => {
                let (block, input) = self.blocks.get_mut(&index?)?;
                input.push_str(text(delta, "partial_json"));
                for key in ["text", "thinking", "signature"] {
                    if let Some(piece) = delta[key].as_str() {
                        block[key] = [text(block, key), piece].concat().into();
                    }
                }
                return delta["text"].as_str();
            }
            "message_delta" => self.stop_reason = delta["stop_reason"].as_str()?.to_owned(),
            "message_stop" => self.has_ended = true,
            _ => {}
        }
        None
    }

    fn finished(&self) -> Option<Round> {
        if !self.has_ended {
            return None;
        }
        let (mut content, mut calls) = (Vec::new(), Vec::new());
        for (mut block, mut arguments) in self.blocks.values().cloned() {
            if block["type"] == "tool_use" {
                if arguments.is_empty() {
                    arguments = block["input"].to_string();
                }
                let input = serde_json::from_str(&arguments).ok().filter(Value::is_object);
                block["input"] = input.unwrap_or_else(|| json!({}));
                let [id, name] = ["id", "name"].map(|key| text(&block, key).to_owned());
                calls.push(Call { id, name, arguments });
            }
            // The API refuses a block of blank text.
            if block["type"] != "text" || !text(&block, "text").trim().is_empty() {
                content.push(block);
            }
        }
        let message = json!({"role": "assistant", "content": content});
        Some(Round { message, calls, stop_reason: self.stop_reason.clone() })
    }

    fn results(outcomes: Vec<(String, Outcome)>) -> Vec<Value> {
        let block = |(id, Outcome { text, is_error }): (String, Outcome)| json!({"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error});
        vec![json!({"role": "user", "content": outcomes.into_iter().map(block).collect::<Value>()})]
    }
}
