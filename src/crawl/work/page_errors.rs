//! The script errors and failed requests that are stored with a state.

use std::collections::BTreeSet;

use crate::model::State;
use crate::page::Observation;

/// The most errors of each kind that a state keeps.
const MOST_ERRORS: usize = 10;

pub(super) struct PageErrors {
    thrown: Vec<String>,
    failed: Vec<String>,
}

impl PageErrors {
    /// They are sorted, since their order depends on timing.
    pub fn of(seen: &Observation) -> Self {
        let distinct = |all| {
            BTreeSet::<&String>::from_iter(all).into_iter().take(MOST_ERRORS).cloned().collect()
        };
        Self { thrown: distinct(&seen.script_errors), failed: distinct(&seen.failed_requests) }
    }

    pub fn store_in(self, state: &mut State) {
        (state.script_errors, state.failed_requests) = (self.thrown, self.failed);
    }

    /// The note for a control whose click brought nothing but errors.
    pub fn note(&self) -> Option<String> {
        let failed = self.failed.first().map(|request| format!("its request failed: {request}"));
        failed.or_else(|| self.thrown.first().map(|error| format!("its script threw {error}")))
    }
}
