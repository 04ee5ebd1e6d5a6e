//! The rules by which a [`Change`] alters a graph that may already have its states.
//!
//! The store lays a site's records over a snapshot by these rules, and the recorder keeps its own
//! view up to date by them, so the two agree. `docs/store.md` has them as a table.

use std::collections::BTreeMap;

use super::{Address, Change, Control, ControlId, Probed, Skip, State, StateId};

/// Some of a site's graph, held in memory.
///
/// Before a change is applied, `states` must have each stored state that the change
/// [names](Change::state_ids).
#[derive(Default)]
pub struct Subgraph {
    pub root: Option<StateId>,
    pub states: BTreeMap<StateId, State>,
    pub addresses: BTreeMap<Address, StateId>,
    pub unvisited: BTreeMap<Address, Skip>,
}

/// How much a change may alter in a state that is already known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precedence {
    /// The change is the latest observation. It adds and replaces controls, and replaces content.
    Latest,
    /// A crawl has seen the state since, but cannot go everywhere that the change's author could.
    /// The change adds controls and outcomes.
    Older,
    /// A crawl has since seen all that the change saw. The change only gives outcomes to the
    /// controls that the crawl had no budget for, or sampled.
    Outdated,
}

/// The parts of a graph that a change added or altered.
#[derive(Default)]
pub struct Applied {
    /// The states that are new, or have other content.
    pub states: Vec<StateId>,
    pub controls: Vec<ControlId>,
}

impl Subgraph {
    /// Applies a change that is newer than everything in the graph.
    pub fn apply(&mut self, change: Change) -> Applied {
        self.apply_with(change, |_| Precedence::Latest)
    }

    /// Applies a change whose precedence depends on the state. A root that is set stays.
    pub fn apply_with(
        &mut self,
        change: Change,
        precedence: impl Fn(&StateId) -> Precedence,
    ) -> Applied {
        let mut applied = Applied::default();
        self.root = self.root.take().or(change.root);
        self.addresses.extend(change.addresses);
        self.unvisited.extend(change.unvisited);
        for seen in change.states {
            if let Some(known) = self.states.get_mut(&seen.id) {
                merge_state(known, seen, precedence(&known.id), &mut applied);
            } else {
                applied.states.push(seen.id.clone());
                applied.controls.extend(seen.controls.iter().map(Control::id));
                self.states.insert(seen.id.clone(), seen);
            }
        }
        for probed in change.probed {
            if let Some(State { id, controls, .. }) = self.states.get_mut(&probed.state) {
                applied.controls.extend(replace_control(controls, probed, precedence(id)));
            }
        }
        applied
    }
}

/// Merges another observation of a state into the known one. No control is removed.
fn merge_state(known: &mut State, seen: State, precedence: Precedence, applied: &mut Applied) {
    let State { controls, headings, text, forms, collections, status, error, .. } = seen;
    let known_count = known.controls.len();
    for control in controls {
        match control.position_among(&known.controls[..known_count]) {
            Some(at) if adds_target(&control, &known.controls[at], precedence) => {
                known.controls[at].outcome = control.outcome;
                applied.controls.push(known.controls[at].id());
            }
            None if precedence != Precedence::Outdated => {
                applied.controls.push(control.id());
                known.controls.push(control);
            }
            _ => {}
        }
    }
    if precedence == Precedence::Latest {
        let merged = State { headings, text, forms, collections, status, error, ..known.clone() };
        if merged != *known {
            applied.states.push(known.id.clone());
            *known = merged;
        }
    }
}

/// Puts a probed control in the place of its earlier version, or last if it has none. Returns the
/// id of what was put there, if anything.
fn replace_control(
    controls: &mut Vec<Control>,
    Probed { before, mut after, .. }: Probed,
    precedence: Precedence,
) -> Option<ControlId> {
    let old = before.position_among(controls);
    // After a rename, the state may already have the control under its new name.
    let mut current = if after.is_like(&before) { old } else { after.position_among(controls) };
    if precedence == Precedence::Outdated {
        if !current.is_some_and(|at| adds_target(&after, &controls[at], precedence)) {
            return None;
        }
    } else if let (Some(old), Some(at)) = (old, current)
        && old != at
    {
        controls.remove(old);
        current = after.position_among(controls);
    }
    if precedence != Precedence::Latest
        && let Some(at) = current
    {
        // The crawl's locator is the more recent one, so only the outcome is taken.
        after = Control { outcome: after.outcome, ..controls[at].clone() };
    }
    let id = after.id();
    match current.or(old) {
        Some(at) => controls[at] = after,
        None => controls.push(after),
    }
    Some(id)
}

/// Whether an observed control may give a known one the target that it lacks.
fn adds_target(seen: &Control, known: &Control, precedence: Precedence) -> bool {
    let is_untried = matches!(known.outcome.skipped, Some(Skip::Budget | Skip::Folded));
    seen.outcome.target.is_some()
        && known.outcome.target.is_none()
        && (is_untried || precedence != Precedence::Outdated)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::samples::{button, link, page, skipped, visit};

    /// The number of text blocks and the controls of a state after a second visit. A `>` marks a
    /// control that has a target.
    fn revisited(precedence: Precedence) -> (usize, String) {
        let mut graph = Subgraph::default();
        let first = vec![button("Tried"), skipped(button("Untried"), Skip::Budget)];
        graph.apply(visit(page("/", "Home", first)));
        let second = vec![link("Tried", "/a"), link("Untried", "/b"), button("New")];
        let second = State { text: vec!["Hello".into()], ..page("/", "Home", second) };
        graph.apply_with(visit(second), |_| precedence);
        let state = graph.states.into_values().next().unwrap();
        let mark = |control: &Control| if control.outcome.target.is_some() { ">" } else { "" };
        let names: Vec<_> = state.controls.iter().map(|it| it.name.clone() + mark(it)).collect();
        (state.text.len(), names.join(" "))
    }

    #[test]
    fn an_older_change_alters_less() {
        assert_eq!(revisited(Precedence::Latest), (1, "Tried> Untried> New".into()));
        assert_eq!(revisited(Precedence::Older), (0, "Tried> Untried> New".into()));
        assert_eq!(revisited(Precedence::Outdated), (0, "Tried Untried>".into()));
    }

    #[test]
    fn a_renamed_control_is_not_listed_twice() {
        let mut graph = Subgraph::default();
        graph.apply(visit(page("/", "Home", vec![button("Boats"), button("Vessels")])));
        let (state, after) = (StateId("/".into()), link("Vessels", "/boats"));
        let probed = Probed { state: state.clone(), before: button("Boats"), after: after.clone() };
        graph.apply(Change { probed: vec![probed], ..Change::default() });
        assert_eq!(graph.states[&state].controls, [after]);
    }
}
