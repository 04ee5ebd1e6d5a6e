//! A site's structure.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::mask::ANY;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Outline {
    pub goals: Vec<GoalRoute>,
    /// Sorted by `at`.
    #[serde(rename = "screens")]
    pub states: Vec<StateOutline>,
    #[serde(skip)]
    pub detail: Detail,
    /// Why its crawl stopped, if that was incomplete.
    #[serde(skip)]
    pub stopped: Option<String>,
    /// The rows that each of an audit's queries is known to give.
    #[serde(skip)]
    pub rows: BTreeMap<String, BTreeSet<String>>,
}

/// Stands between an error and the button whose click brought it.
pub const ON_CLICK: &str = ", on a click on ";

/// What an outline holds. Two outlines can be compared only if they have the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Controls, forms and fields, as golden formats 1 and 2 have them.
    #[default]
    Basic,
    /// Also errors, columns, what fields take and where forms go. Records' names are masked.
    Full,
}

impl Outline {
    pub fn state(&self, at: &str) -> Option<&StateOutline> {
        let found = self.states.binary_search_by(|state| state.at.as_str().cmp(at));
        self.states.get(found.ok()?)
    }

    /// The states with a control that leads to this one, each with that control.
    pub fn ways_to<'o>(
        &'o self,
        state: &'o StateOutline,
    ) -> impl Iterator<Item = (&'o StateOutline, &'o ControlOutline)> {
        let opener = state.opener();
        let others = self.states.iter().filter(move |from| {
            from.at != state.at && (opener.is_none() || from.page() == state.page())
        });
        let all = others.flat_map(|from| from.controls.iter().map(move |control| (from, control)));
        all.filter(move |(_, control)| {
            opener.map_or(control.to == state.at, |it| control.name == it)
        })
    }

    /// Whether any state has an action of this name.
    pub fn has_action(&self, name: &str) -> bool {
        self.states.iter().flat_map(StateOutline::all_actions).any(|own| own == name)
    }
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

/// The names of actions, by the name of the control or button that carries each out. They are never
/// compared, and only say what a change affects.
pub type Actions = BTreeMap<String, String>;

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
    /// How many states it stands for. 0 if that is not known.
    pub samples: usize,
    /// How its pages failed, as in "answers 500".
    pub failures: BTreeSet<String>,
    pub script_errors: BTreeSet<String>,
    pub failed_requests: BTreeSet<String>,
    /// The headers of its main table.
    pub columns: Vec<String>,
    pub actions: Actions,
    /// The buttons that the crawl used and that led nowhere, each with its note. No golden file has them.
    #[serde(skip)]
    pub idle_buttons: BTreeMap<String, Option<String>>,
}

impl StateOutline {
    /// The separator between a page and an opener in `at`.
    pub const OPENS: &str = " › ";

    pub fn opener(&self) -> Option<&str> {
        self.at.split_once(Self::OPENS).map(|(_, opener)| opener)
    }

    pub fn page(&self) -> &str {
        page_of(&self.at)
    }

    /// The action that a control of this name carries out.
    pub fn action_of(&self, control: &str) -> Option<&String> {
        let forms = self.forms.iter().map(|form| &form.actions);
        forms.chain([&self.actions]).find_map(|actions| actions.get(control))
    }

    pub fn all_actions(&self) -> impl Iterator<Item = &String> {
        self.forms.iter().flat_map(|form| form.actions.values()).chain(self.actions.values())
    }
}

/// The page in the `at` of a state.
pub fn page_of(at: &str) -> &str {
    at.split_once(StateOutline::OPENS).map_or(at, |(page, _)| page)
}

/// The segments of a pattern's path.
pub fn segments(pattern: &str) -> impl Iterator<Item = &str> + Clone {
    pattern.split('?').next().unwrap_or_default().trim_end_matches('/').split('/')
}

/// Whether two patterns can stand for the same path.
pub fn paths_overlap(one: &str, other: &str) -> bool {
    let fits = |(a, b): (&str, &str)| a == b || a == ANY || b == ANY;
    one.is_empty() == other.is_empty()
        && segments(one).count() == segments(other).count()
        && segments(one).zip(segments(other)).all(fits)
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
    /// Its method, and its target unless that is its own page. `*` if its pages differ in that.
    pub sends: String,
    pub actions: Actions,
}

/// A field, as an outline lists it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(default)]
pub struct FieldOutline {
    pub label: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub required: bool,
    /// Its options, accepted files and constraints, by name. `*` stands for what depends on the data.
    pub takes: BTreeMap<String, String>,
}
