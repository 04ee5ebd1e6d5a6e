//! What lay beyond the point where a crawl stopped, and so cannot be compared.

use std::collections::BTreeSet;

use super::mask::ANY;
use super::outline::{ControlOutline, Outline, StateOutline, paths_overlap};

/// From this many states on, a few more or fewer hardly change what most of them share.
const STEADY_SAMPLE: usize = 3;

/// Which of the states that `has` has and `lacks` lacks may be missing only because the crawl of
/// `lacks` stopped early. The others are gone, since every known way to them is gone or has failed.
pub fn beyond_cut<'o>(
    missing: &[&'o StateOutline],
    has: &'o Outline,
    lacks: &Outline,
) -> BTreeSet<&'o str> {
    let mut beyond = BTreeSet::new();
    if lacks.stopped.is_none() {
        return beyond;
    }
    let all = lacks.states.iter().chain([&lacks.repeated]).flat_map(|state| &state.controls);
    let unvisited: Vec<_> = all.filter(|one| is_unvisited(one, lacks)).collect();
    let is_missing = |at: &str| missing.iter().any(|state| state.at == at);
    let is_untried = |(from, control): (&StateOutline, &ControlOutline)| match lacks.state(&from.at)
    {
        None => !is_missing(&from.at),
        Some(from) => from
            .controls
            .iter()
            .filter(|one| one.name == control.name)
            .any(|one| is_unvisited(one, lacks) && !from.tried.contains_key(&one.name)),
    };
    loop {
        let is_beyond = |state: &&&StateOutline| {
            let is_page = state.opener().is_none();
            let page = lacks.state(state.page()).filter(|_| !is_page);
            let has_failed = page.is_some_and(|page| page.failure.is_some());
            let is_orphan = has.ways_to(state).next().is_none() && (is_page || page.is_some());
            !beyond.contains(&*state.at)
                && !has_failed
                && (is_orphan
                    || beyond.contains(state.page())
                    || (is_page && unvisited.iter().any(|one| paths_overlap(&one.to, &state.at)))
                    || has.ways_to(state).any(|way| {
                        (is_page || page.is_some())
                            && (beyond.contains(&*way.0.at) || is_untried(way))
                    }))
        };
        let more: Vec<_> = missing.iter().filter(is_beyond).map(|state| &*state.at).collect();
        if more.is_empty() {
            return beyond;
        }
        beyond.extend(more);
    }
}

/// Whether an outline does not have the state that a control leads to.
fn is_unvisited(control: &ControlOutline, outline: &Outline) -> bool {
    outline.state(&control.to).is_none()
}

/// Whether an incomplete crawl saw so few pages of a template, and so many fewer than the other
/// crawl, that they may share other controls by chance.
pub fn is_sample_cut(states: [&StateOutline; 2], outlines: [&Outline; 2]) -> bool {
    let is_cut = |own: usize, other: usize| {
        let samples = states[own].samples;
        outlines[own].stopped.is_some()
            && (1..STEADY_SAMPLE).contains(&samples)
            && samples < states[other].samples
    };
    is_cut(0, 1) || is_cut(1, 0)
}

/// Whether two controls may be the same one, which only one of the crawls got to use.
pub fn differ_by_cut(controls: [&ControlOutline; 2], outlines: [&Outline; 2]) -> bool {
    let is_cut = |own: usize, other: usize| {
        let (control, used) = (controls[own], controls[other]);
        let is_untried = control.kind == "button" && control.to.is_empty();
        let is_unfollowed = control.kind == used.kind
            && is_unvisited(control, outlines[own])
            && !is_unvisited(used, outlines[other]);
        outlines[own].stopped.is_some() && (is_untried || is_unfollowed)
    };
    controls[0].name == controls[1].name && (is_cut(0, 1) || is_cut(1, 0))
}

/// Whether a control may be one of the rows that another stands for. Rows are told by their
/// targets, whose patterns depend on how many of them were visited.
pub fn may_be_row_of(control: &ControlOutline, other: &ControlOutline) -> bool {
    (control.name == ANY || other.name == ANY || control.name == other.name)
        && control.kind == other.kind
        && !control.to.is_empty()
        && paths_overlap(&control.to, &other.to)
}
