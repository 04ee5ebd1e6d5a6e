//! A site's structure, and the golden file that holds it.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The version of the golden file's format.
const FORMAT: u64 = 1;

/// A list or a screen that is shorter than this stays on one line.
const WIDTH: usize = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub goals: Vec<GoalRoute>,
    pub screens: Vec<Screen>,
}

/// The shortest route to where a goal should end, whatever the ranking makes of the goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GoalRoute {
    pub goal: String,
    /// The rankings, `words` and `model`, that answer it rightly.
    pub right: Vec<String>,
    /// The names of the controls to click.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<String>,
}

/// A state, or what the states of a template share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    /// The pattern of the page's URL, then for what opens on a page the name of its opener.
    pub at: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// The fewest clicks from the start, if a route is known.
    pub clicks: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<Handle>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forms: Vec<Sheet>,
}

impl Screen {
    /// What stands between a page and an opener in `at`.
    pub const OPENS: &str = " › ";

    pub fn opener(&self) -> Option<&str> {
        self.at.split_once(Self::OPENS).map(|(_, opener)| opener)
    }

    pub fn page(&self) -> &str {
        self.at.split_once(Self::OPENS).map_or(&self.at, |(page, _)| page)
    }
}

/// A control.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Handle {
    pub kind: String,
    pub name: String,
    /// The pattern of the URL that it leads to.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub to: String,
}

/// A form.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Sheet {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    pub fields: Vec<Entry>,
}

/// A field.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub label: String,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
}

/// A golden file that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read the golden file {}: {cause}; `pwg audit --update` writes one", path.display())]
pub struct GoldenError {
    path: PathBuf,
    cause: String,
}

impl Outline {
    /// Reads a golden file.
    pub fn read(path: &Path) -> Result<Self, GoldenError> {
        let fault =
            |cause: &dyn fmt::Display| GoldenError { path: path.into(), cause: cause.to_string() };
        let text = crate::text_file::read(path).map_err(|error| fault(&error))?;
        let json: Value = serde_json::from_str(&text).map_err(|error| fault(&error))?;
        match json["golden"].as_u64() {
            Some(FORMAT) => Self::deserialize(json).map_err(|error| fault(&error)),
            Some(other) => {
                Err(fault(&format!("it has format {other}, and this pwg reads {FORMAT}")))
            }
            None => Err(fault(&"it is JSON of another kind")),
        }
    }

    /// The text of a golden file: JSON in which no goal, control or field takes more than a line.
    pub fn to_golden(&self) -> String {
        let json =
            serde_json::json!({"golden": FORMAT, "goals": self.goals, "screens": self.screens});
        lay_out(&json, "") + "\n"
    }
}

fn lay_out(value: &Value, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let is_nested = |value: &Value| value.get(0).is_some_and(Value::is_object);
    let (parts, [open, close], nested): (Vec<_>, _, _) = match value {
        Value::Array(items) => {
            (items.iter().map(|item| lay_out(item, &inner)).collect(), ['[', ']'], is_nested(value))
        }
        Value::Object(keys) => {
            let pair = |(key, value)| format!("\"{key}\": {}", lay_out(value, &inner));
            (keys.iter().map(pair).collect(), ['{', '}'], keys.values().any(is_nested))
        }
        scalar => return scalar.to_string(),
    };
    let length: usize = parts.iter().map(String::len).sum();
    if nested && indent.len() + length > WIDTH {
        format!("{open}\n{inner}{}\n{indent}{close}", parts.join(&format!(",\n{inner}")))
    } else {
        format!("{open}{}{close}", parts.join(", "))
    }
}
