//! A site's structure.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Outline {
    pub goals: Vec<GoalRoute>,
    #[serde(rename = "screens")]
    pub states: Vec<StateOutline>,
}

/// The shortest route to a goal's expected destination, regardless of how the goal is ranked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GoalRoute {
    pub goal: String,
    /// The rankings, `words` and `model`, that answer the goal correctly.
    pub right: Vec<String>,
    /// The names of the controls to click.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<String>,
}

/// A state, or what the states of a template share.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct StateOutline {
    /// The pattern of the page's URL, then, for a state within a page, the name of its opener.
    pub at: String,
    pub title: String,
    /// The fewest clicks from the start, if a route is known.
    pub clicks: Option<usize>,
    pub controls: Vec<ControlOutline>,
    pub forms: Vec<FormOutline>,
}

impl StateOutline {
    /// The separator between a page and an opener in `at`.
    pub const OPENS: &str = " › ";

    pub fn opener(&self) -> Option<&str> {
        self.at.split_once(Self::OPENS).map(|(_, opener)| opener)
    }

    pub fn page(&self) -> &str {
        self.at.split_once(Self::OPENS).map_or(&self.at, |(page, _)| page)
    }
}

/// A control, as an outline lists it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(default)]
pub struct ControlOutline {
    pub kind: String,
    pub name: String,
    /// The pattern of the URL that it leads to.
    pub to: String,
}

/// A form, as an outline lists it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(default)]
pub struct FormOutline {
    pub title: String,
    pub fields: Vec<FieldOutline>,
}

/// A field, as an outline lists it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(default)]
pub struct FieldOutline {
    pub label: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub required: bool,
}
