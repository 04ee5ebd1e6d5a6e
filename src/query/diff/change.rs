//! One difference between two outlines.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::variant_name;

/// What changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Thing {
    /// Something that a user can do. It always follows from another change.
    Action,
    /// An error that no script caught.
    ScriptError,
    /// A request to the app that failed.
    FailedRequest,
    /// A page, dialog, menu or tab.
    State,
    /// A link or button.
    Control,
    /// A form.
    Form,
    /// An input of a form.
    Field,
    /// A column of a table.
    Column,
    /// The way to a state or a goal.
    Route,
}

/// How it changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum How {
    /// It is gone.
    Removed,
    /// It is new.
    Added,
    /// It has another name.
    Renamed,
    /// It is somewhere else.
    Moved,
    /// It has another type, destination, set of steps or other property.
    Changed,
    /// No route is left, or the state now fails.
    Broke,
    /// The route takes more clicks.
    Longer,
    /// The route takes fewer clicks.
    Shorter,
}

/// One change, with every place where it was seen.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Difference {
    /// What changed.
    pub thing: Thing,
    /// How it changed.
    pub change: How,
    /// Its name, as it was unless it is new. `#` stands for a number or a time, `*` for any value.
    pub name: String,
    /// What it is, or what it was and has become.
    pub detail: String,
    /// The states that it is on.
    pub at: Vec<String>,
    /// The position in the list of the change that this one follows from. Left out for a cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caused_by: Option<usize>,
}

impl Difference {
    /// The thing and the change, as in `field renamed`.
    pub fn kind(&self) -> String {
        format!("{} {}", variant_name(self.thing).replace('_', " "), variant_name(self.change))
    }

    /// The first place, and how many others there are.
    pub fn place(&self) -> String {
        match self.at.as_slice() {
            [] => String::new(),
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first} and {} more", rest.len()),
        }
    }

    /// Where it comes in a report: failures, then losses, other changes, and additions.
    pub(super) fn rank(&self) -> u8 {
        let is_error = matches!(self.thing, Thing::ScriptError | Thing::FailedRequest);
        match (self.thing, self.change) {
            (Thing::State, How::Broke) => 0,
            (_, How::Added) if is_error => 1,
            _ if is_error => 7,
            (_, How::Removed | How::Broke) => 2,
            (_, How::Changed) => 3,
            (_, How::Renamed | How::Moved) => 4,
            (_, How::Longer) => 5,
            (_, How::Added | How::Shorter) => 6,
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.thing == Thing::State && matches!(self.change, How::Broke | How::Changed) {
            return write!(f, "{} {}", self.name, self.detail);
        }
        write!(f, "{}: {}", self.kind(), self.name)?;
        if !self.detail.is_empty() {
            write!(f, " ({})", self.detail)?;
        }
        if !self.at.is_empty() {
            write!(f, " at {}", self.place())?;
        }
        Ok(())
    }
}
