//! Comparing the forms of two screens, and their fields.

use super::change::{Changes, How, Loose, Sides, Thing, became, overlap};
use super::outline::{Entry, FormOutline, Screen};

/// Forms are the same one when they share this much of their fields.
const SAME_FORM: f64 = 0.5;

pub fn compare_forms(old: &Screen, new: &Screen, changes: &mut Changes) {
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
    let loose = |form: &FormOutline| Loose {
        thing: Thing::Form,
        name: if form.title.is_empty() { "(untitled)".into() } else { form.title.clone() },
        detail: labels(form).join(", "),
        at: new.at.clone(),
        scope: String::new(),
    };
    changes.gone.extend(sides.old.into_iter().map(loose));
    changes.new.extend(sides.new.into_iter().map(loose));
}

fn labels(form: &FormOutline) -> Vec<&str> {
    form.fields.iter().map(|field| field.label.as_str()).collect()
}

fn compare_fields(old: &FormOutline, new: &FormOutline, at: &str, changes: &mut Changes) {
    let index =
        |form: &FormOutline, field: &Entry| form.fields.iter().position(|other| other == field);
    let mut note = |how, field: &Entry, detail| {
        changes.note(Thing::Field, how, &field.label, detail, Some(at));
    };
    let mut sides = Sides::of(&old.fields, &new.fields);
    let mut kept = sides.pair(Entry::eq);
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
    let loose = |field: &Entry| Loose {
        thing: Thing::Field,
        name: field.label.clone(),
        detail: describe(field),
        at: at.to_owned(),
        scope: at.to_owned(),
    };
    changes.gone.extend(sides.old.into_iter().map(loose));
    changes.new.extend(sides.new.into_iter().map(loose));
}

fn describe(field: &Entry) -> String {
    format!("{}{}", if field.required { "required " } else { "" }, field.kind)
}

/// The most numbers that are in order. The fields at the others are those that moved.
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
