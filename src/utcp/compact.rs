//! Compact manuals: no output schemas, and short descriptions.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::tools::remove_nulls;

/// Shortens the tools of a manual. An argument that several tools share is described in the first.
pub fn make_compact(manual: &mut Value) {
    let mut described = HashSet::new();
    for tool in manual["tools"].as_array_mut().into_iter().flatten() {
        if let Some(keys) = tool.as_object_mut() {
            keys.retain(|key, _| key != "outputs" && key != "tags");
        }
        let summary = tool["description"].as_str().and_then(|text| text.lines().next());
        tool["description"] = json!(summary.unwrap_or_default());
        let commands = &mut tool["tool_call_template"]["commands"];
        *commands = json!([{"command": commands[0]["command"]}]);
        remove_nulls(&mut tool["inputs"]);
        for (name, schema) in tool["inputs"]["properties"].as_object_mut().into_iter().flatten() {
            let Some(keys) = schema.as_object_mut() else { continue };
            keys.retain(|key, value| key != "default" || !is_empty(value));
            keys.retain(|key, value| key != "minimum" || *value != 0);
            let Some(Value::String(text)) = keys.shift_remove("description") else { continue };
            let short = first_sentence(&text);
            if described.insert((name.clone(), short.to_owned())) {
                keys.insert("description".to_owned(), json!(short));
            }
        }
    }
}

fn is_empty(default: &Value) -> bool {
    [json!(false), json!([]), json!({})].contains(default)
}

/// The text up to the first full stop that is not in quotes.
fn first_sentence(text: &str) -> &str {
    let is_quoted = |at: usize| text[..at].matches('“').count() > text[..at].matches('”').count();
    let mut stops = text.match_indices(". ").map(|(at, _)| at);
    stops.find(|&at| !is_quoted(at)).map_or(text, |at| &text[..=at])
}
