//! From the states of a site to its actions. `docs/actions.md` describes the rules.

use crate::model::{Action, Change, Control, State};

/// Takes a site's states one at a time, and gives its actions.
pub struct Deriver;

impl Deriver {
    /// `site` has the root and the addresses.
    pub fn new(_site: Change) -> Self {
        Self
    }

    pub fn add(&mut self, _state: State) {}

    /// The actions, sorted by area. One that is among `earlier` keeps its id.
    pub fn finish(self, _earlier: &[Action]) -> Vec<Action> {
        Vec::new()
    }
}

/// The end of a route.
pub struct Arrival<'a> {
    /// The state that the last control is on.
    pub host: &'a State,
    /// None if the route has no click.
    pub control: Option<&'a Control>,
    /// The state that the control opens.
    pub opens: Option<&'a State>,
    /// The position of the form of that state that is meant, and the name of its button if known.
    pub form: Option<(usize, Option<&'a str>)>,
}

/// The action that a route's end stands for.
pub fn action_at<'a>(_actions: &'a [Action], _end: &Arrival<'_>) -> Option<&'a Action> {
    None
}
