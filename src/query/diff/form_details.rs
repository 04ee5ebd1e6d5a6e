//! What a form's outline holds beyond its fields' names: what they take, and where it is sent.

use std::collections::{BTreeMap, BTreeSet};

use super::mask::{self, ANY};
use crate::model::Field;
use crate::query::records::KnownRecords;

pub const OPTIONS: &str = "options";

/// Stands before each thing that a field takes, in a golden file.
pub const TAKES: &str = " · ";

/// Stands between options.
pub const OR: &str = " | ";

/// A longer list of options is mostly data, and too long to review.
const MOST_OPTIONS: usize = 30;

/// A field's fixed options, accepted files and constraints.
pub fn takes(field: &Field, records: &KnownRecords) -> BTreeMap<String, String> {
    let is_fixed =
        |options: &&Vec<String>| options.len() <= MOST_OPTIONS && !records.are_chosen_in(field);
    let options = field.options.as_ref().filter(is_fixed).map(|options| {
        if options.is_empty() {
            return "(none)".to_owned();
        }
        let masked = options.iter().map(|option| mask::choice(option).replace('|', "/"));
        Vec::from_iter(BTreeSet::from_iter(masked)).join(OR)
    });
    let limits = &field.constraints;
    // A limit on a date mostly moves with today.
    let limit = |text: &String| {
        if text.parse::<f64>().is_ok() { text.clone() } else { mask::label(text) }
    };
    let all = [
        (OPTIONS, options),
        ("accept", field.accept.clone()),
        ("pattern", limits.pattern.clone()),
        ("min", limits.min.as_ref().map(limit)),
        ("max", limits.max.as_ref().map(limit)),
        ("minlength", limits.min_length.map(|length| length.to_string())),
        ("maxlength", limits.max_length.map(|length| length.to_string())),
        ("multiple", limits.multiple.then(|| "yes".to_owned())),
    ];
    let given = all.into_iter().filter_map(|(name, value)| Some((name.to_owned(), plain(&value?))));
    given.filter(|(_, value)| !value.is_empty()).collect()
}

/// What one field takes on several pages, with `*` for each part in which they differ.
pub fn shared_takes(all: &[BTreeMap<String, String>]) -> BTreeMap<String, String> {
    let value = |name: &String| {
        (
            name.clone(),
            same_or_any(all.iter().map(|one| one.get(name).cloned().unwrap_or_default())),
        )
    };
    all.iter().flat_map(BTreeMap::keys).map(value).collect()
}

/// The text that all of these are, else `*`.
pub fn same_or_any(texts: impl Iterator<Item = String>) -> String {
    let mut distinct = BTreeSet::from_iter(texts);
    if distinct.len() > 1 { ANY.to_owned() } else { distinct.pop_first().unwrap_or_default() }
}

/// A text without the dot of [`TAKES`].
pub fn plain(text: &str) -> String {
    text.replace('·', "-")
}
