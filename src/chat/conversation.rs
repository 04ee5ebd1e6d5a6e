//! A chat as it is stored, and as the web app is given it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::markdown;

/// What a list shows of a chat.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    /// None until the user names the chat or asks in it.
    pub name: Option<String>,
    /// The time of its last question, or of its creation, in RFC 3339.
    pub updated: String,
    /// Whether a model has been asked in it. Only the token's holder may then see it.
    pub is_private: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Chat {
    #[serde(flatten)]
    pub summary: Summary,
    pub turns: Vec<Turn>,
}

/// A question and its reply.
#[derive(Clone, Serialize, Deserialize)]
pub struct Turn {
    pub question: String,
    /// The name of the model that was asked, if any.
    pub model: Option<String>,
    /// The site's latest snapshot when it was asked.
    pub snapshot: Option<String>,
    /// Whether a secret was masked in the flow that came with it. A draft then lacks that secret.
    #[serde(default)]
    pub is_flow_masked: bool,
    pub parts: Vec<Part>,
    pub ending: Ending,
    /// Why the reply was cut or failed, as a failure's JSON.
    pub failure: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Running,
    Complete,
    /// The user stopped it or left, or the server was shut down.
    Stopped,
    /// It began, and broke off or reached a limit.
    Cut,
    /// Nothing of it came.
    Failed,
}

/// A piece of a reply. Only `Text` is a model's prose; routes and places come from the graph.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Part {
    /// Markdown.
    Text { text: String },
    /// pwg's own remark, in plain text.
    Note { text: String },
    /// A model's call of a tool.
    Lookup { tool: String, subject: Option<String>, error: Option<String>, is_refused: bool },
    /// The answers to a goal, or the choices if none is sure.
    Routes { is_sure: bool, routes: Vec<Route> },
    /// The result of `find_content`, with the routes to its views that can be walked.
    Places { found: Value, routes: Vec<Route> },
    /// A valid flow, as JSON text. It has been neither saved nor run.
    Flow { document: String, may_write: bool, warnings: Vec<String> },
}

/// An answer of `howto`, and the arguments that find it again.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub answer: Value,
    pub asked: Value,
}

impl Part {
    /// The part for the web app, with Markdown as a tree.
    pub fn shown(&self) -> Value {
        let mut shown = json!(self);
        if let Self::Text { text } = self {
            shown["nodes"] = markdown::tree(text);
        }
        shown
    }
}

impl Turn {
    pub fn shown(&self) -> Value {
        let mut shown = json!(self);
        shown["parts"] = self.parts.iter().map(Part::shown).collect();
        shown
    }
}

impl Chat {
    /// Marks a reply that is stored as running, though no process is writing it.
    pub fn mark_abandoned(&mut self) {
        for turn in self.turns.iter_mut().filter(|turn| turn.ending == Ending::Running) {
            turn.ending = Ending::Cut;
            turn.failure = Some(json!({"error": "the server ended before the reply was saved"}));
        }
    }
}
