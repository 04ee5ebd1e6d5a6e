//! Listing once what many states share.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::query::diff::outline::{FieldOutline, FormOutline, StateOutline};

/// A form as its title and its fields' names and types alone.
pub fn bare(form: &FormOutline) -> FormOutline {
    let field = |field: &FieldOutline| FieldOutline { takes: BTreeMap::new(), ..field.clone() };
    let fields = form.fields.iter().map(field).collect();
    FormOutline { title: form.title.clone(), fields, ..FormOutline::default() }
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
