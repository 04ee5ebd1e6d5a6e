//! Comparing the forms of two states, and their fields.

use std::collections::BTreeSet;

use super::change::{How, Thing};
use super::findings::{Finding, Sides, became, overlap};
use super::form_details::{OPTIONS, OR};
use super::mask::ANY;
use super::outline::{FieldOutline, FormOutline, StateOutline};

/// The share of fields that two forms must have in common to count as the same form.
const SAME_FORM: f64 = 0.5;

pub fn compare_forms(old: &StateOutline, new: &StateOutline, found: &mut Vec<Finding>) {
    let finding = |how, form: &FormOutline| {
        let name = if form.title.is_empty() { "(untitled)" } else { &form.title };
        let name = form
            .actions
            .values()
            .next()
            .filter(|_| form.title.is_empty())
            .map_or(name, String::as_str);
        Finding::new(Thing::Form, how, name, &new.at).actions(form.actions.values())
    };
    let mut sides = Sides::of(&old.forms, &new.forms);
    let mut pairs = sides.pair(|a, b| a.fields == b.fields);
    pairs.extend(sides.pair(|a, b| labels(a) == labels(b)));
    pairs.extend(sides.pair(|a, b| overlap(&labels(a), &labels(b)) >= SAME_FORM));
    pairs.extend(sides.pair(|a, b| !a.title.is_empty() && a.title == b.title));
    for (a, b) in pairs {
        if a.title != b.title && !a.title.is_empty() && !b.title.is_empty() {
            found.push(finding(How::Renamed, a).link(&a.title).detail(format!("to {}", b.title)));
        }
        if a.sends != b.sends && a.sends != ANY && b.sends != ANY {
            let [a, now] =
                [a, b].map(|it| if it.sends.is_empty() { "by script" } else { &it.sends });
            found.push(finding(How::Changed, b).detail(format!("it is sent: {}", became(a, now))));
        }
        compare_fields(a, b, &new.at, found);
    }
    found
        .extend(sides.rest().map(|(how, form)| finding(how, form).detail(labels(form).join(", "))));
}

fn labels(form: &FormOutline) -> Vec<&str> {
    form.fields.iter().map(|field| field.label.as_str()).collect()
}

fn compare_fields(old: &FormOutline, new: &FormOutline, at: &str, found: &mut Vec<Finding>) {
    let index = |form: &FormOutline, field: &FieldOutline| {
        form.fields.iter().position(|other| other == field)
    };
    let mut note = |how, field: &FieldOutline, detail| {
        let finding = Finding::new(Thing::Field, how, &field.label, at).detail(detail);
        found.push(finding.actions(new.actions.values()));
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
        let retyped = (describe(a) != describe(b)).then(|| became(describe(a), describe(b)));
        let changes: Vec<_> = retyped.into_iter().chain(compare_takes(a, b)).collect();
        if !changes.is_empty() {
            note(How::Changed, a, changes.join("; "));
        }
        if !steady.contains(&place) {
            note(How::Moved, a, format!("to position {}", place + 1));
        }
    }
    sides.rest().for_each(|(how, field)| note(how, field, describe(field)));
}

/// How the options, accepted files and constraints of a field have changed.
fn compare_takes(old: &FieldOutline, new: &FieldOutline) -> Vec<String> {
    let mut changes = Vec::new();
    for name in BTreeSet::from_iter(old.takes.keys().chain(new.takes.keys())) {
        let [a, b] = [old, new].map(|field| field.takes.get(name).map(String::as_str));
        // Options are left out where they are records, which may be known on one side only.
        if a == b || [a, b].contains(&Some(ANY)) || (name == OPTIONS && [a, b].contains(&None)) {
            continue;
        }
        if name != OPTIONS {
            changes.push(format!("{name}: {}", became(a.unwrap_or("none"), b.unwrap_or("none"))));
            continue;
        }
        let [a, b] =
            [a, b].map(|all| BTreeSet::from_iter(all.into_iter().flat_map(|it| it.split(OR))));
        for (verb, options) in [("removed", &a - &b), ("added", &b - &a)] {
            let options = Vec::from_iter(options).join(", ");
            changes.extend((!options.is_empty()).then(|| format!("options {verb}: {options}")));
        }
    }
    changes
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
