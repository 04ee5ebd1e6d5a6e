//! `${name}` and `${name.key}` in a step's strings.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use super::error::offer;
use super::size::{LONGEST_VALUE, STEP_MEMORY, VARIABLE_MEMORY, memory_of};
use crate::lexicon::pattern;

/// Any text in `${…}`. It is a reference if it is a path or the exact name of a variable, such as
/// an input with a space in its name. Otherwise it is plain text.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{[^{}]+\}"));

static PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\p{L}_]\w*(?:\.\w+)*$"));

/// Whether a text has the form `name` or `name.key`.
pub(super) fn is_path(text: &str) -> bool {
    PATH.is_match(text)
}

/// Whether a step may give a variable this name.
pub(super) fn is_name(name: &str) -> bool {
    !name.contains('.') && is_path(name)
}

/// What stands in each `${…}` of a text.
pub(super) fn references(text: &str) -> impl Iterator<Item = &str> {
    PLACEHOLDER.find_iter(text).map(|found| &text[found.start() + 2..found.end() - 1])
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
    /// The variables of the running loops, the innermost last.
    pub loops: Vec<Map<String, Value>>,
    /// The memory of each variable that `set` has made.
    sizes: HashMap<String, usize>,
}

/// The bytes that substituting references has added to one step.
#[derive(Default)]
struct Added {
    json: usize,
    memory: usize,
}

impl Variables {
    pub fn new(global: Map<String, Value>) -> Self {
        Self { global, ..Self::default() }
    }

    /// Gives a variable a value, within the limits. A loop can double or nest one without end.
    pub fn set(&mut self, name: &str, value: Value) -> Result<(), String> {
        let text = value.to_string();
        // Reading it back fails if it is nested too deeply.
        if text.len() > LONGEST_VALUE || serde_json::from_str::<Value>(&text).is_err() {
            return Err(format!("the value of {name} is too large"));
        }
        self.sizes.insert(name.to_owned(), memory_of(&value));
        if self.sizes.values().sum::<usize>() > VARIABLE_MEMORY {
            let limit = VARIABLE_MEMORY >> 20;
            return Err(format!("with {name}, the run's variables would take over {limit} MB"));
        }
        self.global.insert(name.to_owned(), value);
        Ok(())
    }

    fn named(&self, name: &str) -> Option<&Value> {
        self.loops.iter().rev().chain([&self.global]).find_map(|scope| scope.get(name))
    }

    fn at_path(&self, reference: &str) -> Result<&Value, String> {
        let mut keys = reference.split('.');
        let root = keys.next().unwrap_or_default();
        let found = self.named(root).ok_or_else(|| format!("${{{root}}} has not been set"))?;
        keys.try_fold(found, |value, key| {
            value.as_object().and_then(|fields| fields.get(key)).ok_or_else(|| {
                let known = value.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
                let offered = offer(key, &known.collect::<Vec<_>>());
                format!("${{{reference}}} names no key; {offered}")
            })
        })
    }

    /// Replaces references with their values, which are not scanned for further references. A
    /// string that is one reference takes the value's type. In a longer string, null is empty.
    pub fn substitute_all(
        &self,
        fields: &Map<String, Value>,
    ) -> Result<Map<String, Value>, String> {
        self.in_fields(fields, &mut Added::default())
    }

    fn in_fields(
        &self,
        fields: &Map<String, Value>,
        added: &mut Added,
    ) -> Result<Map<String, Value>, String> {
        fields.iter().map(|(key, value)| Ok((key.clone(), self.in_value(value, added)?))).collect()
    }

    fn in_value(&self, value: &Value, added: &mut Added) -> Result<Value, String> {
        Ok(match value {
            Value::String(text) => self.in_text(text, added)?,
            Value::Array(items) => {
                items.iter().map(|item| self.in_value(item, added)).collect::<Result<_, _>>()?
            }
            Value::Object(fields) => self.in_fields(fields, added)?.into(),
            other => other.clone(),
        })
    }

    fn in_text(&self, text: &str, added: &mut Added) -> Result<Value, String> {
        let (mut result, mut done) = (String::new(), 0);
        for found in PLACEHOLDER.find_iter(text) {
            let inner = &text[found.start() + 2..found.end() - 1];
            let value = if is_path(inner) { Some(self.at_path(inner)?) } else { self.named(inner) };
            let Some(value) = value else { continue };
            let written = match value {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                other => other.to_string(),
            };
            added.json += written.len();
            if added.json > LONGEST_VALUE {
                return Err(format!(
                    "its variables are too large, at over {} MB",
                    LONGEST_VALUE >> 20
                ));
            }
            if found.len() == text.len() {
                added.memory += memory_of(value);
                if added.memory > STEP_MEMORY {
                    let limit = STEP_MEMORY >> 20;
                    return Err(format!(
                        "its variables are too large, at over {limit} MB in memory"
                    ));
                }
                return Ok(value.clone());
            }
            result.extend([&text[done..found.start()], &written]);
            done = found.end();
        }
        Ok((result + &text[done..]).into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn variables(global: Value) -> Variables {
        Variables::new(serde_json::from_value(global).unwrap())
    }

    fn put(variables: &Variables, text: &str) -> Result<Value, String> {
        variables.in_text(text, &mut Added::default())
    }

    #[test]
    fn a_lone_reference_keeps_its_type_and_others_become_text() {
        let all = variables(json!({"n": 3, "none": null, "Kiln name": "Bertha"}));
        assert_eq!(put(&all, "${n}"), Ok(json!(3)));
        assert_eq!(put(&all, "${n}${none} of ${Kiln name}, ${1}"), Ok(json!("3 of Bertha, ${1}")));
    }

    #[test]
    fn a_value_is_never_read_as_a_reference() {
        let all = variables(json!({"row": "${pin}", "pin": "1234"}));
        assert_eq!(put(&all, "row ${row}"), Ok(json!("row ${pin}")));
    }

    #[test]
    fn a_loop_hides_a_global_and_a_wrong_key_gets_a_suggestion() {
        let mut all = variables(json!({"item": "outer"}));
        all.loops.push(variables(json!({"item": {"text": "inner"}})).global);
        assert_eq!(put(&all, "${item.text}"), Ok(json!("inner")));
        assert!(put(&all, "${item.texts}").unwrap_err().contains("did you mean \"text\""));
        assert!(put(&all, "${other}").is_err());
    }
}
