//! The script errors and failed requests that are stored with a state.

use std::collections::{BTreeSet, HashSet};

use crate::model::{Outcome, State};
use crate::page::Observation;

/// The most errors of each kind that a state keeps.
const MOST_ERRORS: usize = 20;

pub(super) struct PageErrors {
    thrown: Vec<String>,
    failed: Vec<String>,
}

impl PageErrors {
    pub fn of(seen: &Observation) -> Self {
        Self { thrown: distinct(&seen.script_errors), failed: distinct(&seen.failed_requests) }
    }

    pub fn store_in(self, state: &mut State) {
        (state.script_errors, state.failed_requests) = (self.thrown, self.failed);
    }

    /// The note for a control whose click brought nothing but errors.
    pub fn note(&self) -> Option<String> {
        let failed = self.failed.first().map(|request| format!("{}{request}", Outcome::FAILED));
        failed.or_else(|| self.thrown.first().map(|error| format!("{}{error}", Outcome::THREW)))
    }
}

/// Errors in an order that does not depend on timing. Of those that differ only in the ids of
/// records, one is kept.
fn distinct(errors: &[String]) -> Vec<String> {
    let mut seen = HashSet::new();
    let is_new = |error: &&String| {
        let (text, last) = error.rsplit_once(' ').unwrap_or((error, ""));
        seen.insert((text.replace(char::is_numeric, ""), last.to_owned()))
    };
    BTreeSet::from_iter(errors).into_iter().filter(is_new).take(MOST_ERRORS).cloned().collect()
}
