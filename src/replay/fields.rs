//! Finding a field by what a person calls it.

use super::Role;
use crate::lexicon::fold;
use crate::model::{Field, Input};
use crate::page::{Observation, ObservedField};
use crate::query::records::has_phrase;

/// The one field of a page with this label, else with this `name`, selector or placeholder, else with
/// these words in its label. An earlier form wins over a later one. The error lists the fields.
pub fn field_named<'s>(seen: &'s Observation, label: &str) -> Result<&'s ObservedField, String> {
    let forms: Vec<Vec<_>> = seen.forms.iter().map(|form| form.fields.iter().collect()).collect();
    pick(&forms, &[], label, |one| &one.field)
}

/// [`field_named`] among any forms, live or stored. The name of one of `inputs` names its field too.
pub(super) fn pick<'f, T>(
    forms: &[Vec<&'f T>],
    inputs: &[Input],
    label: &str,
    field_of: impl Fn(&T) -> &Field,
) -> Result<&'f T, String> {
    let (wanted, given) = (bare(label), Some(label.trim()));
    let input = inputs.iter().find(|input| Some(&*input.name) == given).map(|input| &input.field);
    let has_label = |field: &Field| input.is_some_and(|own| bare(&own.label) == bare(&field.label));
    let has_name = |field: &Field| input.is_some_and(|own| own.name == field.name);
    // An input's name comes first, since it may be another field's `name`.
    let tests: [&dyn Fn(&Field) -> bool; 6] = [
        &|field| {
            has_label(field)
                && has_name(field)
                && input.is_some_and(|own| own.selector == field.selector)
        },
        &|field| has_name(field) && (has_label(field) || field.name.is_some()),
        &has_label,
        &|field| bare(&field.label) == wanted,
        &|field| field.name.as_deref() == given || field.selector.as_deref() == given,
        &|field| !wanted.is_empty() && bare(&field.placeholder) == wanted,
    ];
    let tests = &tests[..if input.is_some() { 4 } else { tests.len() }];
    let tries = forms.iter().flat_map(|form| tests.iter().map(move |fits| (form, fits)));
    for (form, fits) in tries {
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
    let labels = |fields: &[&T]| quoted(fields.iter().map(|one| field_of(one).label.clone()));
    let all: Vec<_> = forms.iter().flatten().copied().collect();
    let has_part =
        |one: &&T| input.is_none() && has_phrase(&field_of(one).label, &wanted.replace('_', " "));
    match all.iter().copied().filter(has_part).collect::<Vec<_>>()[..] {
        [] if all.is_empty() => Err(format!("no field is called “{label}”, as there is no form")),
        [] => Err(format!("no field is called “{label}”; the fields are {}", labels(&all))),
        [one] => Ok(one),
        ref several => Err(format!(
            "several fields have “{label}” in their labels, so name one of {}",
            labels(several)
        )),
    }
}

/// A label without case, accents, and the marks around it.
fn bare(text: &str) -> String {
    let text = fold(text);
    let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, ':' | '*'));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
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

#[cfg(test)]
mod tests {
    use super::*;

    fn field(label: &str, name: &str) -> Field {
        Field { label: label.into(), name: Some(name.into()), ..Field::default() }
    }

    #[test]
    fn a_field_is_named_by_a_part_of_its_label_or_by_its_input() {
        let fields = [
            field("Key Name", "title"),
            field("Due date (optional)", "due"),
            field("Title:", "t"),
            field("Tag name", "tag"),
        ];
        let inputs = [Input { name: "title".into(), field: fields[2].clone() }];
        let named = |label| {
            pick(&[fields.iter().collect()], &inputs, label, |field| field).map(|it| &*it.label)
        };
        assert_eq!(named("due_date"), Ok("Due date (optional)"));
        assert_eq!(named("key"), Ok("Key Name"));
        assert_eq!(named("title"), Ok("Title:"));
        assert!(named("name").unwrap_err().ends_with("one of “Key Name”, “Tag name”"));
        assert!(named("nam").unwrap_err().starts_with("no field"));
    }
}
