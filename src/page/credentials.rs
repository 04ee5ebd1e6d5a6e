//! Telling the credentials among what an app stores from its preferences and its unsent writes.
//!
//! A value is known by its path: the names that lead to it, joined by `/`. Paths go on into strings
//! that hold JSON, and through the `{k, v}` pairs of an encoded IndexedDB value.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::lexicon::pattern;

/// Shorter values are not taken for credentials by their looks.
pub(super) const SHORTEST_TOKEN: usize = 16;

/// The names of credentials, which `sidebar` and `author` are not.
static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        "(?i)auth($|[^o]|ori[sz])|[cx]srf|jwt|login|sess|sid($|[^a-z])|token",
        "|api.?key|bearer|credential|oidc|(^|/)(access|refresh)$"
    ))
});

static REFRESH_TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?i)refresh.?token[^/]*$|(^|/|(auth|jwt|token).)refresh$"));

/// The names under which apps keep writes that they have yet to send.
static QUEUE: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?i)outbox|outgoing|queue($|[^s])|pending|unsent|unsynced"));

/// Names that are given to such queues, and to an app's records too.
static POSSIBLE_QUEUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        "(?i)queues|retry|retries|draft|mutation",
        "|requests|operations|commands|writes|(^|[^a-z])(actions|changes|events|jobs|ops|tasks)"
    ))
});

/// Whether a name or a path is that of a credential.
pub(super) fn is_credential(path: &str) -> bool {
    CREDENTIAL.is_match(path)
}

pub(super) fn is_refresh_token(path: &str) -> bool {
    REFRESH_TOKEN.is_match(path)
}

pub(super) fn is_queue(path: &str) -> bool {
    QUEUE.is_match(path)
}

pub(super) fn may_be_queue(path: &str) -> bool {
    is_queue(path) || POSSIBLE_QUEUE.is_match(path)
}

/// Whether a text is one long word of letters and digits, as tokens are.
pub fn looks_like_token(text: &str) -> bool {
    let text = text.trim_matches('"');
    text.len() >= SHORTEST_TOKEN
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._~+/=-%|".contains(c))
        && !text.starts_with('/')
        && text.contains(|c: char| c.is_ascii_digit())
        && text.contains(|c: char| c.is_ascii_alphabetic())
}

/// The object or array that a string holds as JSON.
fn nested(value: &Value) -> Option<Value> {
    serde_json::from_str(value.as_str().filter(|text| text.starts_with(['{', '[']))?).ok()
}

/// The path of the field `key` of an object.
fn path_in(object: &serde_json::Map<String, Value>, path: &str, key: &str) -> String {
    match (key, object.get("k").and_then(Value::as_str)) {
        ("v", Some(name)) => format!("{path}/{name}"),
        _ => format!("{path}/{key}"),
    }
}

/// Each string in a value, with its path.
pub(super) fn strings(path: &str, value: &Value) -> Vec<(String, String)> {
    match (value, nested(value)) {
        (_, Some(inner)) => strings(path, &inner),
        (Value::String(text), _) => vec![(path.to_owned(), text.clone())],
        (Value::Array(items), _) => items.iter().flat_map(|item| strings(path, item)).collect(),
        (Value::Object(map), _) => {
            map.iter().flat_map(|(key, item)| strings(&path_in(map, path, key), item)).collect()
        }
        _ => Vec::new(),
    }
}

/// Changes the JSON in a string, if it holds any, and keeps its spelling if nothing changes.
fn edit_nested(value: &mut Value, edit: impl FnOnce(&mut Value)) {
    if let Some(before) = nested(value) {
        let mut after = before.clone();
        edit(&mut after);
        if after != before {
            *value = after.to_string().into();
        }
    }
}

/// Empties every list in a value whose path `is_queue` picks.
pub(super) fn empty_queues(path: &str, value: &mut Value, is_queue: fn(&str) -> bool) {
    match value {
        // In an encoded value, `o` lists the fields of an object.
        Value::Array(items) if is_queue(path) && !path.ends_with("/o") => items.clear(),
        Value::Array(items) => items.iter_mut().for_each(|item| empty_queues(path, item, is_queue)),
        Value::Object(map) => {
            let paths: Vec<_> = map.keys().map(|key| path_in(map, path, key)).collect();
            map.values_mut()
                .zip(paths)
                .for_each(|(item, path)| empty_queues(&path, item, is_queue));
        }
        _ => edit_nested(value, |inner| empty_queues(path, inner, is_queue)),
    }
}

/// Replaces the credentials in `old` by those at the same places in `new`. Nothing is added, so a
/// write that the app has queued meanwhile is not taken over.
pub(super) fn renew(path: &str, old: &mut Value, new: &Value) {
    if let Some(new) = nested(new) {
        return edit_nested(old, |old| renew(path, old, &new));
    }
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => {
            let same_length = old.len() == new.len();
            for (at, item) in old.iter_mut().enumerate() {
                let partner = match item.get("k") {
                    Some(name) => new.iter().find(|other| other.get("k") == Some(name)),
                    None if same_length => new.get(at),
                    None => None,
                };
                if let Some(partner) = partner {
                    renew(path, item, partner);
                }
            }
        }
        (Value::Object(old), Value::Object(new)) => {
            for (key, item) in new {
                // `id` and `ref` number the objects of an encoded value, and must stay as they are.
                let is_number = matches!(key.as_str(), "id" | "ref") && item.is_number();
                if !is_number && let Some(own) = old.get_mut(key) {
                    renew(&path_in(new, path, key), own, item);
                }
            }
        }
        _ if may_be_queue(path) && !path.rsplit('/').next().is_some_and(is_credential) => {}
        (Value::String(old), Value::String(new))
            if !new.is_empty()
                && (is_credential(path) || (looks_like_token(old) && looks_like_token(new))) =>
        {
            old.clone_from(new);
        }
        (Value::Number(old), Value::Number(new))
            if is_credential(path) || path.to_ascii_lowercase().contains("expir") =>
        {
            old.clone_from(new);
        }
        _ => {}
    }
}
