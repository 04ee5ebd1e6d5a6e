//! The values that a flow asks for.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value, json};
use unicode_normalization::UnicodeNormalization;

use super::error::{Invalid, misspelt, offer};
use super::ops::{as_switch, as_text, as_whole, brief};
use crate::text_file::json::is_comment;

/// Turns the name of a file to send into its path, or says why it may not be used.
pub type Admit<'a> = &'a dyn Fn(&Path) -> Result<PathBuf, String>;

/// What an input holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputType {
    #[default]
    String,
    Number,
    Integer,
    Boolean,
    File,
}

/// The most inputs in a document.
const MOST_INPUTS: usize = 1000;

const KEYS: &[&str] = &["type", "required", "default", "enum", "description"];

#[derive(Debug, Default, Deserialize)]
#[serde(default, expecting = "an object such as {\"type\": \"string\"}")]
struct Input {
    #[serde(rename = "type")]
    kind: Option<InputType>,
    required: Option<bool>,
    default: Option<Value>,
    #[serde(rename = "enum")]
    choices: Option<Vec<Value>>,
    description: Option<String>,
}

/// A flow's inputs, in the order of its document.
#[derive(Debug, Default)]
pub(super) struct Inputs(Vec<(String, Input)>);

impl Inputs {
    pub fn read(
        declared: &Map<String, Value>,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Invalid> {
        if declared.len() > MOST_INPUTS {
            return Err(Invalid::at("inputs", format!("a flow has at most {MOST_INPUTS} inputs")));
        }
        let read = |(name, declared): (&String, &Value)| {
            let input = Input::read(declared).map_err(|error| fault(name, error))?;
            let typos = declared.as_object().into_iter().flat_map(|keys| misspelt(keys, KEYS));
            // Each warning repeats the name, which can be long.
            warnings.extend(typos.take(KEYS.len()).map(|typo| format!("inputs.{name}: {typo}")));
            Ok((name.clone(), input))
        };
        let is_input = |(name, value): &(&String, &Value)| value.is_object() || !is_comment(name);
        declared.iter().filter(is_input).map(read).collect::<Result<_, _>>().map(Self)
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// The JSON Schema of an object of values.
    pub fn schema(&self) -> Value {
        let properties = self.0.iter().map(|(name, input)| (name.clone(), input.schema()));
        let properties: Value = properties.collect();
        let mut schema =
            json!({ "type": "object", "properties": properties, "additionalProperties": false });
        let needed = self.0.iter().filter(|(_, input)| input.is_needed());
        let needed: Vec<_> = needed.map(|(name, _)| name.as_str()).collect();
        if !needed.is_empty() {
            schema["required"] = needed.into();
        }
        schema
    }

    /// A value for each input: the given one as its type, else its default, else null.
    pub fn bind(
        &self,
        given: &Map<String, Value>,
        admit: Admit<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<Map<String, Value>, Invalid> {
        let names = self.names();
        if let Some(name) = given.keys().find(|name| !names.contains(&name.as_str())) {
            return Err(fault(
                name,
                format!("the flow has no such input; {}", offer(name, &names)),
            ));
        }
        let mut bind = |name: &str, input: &Input| {
            let value = given.get(name).filter(|value| !value.is_null());
            let Some(value) = value.or(input.default.as_ref()) else {
                let missing = || "this input is required, and no value was given".to_owned();
                return (!input.is_needed()).then_some(Value::Null).ok_or_else(missing);
            };
            if input.kind == Some(InputType::Boolean) && as_switch(value).is_none() {
                warnings.push(format!("inputs.{name}: {} is taken as false", brief(value)));
            }
            match input.accept(value)? {
                Value::String(path) if input.kind == Some(InputType::File) => {
                    Ok(file_to_send(&path, admit)?.to_string_lossy().into())
                }
                value => Ok(value),
            }
        };
        let bound = self.0.iter().map(|(name, input)| {
            Ok((name.clone(), bind(name, input).map_err(|error| fault(name, error))?))
        });
        bound.collect()
    }
}

fn fault(name: &str, error: String) -> Invalid {
    Invalid::at(format!("inputs.{name}"), error)
}

/// The absolute path of a file that exists and may be sent.
pub(super) fn file_to_send(name: &str, admit: Admit<'_>) -> Result<PathBuf, String> {
    let at_home = name.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    let path = admit(&at_home.unwrap_or_else(|| name.into()))?;
    let found = std::path::absolute(path).ok().filter(|path| path.is_file());
    found.ok_or_else(|| format!("there is no file at {name}"))
}

impl Input {
    fn read(declared: &Value) -> Result<Self, String> {
        if !declared.is_object() {
            return Err("an input must be an object, such as {\"type\": \"string\"}".to_owned());
        }
        let mut input: Self =
            serde_path_to_error::deserialize(declared).map_err(|error| error.to_string())?;
        if let Some(choices) = input.choices.take() {
            let choices = choices.iter().map(|choice| input.accept(choice));
            let choices: Result<Vec<_>, _> = choices.collect();
            input.choices = Some(choices.map_err(|error| format!("in \"enum\", {error}"))?);
        }
        if input.choices.as_ref().is_some_and(Vec::is_empty) {
            return Err("\"enum\" is empty, so no value would do".to_owned());
        }
        let default = input.default.as_ref().map(|default| input.accept(default)).transpose();
        input.default = default.map_err(|error| format!("as \"default\", {error}"))?;
        Ok(input)
    }

    fn is_needed(&self) -> bool {
        self.required == Some(true) && self.default.is_none()
    }

    /// Converts a value to the input's type, and checks it against the input's choices.
    fn accept(&self, value: &Value) -> Result<Value, String> {
        let number = || as_text(value)?.trim().parse().ok().and_then(Number::from_f64);
        let (read, expected) = match self.kind.unwrap_or_default() {
            InputType::String | InputType::File => (as_text(value).map(Value::from), "a text"),
            InputType::Integer => (as_whole(value).map(Value::from), "a whole number"),
            InputType::Number => {
                (as_whole(value).map(Value::from).or_else(|| number().map(Value::from)), "a number")
            }
            InputType::Boolean => (Some((as_switch(value) == Some(true)).into()), ""),
        };
        let read = read.ok_or_else(|| format!("{} is not {expected}", brief(value)))?;
        let Some(choices) = &self.choices else { return Ok(read) };
        let is_it = |choice: &&Value| match (choice.as_str(), read.as_str()) {
            (Some(choice), Some(read)) => choice.nfc().eq(read.nfc()),
            _ => **choice == read,
        };
        choices.iter().find(is_it).cloned().ok_or_else(|| {
            let choices: Vec<_> = choices.iter().map(brief).collect();
            format!("{} is not one of {}", brief(value), choices.join(", "))
        })
    }

    fn schema(&self) -> Value {
        let mut schema = match self.kind.unwrap_or_default() {
            InputType::File => json!({ "type": "string", "format": "path" }),
            kind => json!({ "type": kind }),
        };
        let more = [
            ("description", json!(self.description)),
            ("default", json!(self.default)),
            ("enum", json!(self.choices)),
        ];
        for (key, value) in more.into_iter().filter(|(_, value)| !value.is_null()) {
            schema[key] = value;
        }
        schema
    }
}
