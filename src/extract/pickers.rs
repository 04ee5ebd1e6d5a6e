//! Pickers of dates and languages, whose choices lead to more of the same and are not tried.

use std::collections::{HashMap, HashSet};

use super::ExtractedState;
use crate::lexicon::{Cue, Phrase};
use crate::model::{Control, Skip};
use crate::page::{Observation, ObservedControl, Ref};

/// The most controls that a date picker has beside its days.
const DATE_TOOLS: usize = 12;

/// A list with this many known languages is taken to hold nothing else, if they are half of it.
const LANGUAGES: usize = 4;

/// Folds the buttons of a state that is a date picker.
pub fn fold_date_picker(view: &mut ExtractedState) {
    let controls = &mut view.state.controls;
    let is_day = |control: &&Control| matches!(control.name.parse(), Ok(1..=31_u8));
    let days = controls.iter().filter(is_day).count();
    if days >= 28 && controls.len() - days <= DATE_TOOLS {
        for button in view.buttons.drain(..) {
            controls[button.index].outcome.skipped = Some(Skip::Folded);
        }
    }
}

/// The buttons that switch the language.
pub fn language_switches(seen: &Observation) -> HashSet<Ref> {
    let mut lists = HashMap::<_, Vec<&ObservedControl>>::new();
    for button in seen.controls.iter().filter(|one| one.control.href.is_none()) {
        lists.entry(&button.shape).or_default().push(button);
    }
    let switches = lists.into_values().flat_map(|all| {
        let known = all.iter().copied().filter(|one| names_language(one)).collect::<Vec<_>>();
        if known.len() >= LANGUAGES && known.len() * 2 >= all.len() { all } else { known }
    });
    switches.map(|one| one.element).collect()
}

/// Whether a button's label is a language name. A region may follow, in brackets.
pub(super) fn names_language(button: &ObservedControl) -> bool {
    let name = Phrase::new(button.control.name.split('(').next().unwrap_or_default());
    button.switches_language || name.names_language() || name.is(Cue::Language)
}
