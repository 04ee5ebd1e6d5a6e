//! `${name}` and `${name.key}` in a step's strings.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use super::error::offer;
use crate::lexicon::pattern;

/// The longest that a variable's value may be, and all that one step refers to, in bytes of JSON.
pub(super) const LONGEST_VALUE: usize = 4 << 20;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{([\p{L}_]\w*(?:\.\w+)*)\}"));

/// Whether a variable of this name can be referred to.
pub(super) fn is_name(name: &str) -> bool {
    !name.contains('.') && references(&format!("${{{name}}}")).next() == Some(name)
}

/// What a text refers to, each as `name` or `name.key`.
pub(super) fn references(text: &str) -> impl Iterator<Item = &str> {
    REFERENCE.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// What the strings in a value refer to, at any depth.
pub(super) fn references_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => references(text).collect(),
        Value::Array(items) => items.iter().flat_map(references_in).collect(),
        Value::Object(fields) => fields.values().flat_map(references_in).collect(),
        _ => Vec::new(),
    }
}

/// The variables of a run.
#[derive(Default)]
pub(super) struct Variables {
    pub global: Map<String, Value>,
    /// Those of the loops that are running, the innermost last.
    pub loops: Vec<Map<String, Value>>,
}

impl Variables {
    fn get(&self, reference: &str) -> Result<&Value, String> {
        let mut keys = reference.split('.');
        let root = keys.next().unwrap_or_default();
        let found = self.loops.iter().rev().chain([&self.global]).find_map(|scope| scope.get(root));
        let found = found.ok_or_else(|| format!("${{{root}}} has not been set"))?;
        keys.try_fold(found, |value, key| {
            value.as_object().and_then(|fields| fields.get(key)).ok_or_else(|| {
                let known = value.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
                let offered = offer(key, &known.collect::<Vec<_>>());
                format!("${{{reference}}} names no key; {offered}")
            })
        })
    }

    /// Puts values in place of references, once: what a value says is never read as a reference. A
    /// string that is one reference takes the value's type, and null is no text within a longer one.
    pub fn substitute_all(
        &self,
        fields: &Map<String, Value>,
    ) -> Result<Map<String, Value>, String> {
        self.in_fields(fields, &mut 0)
    }

    /// `added` counts the bytes that were put in.
    fn in_fields(
        &self,
        fields: &Map<String, Value>,
        added: &mut usize,
    ) -> Result<Map<String, Value>, String> {
        fields.iter().map(|(key, value)| Ok((key.clone(), self.in_value(value, added)?))).collect()
    }

    fn in_value(&self, value: &Value, added: &mut usize) -> Result<Value, String> {
        Ok(match value {
            Value::String(text) => self.in_text(text, added)?,
            Value::Array(items) => {
                items.iter().map(|item| self.in_value(item, added)).collect::<Result<_, _>>()?
            }
            Value::Object(fields) => self.in_fields(fields, added)?.into(),
            other => other.clone(),
        })
    }

    fn in_text(&self, text: &str, added: &mut usize) -> Result<Value, String> {
        let (mut result, mut done) = (String::new(), 0);
        for found in REFERENCE.find_iter(text) {
            let value = self.get(&text[found.start() + 2..found.end() - 1])?;
            let written = match value {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                other => other.to_string(),
            };
            *added += written.len();
            if *added > LONGEST_VALUE {
                return Err(format!(
                    "its variables are too large, at over {} MB",
                    LONGEST_VALUE >> 20
                ));
            }
            if found.len() == text.len() {
                return Ok(value.clone());
            }
            result.extend([&text[done..found.start()], &written]);
            done = found.end();
        }
        Ok((result + &text[done..]).into())
    }
}
