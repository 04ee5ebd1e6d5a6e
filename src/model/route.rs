//! The steps of a route.

use super::{Control, Form, Skip, State, StateId};

/// One click: a control, and the state that it is on.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub state: StateId,
    pub control: Control,
}

impl Skip {
    /// Whether a route may still pass through a control that was left alone for this reason.
    pub fn is_passable(self) -> bool {
        matches!(self, Self::Folded | Self::Budget | Self::Excluded | Self::Robots | Self::External)
    }
}

impl State {
    /// The state's first form that is not a side form.
    pub fn main_form(&self) -> Option<&Form> {
        self.forms.iter().find(|form| !form.secondary)
    }

    /// The best short name for the state.
    pub fn name(&self) -> &str {
        [&self.title, &self.label].into_iter().find(|name| !name.is_empty()).unwrap_or(&self.url)
    }
}
