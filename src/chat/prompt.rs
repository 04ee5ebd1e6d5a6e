//! What a model is given to reply to.

use serde_json::{Value, json};

use super::conversation::{Ending, Part, Turn};

/// Earlier turns are left out, the oldest first, beyond this size.
const HISTORY_BYTES: usize = 40_000;

pub struct Prompt {
    pub instructions: String,
    /// `{"role": …, "content": TEXT}` for the user and the assistant in turn, ending with the user.
    pub messages: Vec<Value>,
    /// How many of the earliest turns did not fit.
    pub left_out: usize,
}

impl Prompt {
    pub fn new(host: &str, earlier: &[Turn], question: &str, flow: Option<&str>) -> Self {
        let message = |role: &str, content: &str| json!({"role": role, "content": content});
        let question = match flow {
            Some(flow) => {
                format!("The flow in my editor now:\n<flow>\n{flow}\n</flow>\n\n{question}")
            }
            None => question.to_owned(),
        };
        let (mut messages, mut bytes) = (vec![message("user", &question)], 0);
        for turn in earlier.iter().rev() {
            let reply = recalled(turn);
            bytes += turn.question.len() + reply.len();
            if bytes > HISTORY_BYTES {
                break;
            }
            messages.extend([message("assistant", &reply), message("user", &turn.question)]);
        }
        messages.reverse();
        let left_out = earlier.len() - messages.len() / 2;
        let instructions = include_str!("instructions.md").replace("{host}", host);
        Self { instructions, messages, left_out }
    }
}

/// An earlier reply as text. Of what was looked up it has only the actions' ids and the last draft.
fn recalled(turn: &Turn) -> String {
    let line = |part: &Part| match part {
        Part::Text { text } => Some(text.clone()),
        Part::Routes { routes, .. } => {
            let ids = routes.iter().filter_map(|route| route.answer["action_id"].as_str());
            Some(format!("(Cards were shown for: {}.)", ids.collect::<Vec<_>>().join(", ")))
        }
        _ => None,
    };
    let mut lines: Vec<_> = turn.parts.iter().filter_map(line).collect();
    lines.extend(turn.parts.iter().rev().find_map(|part| match part {
        Part::Flow { document, .. } => Some(format!("(This flow was proposed: {document})")),
        _ => None,
    }));
    if turn.ending != Ending::Complete {
        lines.push("(This reply was not finished.)".into());
    } else if lines.is_empty() {
        lines.push("(The graph was searched.)".into());
    }
    lines.join("\n\n")
}
