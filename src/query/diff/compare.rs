//! Comparing two outlines: which states are the same, and how those and their routes differ.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::causes::explain;
use super::change::{Difference, How, Thing};
use super::controls::compare_controls;
use super::cut::{beyond_cut, is_sample_cut};
use super::findings::{Finding, Sides, became, join_moves, overlap};
use super::forms::compare_forms;
use super::outline::{Detail, GoalRoute, ON_CLICK, Outline, StateOutline, paths_overlap};

/// The overlap from which states at different URLs count as one state that moved.
const SAME_STATE: f64 = 0.75;

/// How two outlines differ.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// The causes, worst first, each followed by its consequences.
    pub changes: Vec<Difference>,
    /// The states and routes that lie beyond the point where one of the crawls stopped.
    pub not_compared: Vec<String>,
}

/// Compares a graph's outline with a golden file's.
pub fn compare_with_golden(golden: &Outline, new: &Outline) -> Comparison {
    // A file of an earlier format does not say whether its crawl was complete.
    let stopped = if golden.detail == Detail::Basic { &new.stopped } else { &golden.stopped };
    compare(&Outline { stopped: stopped.clone(), ..golden.clone() }, new)
}

pub fn compare(old: &Outline, new: &Outline) -> Comparison {
    let (mut found, mut not_compared) = (Vec::new(), BTreeSet::new());
    let mut states = Sides::of(&old.states, &new.states);
    let mut pairs = states.pair(|a, b| a.at == b.at);
    // How much of a URL is masked depends on how many records there are.
    let (gone, added) = (states.old.clone(), states.new.clone());
    pairs.extend(states.pair(is_same_template));
    states.old.retain(|a| !added.iter().any(|b| is_same_template(a, b)));
    // A page that fails has no actions, which would show that its URL names a record.
    let is_failing_record = |b: &&StateOutline| {
        !b.failures.is_empty()
            && old.states.iter().any(|a| is_same_template(a, b) && a.failures.is_empty())
    };
    for state in states.new.extract_if(.., |b| is_failing_record(b)) {
        found.extend(compare_errors(&StateOutline::default(), state));
    }
    states.new.retain(|b| !gone.iter().any(|a| is_same_template(a, b)));
    for (side, has, lacks) in [(&mut states.old, old, new), (&mut states.new, new, old)] {
        let beyond = beyond_cut(side, has, lacks);
        side.retain(|state| !beyond.contains(&*state.at));
        not_compared.extend(beyond.into_iter().map(str::to_owned));
    }
    let titled = |a: &StateOutline, b: &StateOutline| !a.title.is_empty() && a.title == b.title;
    let alike = |a: &StateOutline, b: &StateOutline| overlap(&words(a), &words(b)) >= SAME_STATE;
    pairs.extend(states.pair(|a, b| titled(a, b) && (alike(a, b) || words(a) == words(b))));
    pairs.extend(states.pair(|a, b| a.opener().is_some() == b.opener().is_some() && alike(a, b)));
    for (how, state) in states.rest() {
        let finding = Finding::new(Thing::State, how, &state.at, &state.at);
        found.push(finding.detail(&state.title).actions(state.all_actions()));
        if how == How::Added {
            found.extend(compare_errors(&StateOutline::default(), state));
        }
    }
    for (a, b) in pairs {
        for error in compare_errors(a, b).filter(|_| !may_have_failed_before(a, b)) {
            // The record or the button that had the error may be beyond the cut.
            let is_gone = matches!(error.how, How::Removed | How::Changed);
            let is_untried = b.samples < a.samples || error.name.contains(ON_CLICK);
            if is_gone && is_untried && new.stopped.is_some() {
                not_compared.insert(b.at.clone());
            } else {
                found.push(error);
            }
        }
        if b.failures.is_empty() && is_sample_cut([a, b], [old, new]) {
            not_compared.insert(b.at.clone());
            continue;
        }
        compare_states(a, b, &mut found);
        compare_controls([a, b], [old, new], &mut found);
        compare_forms(a, b, &mut found);
    }
    for (a, b) in Sides::of(&old.goals, &new.goals).pair(|a, b| a.goal == b.goal) {
        found.extend(compare_goals(a, b));
    }
    let (changes, routes) = explain(join_moves(found), old, new);
    Comparison { changes, not_compared: not_compared.into_iter().chain(routes).collect() }
}

/// Whether the names of two states differ only in how much of their paths is masked.
fn is_same_template(a: &StateOutline, b: &StateOutline) -> bool {
    let query = |state: &StateOutline| state.page().split_once('?').map(|it| it.1.to_owned());
    a.opener() == b.opener() && query(a) == query(b) && paths_overlap(a.page(), b.page())
}

/// The names of a state's controls and fields.
fn words(state: &StateOutline) -> Vec<&str> {
    let fields = state.forms.iter().flat_map(|form| &form.fields).map(|field| &field.label);
    state.controls.iter().map(|control| &control.name).chain(fields).map(String::as_str).collect()
}

/// A golden file of an earlier format has no samples and no errors. It shows that a state used to
/// work only if that had content then, and has none now.
fn may_have_failed_before(old: &StateOutline, new: &StateOutline) -> bool {
    old.samples == 0 && ((old.title.is_empty() && words(old).is_empty()) || !words(new).is_empty())
}

fn compare_errors<'o>(
    old: &'o StateOutline,
    new: &'o StateOutline,
) -> impl Iterator<Item = Finding> {
    let about_state = |how| Finding::new(Thing::State, how, &new.at, &new.at);
    let broke = new.failures.difference(&old.failures);
    let broke = broke.map(move |now| about_state(How::Broke).detail(format!("now {now}")));
    let mended = old.failures.first().filter(|_| new.failures.is_empty());
    let mended = mended
        .map(|before| about_state(How::Changed).detail(format!("works again ({before} before)")));
    let kinds = [
        (Thing::ScriptError, &old.script_errors, &new.script_errors),
        (Thing::FailedRequest, &old.failed_requests, &new.failed_requests),
    ];
    let errors = kinds.into_iter().flat_map(move |(thing, before, now)| {
        let added = now.difference(before).map(|error| (How::Added, error));
        let all = added.chain(before.difference(now).map(|error| (How::Removed, error)));
        all.map(move |(how, error)| Finding::new(thing, how, error, &new.at))
    });
    broke.chain(mended).chain(errors)
}

fn compare_states(old: &StateOutline, new: &StateOutline, found: &mut Vec<Finding>) {
    let finding = |thing, how| Finding::new(thing, how, &old.at, &new.at);
    // A dialog that many pages open is listed on whichever the crawl came to first.
    let is_elsewhere = old.opener().is_some() && old.opener() == new.opener() && old.at != new.at;
    if old.at != new.at && !is_elsewhere && !is_same_template(old, new) {
        let how = if old.page() == new.page() { How::Renamed } else { How::Moved };
        let moved = finding(Thing::State, how).link(old.opener().unwrap_or_default());
        found.push(moved.detail(format!("to {}", new.at)));
    }
    // A template has no title when its pages' titles differ, which one more record can cause.
    if old.title != new.title && !old.title.is_empty() && !new.title.is_empty() {
        let renamed = finding(Thing::State, How::Renamed).link(&old.title);
        found.push(renamed.detail(became(&old.title, &new.title)));
    }
    if let Some(how) = route_change(old.clicks, new.clicks).filter(|_| !is_elsewhere) {
        let [old, new] = [old, new].map(|it| it.clicks.map_or("none".into(), |n| n.to_string()));
        found.push(finding(Thing::Route, how).detail(format!("clicks: {}", became(old, new))));
    }
    // A list with no rows may have no table.
    if !old.columns.is_empty() && !new.columns.is_empty() {
        let mut columns = Sides::of(&old.columns, &new.columns);
        columns.pair(String::eq);
        found.extend(columns.rest().map(|(how, it)| Finding::new(Thing::Column, how, it, &new.at)));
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

fn compare_goals(old: &GoalRoute, new: &GoalRoute) -> Option<Finding> {
    let clicks = |goal: &GoalRoute| goal.route.as_ref().map(Vec::len);
    let steps = |goal: &GoalRoute| match goal.route.as_deref() {
        None => "none".to_owned(),
        Some([]) => "the start page".to_owned(),
        Some(names) => names.join(StateOutline::OPENS),
    };
    let other = (old.route != new.route).then_some(How::Changed);
    let how = route_change(clicks(old), clicks(new)).or(other)?;
    Some(Finding::new(Thing::Route, how, &old.goal, "").detail(became(steps(old), steps(new))))
}
