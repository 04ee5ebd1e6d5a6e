//! The controls and errors that many states have, which a golden file lists once with those states.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::controls::{Controls, read_controls, write_controls};
use crate::query::diff::outline::{ControlOutline, StateOutline};

/// What fewer states have stays with each of them.
const MANY: usize = 3;

/// Ends a path that stands for its own page and all the pages below it.
const BELOW: &str = "/**";

#[derive(Default, Serialize, Deserialize)]
pub struct Shared {
    on: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    except: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    script_errors: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    failed_requests: BTreeSet<String>,
    #[serde(flatten)]
    controls: Controls,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Control(ControlOutline),
    ScriptError(String),
    FailedRequest(String),
}

impl Item {
    fn all(state: &StateOutline) -> impl Iterator<Item = Self> {
        let thrown = state.script_errors.iter().cloned().map(Self::ScriptError);
        let failed = state.failed_requests.iter().cloned().map(Self::FailedRequest);
        state.controls.iter().cloned().map(Self::Control).chain(thrown).chain(failed)
    }

    /// About how many characters it takes.
    fn length(&self) -> usize {
        match self {
            // A target is shorter where it is relative.
            Self::Control(control) => control.name.len() + control.to.len() / 2 + 8,
            Self::ScriptError(text) | Self::FailedRequest(text) => text.len(),
        }
    }
}

/// An outline has no link of a page to itself, so such a page need not be named as an exception.
fn is_own_link(control: &ControlOutline, state: &StateOutline) -> bool {
    control.kind == "link" && control.to == state.at
}

fn is_below(state: &StateOutline, path: &str) -> bool {
    let rest = state.at.strip_prefix(path).filter(|_| state.opener().is_none());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
}

/// Takes out of the states whatever is shorter to list once.
pub fn take_shared(states: &mut [StateOutline]) -> Vec<Shared> {
    let mut places = BTreeMap::<Item, BTreeSet<usize>>::new();
    for (at, state) in states.iter().enumerate() {
        for item in Item::all(state) {
            places.entry(item).or_default().insert(at);
        }
    }
    let mut groups = BTreeMap::<BTreeSet<usize>, Vec<Item>>::new();
    for (item, mut places) in places.into_iter().filter(|(_, places)| places.len() >= MANY) {
        if let Item::Control(control) = &item {
            places.extend(states.iter().position(|state| is_own_link(control, state)));
        }
        groups.entry(places).or_default().push(item);
    }
    let mut all = Vec::new();
    for (places, items) in groups {
        let mut shared = scope(&places, states);
        let cost: usize = shared.on.iter().chain(&shared.except).map(|at| at.len() + 4).sum();
        if cost + 30 >= (places.len() - 1) * items.iter().map(Item::length).sum::<usize>() {
            continue;
        }
        let mut controls = Vec::new();
        for item in items {
            match item {
                Item::Control(control) => controls.push(control),
                Item::ScriptError(error) => shared.script_errors.extend([error]),
                Item::FailedRequest(request) => shared.failed_requests.extend([request]),
            }
        }
        for state in
            states.iter_mut().enumerate().filter(|it| places.contains(&it.0)).map(|it| it.1)
        {
            state.controls.retain(|control| !controls.contains(control));
            state.script_errors = &state.script_errors - &shared.script_errors;
            state.failed_requests = &state.failed_requests - &shared.failed_requests;
        }
        all.push(Shared { controls: write_controls(controls.iter(), ""), ..shared });
    }
    all
}

/// The shortest way to name some states: each by itself, or most of them by one path.
fn scope(places: &BTreeSet<usize>, states: &[StateOutline]) -> Shared {
    let own = || places.iter().map(|&at| &states[at]);
    let with_path = |path: &str| {
        let others = states.iter().enumerate().filter(|(at, _)| !places.contains(at));
        let rest = own().filter(|state| !is_below(state, path)).map(|state| state.at.clone());
        Shared {
            on: std::iter::once(format!("{path}{BELOW}")).chain(rest).collect(),
            except: others.filter(|it| is_below(it.1, path)).map(|it| it.1.at.clone()).collect(),
            ..Shared::default()
        }
    };
    let paths = own().flat_map(|state| {
        let path = state.page().split('?').next().map(|path| path.trim_end_matches('/'));
        std::iter::successors(path, |path| Some(path.rsplit_once('/')?.0))
    });
    let each = Shared { on: own().map(|state| state.at.clone()).collect(), ..Shared::default() };
    let all = std::iter::once(each).chain(BTreeSet::from_iter(paths).into_iter().map(with_path));
    all.min_by_key(|it| it.on.len() + it.except.len()).unwrap_or_default()
}

/// Undoes [`take_shared`].
pub fn hand_out(all: &[Shared], states: &mut [StateOutline]) {
    for Shared { on, except, script_errors, failed_requests, controls } in all {
        let controls = read_controls(controls, "");
        let is_named = |state: &&mut StateOutline| {
            let names = |at: &String| {
                *at == state.at || at.strip_suffix(BELOW).is_some_and(|it| is_below(state, it))
            };
            on.iter().any(names) && !except.contains(&state.at)
        };
        for state in states.iter_mut().filter(is_named) {
            let own: Vec<_> =
                controls.iter().filter(|it| !is_own_link(it, state)).cloned().collect();
            state.controls.extend(own);
            state.script_errors.extend(script_errors.iter().cloned());
            state.failed_requests.extend(failed_requests.iter().cloned());
        }
    }
}
