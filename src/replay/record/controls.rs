//! Finding the sample's control on another record's page, by its name.

use crate::lexicon::words;
use crate::model::{Address, Control, State};
use crate::page::{Observation, ObservedControl, mask_volatile, without_numbers};
use crate::query::records::{Record, has_phrase};
use crate::replay::walker::Checked;

/// A control's name without numbers, and without the words that only name its record.
fn general_name(control: &Control, record: &Record) -> Vec<String> {
    let name = without_numbers(&control.name);
    let own = record.names.iter().chain(control.context.first()).map(|text| without_numbers(text));
    let own = own.filter(|text| *text != name && has_phrase(&name, text)).max_by_key(String::len);
    words(&own.map_or(name.clone(), |own| name.replacen(&own, "", 1)))
}

/// The controls that are for `record` what the stored one is for `sample`.
pub fn namesakes<'s>(
    stored: &Control,
    sample: &Record,
    record: &Record,
    live: impl IntoIterator<Item = &'s ObservedControl>,
) -> Vec<&'s ObservedControl> {
    let (exact, general) = (mask_volatile(&stored.name), general_name(stored, sample));
    let is_alike = |one: &&ObservedControl| {
        one.control.role == stored.role && one.control.gesture == stored.gesture
    };
    let live: Vec<_> = live.into_iter().filter(is_alike).collect();
    if stored.stands_for_row() {
        return live; // It is named for its row, so the caller gives only that row's controls.
    }
    let those = |fits: &dyn Fn(&Control) -> bool| {
        live.iter().copied().filter(|one| fits(&one.control)).collect::<Vec<_>>()
    };
    let same =
        those(&|one| mask_volatile(&one.name) == exact || stored.hint.as_ref() == Some(&one.name));
    if same.is_empty() { those(&|one| general_name(one, record) == general) } else { same }
}

/// The one of several namesakes that is placed as the stored control was.
pub fn single<'s>(
    stored: &Control,
    mut found: Vec<&'s ObservedControl>,
) -> Checked<&'s ObservedControl> {
    let tests: [&dyn Fn(&Control) -> bool; 4] = [
        &|one| one.navigation == stored.navigation,
        &|one| one.locator.test_id == stored.locator.test_id,
        &|one| section(one) == section(stored),
        &|one| one.locator.css == stored.locator.css,
    ];
    for fits in tests {
        if found.iter().any(|one| fits(&one.control)) {
            found.retain(|one| fits(&one.control));
        }
    }
    let address = |one: &ObservedControl| one.control.href.as_deref().and_then(Address::parse);
    match found[..] {
        [] => Err("it is not there".to_owned()),
        [one] => Ok(one),
        [one, ..]
            if found
                .iter()
                .all(|other| address(one).is_some() && address(other) == address(one)) =>
        {
            Ok(one)
        }
        _ => Err(format!("{} controls have its name, and none is surely the one", found.len())),
    }
}

/// Whether a live control is in no row, or else in the stored one's. "Delete" on a ticket's comment
/// must not stand in for the ticket's own.
pub fn is_in_same_place(
    stored: &Control,
    from: &State,
    live: &Control,
    seen: &Observation,
) -> bool {
    let is_in_row = |control: &Control, lists: &[crate::model::Collection], headings: &[String]| {
        let lead = control.context.first().filter(|lead| !headings.contains(lead));
        let mut rows = lists.iter().flat_map(|list| &list.items);
        lead.is_some_and(|lead| rows.any(|row| has_phrase(&row.line(), lead.trim_end_matches('…'))))
    };
    stored.locator.css == live.locator.css && stored.context.len() == live.context.len()
        || section(stored) == section(live)
        || !(is_in_row(stored, &from.collections, &from.headings)
            || is_in_row(live, &seen.collections, &seen.headings))
}

fn section(control: &Control) -> Vec<String> {
    control.context.iter().map(|text| mask_volatile(text)).collect()
}
