//! Comparing two outlines: their states, controls and routes.

use std::cmp::Ordering;

use super::change::{Changes, Difference, How, Sides, Thing, Unmatched, became, overlap};
use super::forms::compare_forms;
use super::outline::{ControlOutline, GoalRoute, Outline, StateOutline};

/// The overlap from which states at different URLs count as one state that moved.
const SAME_STATE: f64 = 0.75;

/// The name similarity from which two buttons count as one that was renamed.
const SAME_NAME: f64 = 0.4;

pub fn compare(old: &Outline, new: &Outline) -> Vec<Difference> {
    let mut changes = Changes::default();
    let mut states = Sides::of(&old.states, &new.states);
    let mut pairs = states.pair(|a, b| a.at == b.at);
    let titled = |a: &StateOutline, b: &StateOutline| !a.title.is_empty() && a.title == b.title;
    let alike = |a: &StateOutline, b: &StateOutline| overlap(&words(a), &words(b)) >= SAME_STATE;
    pairs.extend(states.pair(|a, b| titled(a, b) && (alike(a, b) || words(a) == words(b))));
    pairs.extend(states.pair(|a, b| a.opener().is_some() == b.opener().is_some() && alike(a, b)));
    for (how, side) in [(How::Removed, states.old), (How::Added, states.new)] {
        for state in side {
            changes.note(Thing::State, how, &state.at, state.title.clone(), None);
        }
    }
    for (old, new) in pairs {
        compare_states(old, new, &mut changes);
        compare_controls(old, new, &mut changes);
        compare_forms(old, new, &mut changes);
    }
    for (old, new) in Sides::of(&old.goals, &new.goals).pair(|a, b| a.goal == b.goal) {
        compare_goals(old, new, &mut changes);
    }
    changes.finish()
}

/// The names of a state's controls and fields.
fn words(state: &StateOutline) -> Vec<&str> {
    let fields = state.forms.iter().flat_map(|form| &form.fields).map(|field| &field.label);
    state.controls.iter().map(|control| &control.name).chain(fields).map(String::as_str).collect()
}

fn compare_states(old: &StateOutline, new: &StateOutline, changes: &mut Changes) {
    let mut note = |thing, how, detail| changes.note(thing, how, &old.at, detail, None);
    if old.at != new.at {
        let how = if old.page() == new.page() { How::Renamed } else { How::Moved };
        note(Thing::State, how, format!("to {}", new.at));
    }
    // A template has no title when its pages' titles differ, which one more record can cause.
    if old.title != new.title && !old.title.is_empty() && !new.title.is_empty() {
        note(Thing::State, How::Renamed, became(&old.title, &new.title));
    }
    if let Some(how) = route_change(old.clicks, new.clicks) {
        let clicks = |clicks: Option<usize>| clicks.map_or("none".into(), |n| n.to_string());
        note(
            Thing::Route,
            how,
            format!("clicks: {}", became(clicks(old.clicks), clicks(new.clicks))),
        );
    }
}

fn route_change(old: Option<usize>, new: Option<usize>) -> Option<How> {
    match (old, new, new.cmp(&old)) {
        (_, _, Ordering::Equal) => None,
        (None, ..) => Some(How::Added),
        (_, None, _) => Some(How::Broke),
        (.., Ordering::Greater) => Some(How::Longer),
        (.., Ordering::Less) => Some(How::Shorter),
    }
}

fn compare_goals(old: &GoalRoute, new: &GoalRoute, changes: &mut Changes) {
    let clicks = |goal: &GoalRoute| goal.route.as_ref().map(Vec::len);
    let steps = |goal: &GoalRoute| match goal.route.as_deref() {
        None => "none".to_owned(),
        Some([]) => "the start page".to_owned(),
        Some(names) => names.join(StateOutline::OPENS),
    };
    let other = (old.route != new.route).then_some(How::Changed);
    if let Some(how) = route_change(clicks(old), clicks(new)).or(other) {
        changes.note(Thing::Route, how, &old.goal, became(steps(old), steps(new)), None);
    }
}

fn compare_controls(old: &StateOutline, new: &StateOutline, changes: &mut Changes) {
    let mut sides = Sides::of(&old.controls, &new.controls);
    sides.pair(ControlOutline::eq);
    let mut renamed = sides.pair(|a, b| a.kind == b.kind && a.to == b.to && !a.to.is_empty());
    for (a, b) in sides.pair(|a, b| a.name == b.name) {
        let detail = became(describe(a), describe(b));
        changes.note(Thing::Control, How::Changed, &a.name, detail, Some(&new.at));
    }
    renamed.extend(sides.pair(|a, b| {
        (&a.kind, &a.to) == (&b.kind, &b.to) && strsim::sorensen_dice(&a.name, &b.name) >= SAME_NAME
    }));
    for (a, b) in renamed {
        changes.note(
            Thing::Control,
            How::Renamed,
            &a.name,
            format!("to {}", b.name),
            Some(&new.at),
        );
    }
    let unmatched = |control: &ControlOutline| Unmatched {
        thing: Thing::Control,
        name: control.name.clone(),
        detail: describe(control),
        at: new.at.clone(),
        scope: String::new(),
    };
    changes.gone.extend(sides.old.into_iter().map(unmatched));
    changes.new.extend(sides.new.into_iter().map(unmatched));
}

fn describe(control: &ControlOutline) -> String {
    match control.to.as_str() {
        "" => control.kind.clone(),
        to => format!("{} to {to}", control.kind),
    }
}
