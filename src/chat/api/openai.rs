//! OpenAI's Chat Completions API, which many other servers also offer.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::format::{Call, Format, Round, text};
use crate::chat::toolbox::{Offer, Outcome};

#[derive(Default)]
pub struct OpenAi {
    content: String,
    calls: BTreeMap<u64, Call>,
    finish_reason: Option<String>,
}

impl OpenAi {
    fn take_call(&mut self, piece: &Value) {
        // Some servers give no index, and send each call whole.
        let index = piece["index"].as_u64().unwrap_or(self.calls.len() as u64);
        let (call, function) = (self.calls.entry(index).or_default(), &piece["function"]);
        for (own, given) in [(&mut call.id, &piece["id"]), (&mut call.name, &function["name"])] {
            if own.is_empty() {
                own.push_str(given.as_str().unwrap_or_default());
            }
        }
        call.arguments.push_str(text(function, "arguments"));
    }
}

impl Format for OpenAi {
    const PATH: [&'static str; 2] = ["chat", "completions"];

    fn headers(key: Option<&str>) -> Vec<(&'static str, String)> {
        key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect()
    }

    fn body(model: &str, instructions: &str, tools: &[Offer], messages: &[Value]) -> Value {
        let tool = |Offer { name, description, schema }: &Offer| {
            let function = json!({"name": name, "description": description, "parameters": schema});
            json!({"type": "function", "function": function})
        };
        let system = [json!({"role": "system", "content": instructions})];
        json!({
            "model": model,
            "stream": true,
            "tools": tools.iter().map(tool).collect::<Value>(),
            "messages": system.iter().chain(messages).cloned().collect::<Value>(),
        })
    }

    fn take<'a>(&mut self, event: &'a Value) -> Option<&'a str> {
        let (choice, delta) = (&event["choices"][0], &event["choices"][0]["delta"]);
        for piece in delta["tool_calls"].as_array().into_iter().flatten() {
            self.take_call(piece);
        }
        let reason = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty());
        self.finish_reason = reason.map(str::to_owned);
        let prose = delta["content"].as_str().or(delta["refusal"].as_str())?;
        self.content.push_str(prose);
        Some(prose)
    }

    fn finished(&self) -> Option<Round> {
        let stop_reason = self.finish_reason.clone()?;
        let repeated = |Call { id, name, arguments }: &Call| {
            // Some servers parse the arguments of earlier calls, and refuse the request if they cannot.
            let is_json = serde_json::from_str::<Value>(arguments).is_ok();
            let arguments = if is_json { arguments.as_str() } else { "{}" };
            json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}})
        };
        let calls: Vec<_> = self.calls.values().cloned().collect();
        let repeated: Value = calls.iter().map(repeated).collect();
        let message = json!({"role": "assistant", "content": self.content, "tool_calls": repeated});
        Some(Round { message, calls, stop_reason })
    }

    fn results(outcomes: Vec<(String, Outcome)>) -> Vec<Value> {
        let message = |(id, outcome): (String, Outcome)| json!({"role": "tool", "tool_call_id": id, "content": outcome.text});
        outcomes.into_iter().map(message).collect()
    }
}
