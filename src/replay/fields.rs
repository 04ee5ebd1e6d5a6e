//! Finding a field by what a person calls it.

use super::Role;
use crate::lexicon::fold;
use crate::model::Field;
use crate::page::{Observation, ObservedField};

/// The one field of a page with this label, else with this `name`, selector or placeholder. An
/// earlier form wins over a later one. The error lists the fields.
pub fn field_named<'s>(seen: &'s Observation, label: &str) -> Result<&'s ObservedField, String> {
    let forms: Vec<Vec<_>> = seen.forms.iter().map(|form| form.fields.iter().collect()).collect();
    pick(&forms, label, |one| &one.field)
}

/// [`field_named`] among any forms, live or stored.
pub(super) fn pick<'f, T>(
    forms: &[Vec<&'f T>],
    label: &str,
    field_of: impl Fn(&T) -> &Field,
) -> Result<&'f T, String> {
    let bare = |text: &str| {
        let text = fold(text);
        let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, ':' | '*'));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let (wanted, given) = (bare(label), Some(label.trim()));
    let tests: [&dyn Fn(&Field) -> bool; 3] = [
        &|field| bare(&field.label) == wanted,
        &|field| field.name.as_deref() == given || field.selector.as_deref() == given,
        &|field| !wanted.is_empty() && bare(&field.placeholder) == wanted,
    ];
    for (form, fits) in forms.iter().flat_map(|form| tests.map(|fits| (form, fits))) {
        match form.iter().copied().filter(|one| fits(field_of(one))).collect::<Vec<_>>()[..] {
            [] => {}
            [one] => return Ok(one),
            ref several => {
                let handle =
                    |one: &&T| field_of(one).name.clone().or(field_of(one).selector.clone());
                let names = quoted(several.iter().filter_map(handle));
                return Err(format!("several fields are called “{label}”, so name one of {names}"));
            }
        }
    }
    let labels = quoted(forms.iter().flatten().map(|one| field_of(one).label.clone()));
    Err(if labels.is_empty() {
        format!("no field is called “{label}”, as there is no form")
    } else {
        format!("no field is called “{label}”; the fields are {labels}")
    })
}

/// Texts as a list in a sentence.
pub(super) fn quoted(texts: impl Iterator<Item = String>) -> String {
    texts.map(|text| format!("“{text}”")).collect::<Vec<_>>().join(", ")
}

/// The step that sets a field, in words and as a role.
pub(super) fn step_for(field: &Field) -> (String, Role) {
    let (verb, role) = match field.kind.as_str() {
        "select" | "dropdown" | "radiogroup" => ("Choose in", Role::Select),
        "checkbox" | "toggle" | "radio" => ("Set", Role::Check),
        _ => ("Fill", Role::Fill),
    };
    (format!("{verb} “{}”", field.label), role)
}
