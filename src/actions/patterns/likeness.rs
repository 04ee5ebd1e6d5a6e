//! Whether two pages show two records of one kind, or two different things.

use std::collections::BTreeSet;

use crate::actions::site::StateSummary;
use crate::lexicon::{fold, words};
use crate::model::Form;

/// Whether two pages ask for different fields, or list different columns.
pub fn conflict(one: &StateSummary, other: &StateSummary) -> bool {
    let fields = |page: &StateSummary| page.state.main_form().map(field_names).unwrap_or_default();
    [(fields(one), fields(other)), (columns(one), columns(other))]
        .iter()
        .any(|(one, other)| !one.is_empty() && !other.is_empty() && !mostly_shared(one, other))
}

/// Whether two pages have one structure. Imported pages have no template, and count as alike.
pub fn alike(one: &StateSummary, other: &StateSummary) -> bool {
    one.state.template == other.state.template && !conflict(one, other)
}

/// Whether two pages show one table, perhaps sorted or filtered in different ways.
pub fn same_table(one: &StateSummary, other: &StateSummary) -> bool {
    !columns(one).is_empty() && mostly_shared(&columns(one), &columns(other))
}

fn columns(page: &StateSummary) -> BTreeSet<String> {
    let columns = page.main_list().into_iter().flat_map(|list| &list.columns);
    columns.map(|column| words(column).join(" ")).collect()
}

/// The names of a form's fields, without the numbers of repeated rows.
pub fn field_names(form: &Form) -> BTreeSet<String> {
    let names = form.fields.iter().map(|field| field.name.as_ref().unwrap_or(&field.label));
    names.map(|name| fold(name).replace(|c: char| c.is_ascii_digit(), "")).collect()
}

/// Whether two sets have more in common than apart.
pub fn mostly_shared(one: &BTreeSet<String>, other: &BTreeSet<String>) -> bool {
    one == other || 2 * one.intersection(other).count() > one.union(other).count()
}
