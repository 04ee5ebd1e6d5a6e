//! Listing once what many states share.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::query::diff::outline::{FieldOutline, FormOutline, StateOutline};

/// What this many states have is listed once in a golden file.
const MANY: usize = 3;

/// A form as its title and its fields' names and types alone.
pub fn bare(form: &FormOutline) -> FormOutline {
    let field = |field: &FieldOutline| FieldOutline { takes: BTreeMap::new(), ..field.clone() };
    let fields = form.fields.iter().map(field).collect();
    FormOutline { title: form.title.clone(), fields, ..FormOutline::default() }
}

/// The errors and controls that many states have, less the controls with the names in `own`.
pub fn find_repeated(states: &[StateOutline], own: &HashSet<String>) -> StateOutline {
    fn many<'s, T: Ord + Clone + 's>(all: impl Iterator<Item = &'s T>) -> BTreeSet<T> {
        let mut counts = BTreeMap::<_, usize>::new();
        all.for_each(|item| *counts.entry(item).or_default() += 1);
        counts.into_iter().filter(|(_, count)| *count >= MANY).map(|it| it.0.clone()).collect()
    }
    let controls = many(states.iter().flat_map(|state| &state.controls));
    StateOutline {
        at: StateOutline::REPEATED.into(),
        controls: controls
            .into_iter()
            .filter(|one| one.kind == "menu" || !own.contains(&one.name))
            .collect(),
        script_errors: many(states.iter().flat_map(|state| &state.script_errors)),
        failed_requests: many(states.iter().flat_map(|state| &state.failed_requests)),
        ..StateOutline::default()
    }
}

/// Keeps one copy of each navigation dialog, which a crawl opens on whichever pages come first.
pub fn drop_repeated_overlays(nearest_first: &mut Vec<StateOutline>) {
    let mut seen = HashSet::new();
    nearest_first.retain(|state| {
        let forms: Vec<_> = state.forms.iter().map(bare).collect();
        let errors = [state.script_errors.clone(), state.failed_requests.clone()];
        let content = (state.title.clone(), state.controls.clone(), forms, errors);
        state.opener().is_none_or(|opener| seen.insert((opener.to_owned(), content)))
    });
}

/// Lists each site-wide item only in the nearest state that has it. Such items are recognised by
/// their kind and not by a count of states, which would change the outline whenever a state is
/// removed.
pub fn list_once<T: Ord>(
    nearest_first: &mut [StateOutline],
    of: fn(&mut StateOutline) -> &mut Vec<T>,
    key: fn(&T) -> T,
    is_site_wide: impl Fn(&T) -> bool,
) {
    let mut listed = BTreeSet::new();
    for state in nearest_first {
        of(state).retain(|item| !is_site_wide(item) || listed.insert(key(item)));
    }
}
