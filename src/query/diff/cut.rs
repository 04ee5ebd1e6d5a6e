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
    let all = lacks.states.iter().flat_map(|state| &state.controls);
    let unvisited: BTreeSet<_> =
        all.filter(|one| is_unvisited(one, lacks)).map(|it| &it.to).collect();
    let missing_names: BTreeSet<_> = missing.iter().map(|state| &*state.at).collect();
    let is_untried =
        |(from, control): &(&StateOutline, &ControlOutline)| match lacks.state(&from.at) {
            None => !missing_names.contains(&*from.at),
            Some(other) if is_sample_cut([from, other], [has, lacks]) => true,
            Some(from) => {
                let mut namesakes = from.controls.iter().filter(|one| one.name == control.name);
                namesakes.any(|one| is_unvisited(one, lacks))
                    && !from.idle_buttons.contains_key(&control.name)
            }
        };
    // The other states are beyond the cut if a state that leads to them is.
    let mut undecided = Vec::new();
    for state in missing {
        let ways: Vec<_> = has.ways_to(state).collect();
        let is_beyond = match (state.opener(), lacks.state(state.page())) {
            (Some(_), None) => {
                undecided.push((&*state.at, vec![state.page()]));
                continue;
            }
            (Some(_), Some(page)) if !page.failures.is_empty() => continue,
            (Some(_), Some(_)) => false,
            (None, _) => unvisited.iter().any(|to| paths_overlap(to, &state.at)),
        };
        if is_beyond || ways.is_empty() || ways.iter().any(is_untried) {
            beyond.insert(&*state.at);
        } else {
            undecided.push((&*state.at, ways.iter().map(|(from, _)| &*from.at).collect()));
        }
    }
    loop {
        let follows =
            |(_, before): &mut (&str, Vec<&str>)| before.iter().any(|at| beyond.contains(at));
        let more: Vec<_> = undecided.extract_if(.., follows).map(|(at, _)| at).collect();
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

/// Whether an incomplete crawl saw so few pages of a template, and saw them so unlike the other
/// crawl, that they may share other controls by chance.
pub fn is_sample_cut(states: [&StateOutline; 2], outlines: [&Outline; 2]) -> bool {
    let is_cut = |own: usize, other: usize| {
        let samples = states[own].samples;
        // Links that were not followed get no pattern, and so differ from one sample to the next.
        let has_other_limit = samples > 1 && outlines[own].stopped != outlines[other].stopped;
        outlines[own].stopped.is_some()
            && (1..STEADY_SAMPLE).contains(&samples)
            && (samples < states[other].samples || has_other_limit)
    };
    is_cut(0, 1) || is_cut(1, 0)
}

/// Whether two controls of these states may be the same one, which only one of the crawls got to use.
pub fn is_used_by_one_crawl(
    controls: [&ControlOutline; 2],
    states: [&StateOutline; 2],
    outlines: [&Outline; 2],
) -> bool {
    let is_unused = |own: usize, other: usize| {
        let (control, used) = (controls[own], controls[other]);
        // Only a click shows that a button leads somewhere, or sends or fetches a file.
        let is_untried = control.kind == "button"
            && control.to.is_empty()
            && !states[own].idle_buttons.contains_key(&control.name)
            && !["submit", "tab", "menu"].contains(&&*used.kind);
        let is_unfollowed = control.kind == used.kind
            && control.to.starts_with('/')
            && !control.to.starts_with("//")
            && is_unvisited(control, outlines[own])
            && !is_unvisited(used, outlines[other]);
        outlines[own].stopped.is_some() && (is_untried || is_unfollowed)
    };
    controls[0].name == controls[1].name && (is_unused(0, 1) || is_unused(1, 0))
}

/// Whether a control may be one of the rows that another stands for. Rows are told by their
/// targets, whose patterns depend on how many of them were visited. A link to a page that both
/// crawls have under a path of its own is no row.
pub fn may_be_row_of(
    control: &ControlOutline,
    other: &ControlOutline,
    outlines: [&Outline; 2],
) -> bool {
    let has_own_page = |one: &ControlOutline| {
        one.name != ANY
            && !one.to.contains(ANY)
            && outlines.iter().all(|it| it.state(&one.to).is_some())
    };
    (control.name == ANY || other.name == ANY || control.name == other.name)
        && control.kind == other.kind
        && !control.to.is_empty()
        && paths_overlap(&control.to, &other.to)
        && (control.to == other.to || !has_own_page(control))
}
