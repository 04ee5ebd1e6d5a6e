//! Reading what the `claude` program prints: one JSON object to a line.

use serde_json::Value;

use super::command::{SERVER, TOOL_PREFIX};
use crate::chat::api::check_stop_reason;
use crate::chat::reply::{Reply, unfinished};
use crate::chat::toolbox::{lookup, offered, out_of_rounds};
use crate::model::cut_to;
use crate::secrets::{MASK, names_credential};
use crate::tools::{Failure, Status};

/// The one tool of its own that no flag takes from the program. It only ends the conversation.
const UNREMOVABLE: &str = "EndConversation";

pub struct Output<'a> {
    reply: &'a Reply,
    /// Whether the program has listed its tools.
    is_checked: bool,
    has_streamed: bool,
}

impl<'a> Output<'a> {
    pub fn new(reply: &'a Reply) -> Self {
        Self { reply, is_checked: false, has_streamed: false }
    }

    /// Takes a line, and says whether the reply is now whole.
    pub fn take(&mut self, line: &str) -> Result<bool, Failure> {
        let line: Value = serde_json::from_str(line).unwrap_or_default();
        let [kind, subtype] = ["type", "subtype"].map(|key| line[key].as_str().unwrap_or_default());
        match (kind, subtype) {
            ("system", "init") => {
                check_tools(&line)?;
                self.is_checked = true;
            }
            ("system", "api_retry") => self.reply.announce("The model is busy. Trying again…"),
            ("result", "error_max_turns") => return Err(out_of_rounds()),
            ("result", _) if subtype != "success" || line["is_error"] == true => {
                let said = line["result"].as_str().or(line["errors"][0].as_str());
                let said = quote(said.unwrap_or_default());
                return Err(unfinished(format!("the claude program failed{said}")));
            }
            ("stream_event" | "assistant" | "result", _) if !self.is_checked => {
                return Err(unfinished("the claude program did not say which tools it has"));
            }
            ("stream_event", _) => {
                if let Some(piece) = line["event"]["delta"]["text"].as_str() {
                    self.has_streamed = true;
                    self.reply.write(piece)?;
                }
            }
            ("assistant", _) => self.note_foreign_calls(&line["message"]["content"]),
            ("result", _) => {
                if !self.has_streamed {
                    self.reply.write(line["result"].as_str().unwrap_or_default())?;
                }
                line["stop_reason"].as_str().map_or(Ok(()), check_stop_reason)?;
                return Ok(true);
            }
            _ => {}
        }
        Ok(false)
    }

    /// Records the calls that the program refuses itself, since it has no such tool.
    fn note_foreign_calls(&self, content: &Value) {
        for call in content.as_array().into_iter().flatten().filter(|it| it["type"] == "tool_use") {
            let name = call["name"].as_str().unwrap_or_default();
            let own = name.strip_prefix(TOOL_PREFIX);
            if let Err(refusal) = offered(own.unwrap_or_default()) {
                self.reply.add(lookup(own.unwrap_or(name), &call["input"], Some(&refusal)));
            }
        }
    }
}

/// Fails unless the program has the chat's tools and no others.
fn check_tools(init: &Value) -> Result<(), Failure> {
    let list = |key: &str| init[key].as_array().into_iter().flatten();
    let mut names = list("tools").filter_map(Value::as_str);
    if let Some(name) = names.find(|name| !name.starts_with(TOOL_PREFIX) && *name != UNREMOVABLE) {
        let name = cut_to(name, 60);
        let message = format!("the claude program kept its own tool {name}, so it was ended");
        return Err(Failure::new(Status::Forbidden, message)
            .hint("The operator should update it, or choose another back end."));
    }
    let is_ours = |server: &&Value| server["name"] == SERVER && server["status"] != "failed";
    match list("mcp_servers").find(is_ours) {
        Some(_) => Ok(()),
        None => Err(unfinished("the claude program could not reach the chat's tools")),
    }
}

/// What the program said, after a colon and without the credentials in its environment.
pub fn quote(said: &str) -> String {
    let mut said = said.trim().to_owned();
    for (name, value) in std::env::vars_os() {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        if value.trim().len() >= 8 && (name.ends_with("_KEY") || names_credential(&name)) {
            said = said.replace(value.trim(), MASK);
        }
    }
    if said.is_empty() { said } else { format!(": {}", cut_to(&said, 300)) }
}
