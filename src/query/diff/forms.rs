//! Comparing the forms of two states, and their fields.

use super::change::{Changes, How, Sides, Thing, Unmatched, became, overlap};
use super::outline::{FieldOutline, FormOutline, StateOutline};

/// The share of fields that two forms must have in common to count as the same form.
const SAME_FORM: f64 = 0.5;

pub fn compare_forms(old: &StateOutline, new: &StateOutline, changes: &mut Changes) {
    let mut sides = Sides::of(&old.forms, &new.forms);
    let mut pairs = sides.pair(|a, b| a.fields == b.fields);
    pairs.extend(sides.pair(|a, b| overlap(&labels(a), &labels(b)) >= SAME_FORM));
    pairs.extend(sides.pair(|a, b| !a.title.is_empty() && a.title == b.title));
    for (a, b) in pairs {
        if a.title != b.title && !a.title.is_empty() && !b.title.is_empty() {
            let detail = format!("to {}", b.title);
            changes.note(Thing::Form, How::Renamed, &a.title, detail, Some(&new.at));
        }
        compare_fields(a, b, &new.at, changes);
    }
    let unmatched = |form: &FormOutline| Unmatched {
        thing: Thing::Form,
        name: if form.title.is_empty() { "(untitled)".into() } else { form.title.clone() },
        detail: labels(form).join(", "),
        at: new.at.clone(),
        scope: String::new(),
    };
    changes.gone.extend(sides.old.into_iter().map(unmatched));
    changes.new.extend(sides.new.into_iter().map(unmatched));
}

fn labels(form: &FormOutline) -> Vec<&str> {
    form.fields.iter().map(|field| field.label.as_str()).collect()
}

fn compare_fields(old: &FormOutline, new: &FormOutline, at: &str, changes: &mut Changes) {
    let index = |form: &FormOutline, field: &FieldOutline| {
        form.fields.iter().position(|other| other == field)
    };
    let mut note = |how, field: &FieldOutline, detail| {
        changes.note(Thing::Field, how, &field.label, detail, Some(at));
    };
    let mut sides = Sides::of(&old.fields, &new.fields);
    let mut kept = sides.pair(FieldOutline::eq);
    kept.extend(sides.pair(|a, b| a.label == b.label));
    kept.extend(sides.pair(|a, b| a.kind == b.kind && index(old, a) == index(new, b)));
    kept.sort_by_key(|(a, _)| index(old, a));
    let order: Vec<_> = kept.iter().map(|(_, b)| index(new, b).unwrap_or(0)).collect();
    let steady = longest_rising(&order);
    for ((a, b), place) in kept.into_iter().zip(order) {
        if a.label != b.label {
            note(How::Renamed, a, format!("to {}", b.label));
        }
        if describe(a) != describe(b) {
            note(How::Changed, a, became(describe(a), describe(b)));
        }
        if !steady.contains(&place) {
            note(How::Moved, a, format!("to position {}", place + 1));
        }
    }
    let unmatched = |field: &FieldOutline| Unmatched {
        thing: Thing::Field,
        name: field.label.clone(),
        detail: describe(field),
        at: at.to_owned(),
        scope: at.to_owned(),
    };
    changes.gone.extend(sides.old.into_iter().map(unmatched));
    changes.new.extend(sides.new.into_iter().map(unmatched));
}

fn describe(field: &FieldOutline) -> String {
    format!("{}{}", if field.required { "required " } else { "" }, field.kind)
}

/// The longest increasing subsequence. The fields at the other positions are those that moved.
fn longest_rising(numbers: &[usize]) -> Vec<usize> {
    let mut runs: Vec<Vec<usize>> = Vec::new();
    for &number in numbers {
        let before = runs.iter().filter(|run| run.last() < Some(&number));
        let mut run = before.max_by_key(|run| run.len()).cloned().unwrap_or_default();
        run.push(number);
        runs.push(run);
    }
    runs.into_iter().max_by_key(Vec::len).unwrap_or_default()
}
