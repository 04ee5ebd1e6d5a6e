//! The ops and their arguments, from `ops.json`. Validation, running and editors all go by it.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::error::offer;
use super::variables::{is_name, references};
use crate::lexicon::TextPattern;

/// The most steps in a document, those in loops included.
pub(super) const MOST_STEPS: usize = 500;
/// How deep steps may nest, the top level being the first.
pub(super) const MOST_LEVELS: usize = 6;
/// The most steps that one run takes.
pub(super) const MOST_EXECUTED: usize = 10_000;

pub(super) static OPS: LazyLock<Vec<Op>> =
    LazyLock::new(|| serde_json::from_str(include_str!("ops.json")).unwrap_or_default());

/// One kind of step.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Op {
    pub op: String,
    summary: String,
    /// Arguments of which a step needs at least one.
    #[serde(default)]
    pub one_of: Vec<String>,
    pub arguments: Vec<Argument>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Argument {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    description: String,
    #[serde(default)]
    pub required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
    #[serde(default, rename = "enum", skip_serializing_if = "Vec::is_empty")]
    choices: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Text,
    Regex,
    /// The path of a file on this machine.
    File,
    /// The name of a variable.
    Name,
    /// A whole number that is not negative.
    Count,
    Switch,
    /// An object with any keys, whose values are texts.
    Map,
    /// An object with the keys in the argument's `fields`.
    Object,
    Steps,
    Any,
}

/// Whether strings may still refer to variables, so that their types are not known yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Written,
    Substituted,
}

/// The known arguments among `given`, each as its type, with the defaults and without nulls.
pub(super) fn read_arguments(
    known: &[Argument],
    given: &Map<String, Value>,
    stage: Stage,
) -> Result<Map<String, Value>, String> {
    let mut read = Map::new();
    for argument in known.iter().filter(|argument| argument.kind != Kind::Steps) {
        let value = given.get(&argument.name);
        let value = value.filter(|value| !value.is_null() || argument.kind == Kind::Any);
        if let Some(value) = value.or(argument.default.as_ref()) {
            read.insert(argument.name.clone(), argument.read(value, stage)?);
        }
    }
    Ok(read)
}

impl Argument {
    fn read(&self, value: &Value, stage: Stage) -> Result<Value, String> {
        let name = &self.name;
        let refers = value.as_str().is_some_and(|text| references(text).next().is_some());
        if refers && stage == Stage::Written && self.kind != Kind::Name {
            return Ok(value.clone());
        }
        let (read, expected) = match self.kind {
            Kind::Any | Kind::Steps => return Ok(value.clone()),
            Kind::Text | Kind::Regex | Kind::File => (as_text(value).map(Value::from), "a text"),
            // `into` need not be a valid variable name, since the record also has the rows.
            Kind::Name => (
                value
                    .as_str()
                    .filter(|text| is_name(text) || (name == "into" && !text.is_empty()))
                    .map(Value::from),
                "a name of letters, digits and _",
            ),
            Kind::Count
                if name.ends_with("ms") && value.as_f64().is_some_and(|time| time >= 0.0) =>
            {
                (value.as_f64().map(|time| Value::from(time.round() as u64)), "")
            }
            Kind::Count => (
                as_whole(value).filter(|count| *count >= 0).map(Value::from),
                "a whole number, 0 or more",
            ),
            Kind::Switch => (as_switch(value).map(Value::from), "true or false"),
            Kind::Map => (value.as_object().and_then(as_texts), "an object whose values are texts"),
            Kind::Object => {
                let fields =
                    value.as_object().map(|given| read_arguments(&self.fields, given, stage));
                (
                    fields
                        .transpose()
                        .map_err(|error| format!("in \"{name}\", {error}"))?
                        .map(Value::from),
                    "an object",
                )
            }
        };
        let read =
            read.ok_or_else(|| format!("\"{name}\" must be {expected}, not {}", brief(value)))?;
        let text = read.as_str().unwrap_or_default();
        if self.kind == Kind::Regex {
            TextPattern::new(text, true).map_err(|cause| format!("\"{name}\" is {cause}"))?;
        }
        let choices: Vec<_> = self.choices.iter().map(String::as_str).collect();
        if !choices.is_empty() && !choices.contains(&text) {
            return Err(format!("\"{name}\" cannot be \"{text}\"; {}", offer(text, &choices)));
        }
        Ok(read)
    }
}

/// A string, number or boolean as text.
pub(super) fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A whole number, however it is written.
pub(super) fn as_whole(value: &Value) -> Option<i64> {
    let text = as_text(value)?;
    text.trim().strip_suffix(".0").unwrap_or(text.trim()).parse().ok()
}

pub(super) fn as_switch(value: &Value) -> Option<bool> {
    as_text(value)?.trim().to_ascii_lowercase().parse().ok()
}

/// Converts an object's values to text. Keys whose value is null are left out.
fn as_texts(given: &Map<String, Value>) -> Option<Value> {
    let valued = given.iter().filter(|(_, value)| !value.is_null());
    valued.map(|(name, value)| Some((name.clone(), as_text(value)?))).collect()
}

/// A value as an error quotes it.
pub(super) fn brief(value: &Value) -> String {
    match value {
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "this object".to_owned(),
        _ => value.to_string().chars().take(80).collect(),
    }
}
