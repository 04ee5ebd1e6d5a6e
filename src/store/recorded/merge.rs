//! Applies a site's records to a snapshot, in memory. `docs/store.md` gives the rules.

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use crate::model::{ControlId, Precedence, Provenance, RecordedChange, StateId, Subgraph, Target};
use crate::store::vocab::{self as v, Node};
use crate::store::{Graph, Parts, StoreError};

/// Who recorded something, and when.
pub type Stamp = (Provenance, SystemTime);

/// The part of a graph that its records alter.
pub struct Merged {
    /// Has only the states that are new, or differ from the snapshot's.
    pub graph: Subgraph,
    pub state_stamps: HashMap<StateId, Stamp>,
    pub control_stamps: HashMap<ControlId, Stamp>,
    /// Whether there are states that stay only while something leads to them, which a later record can change.
    pub has_outdated_states: bool,
}

/// Applies records, oldest first, to the snapshot that has this number.
pub fn merge(
    snapshot: &Graph,
    number: u64,
    records: Vec<RecordedChange>,
) -> Result<Merged, StoreError> {
    let named = records.iter().flat_map(|record| record.change.state_ids());
    let crawled = snapshot.states(named, Parts::ALL)?;
    let mut graph =
        Subgraph { root: snapshot.root().cloned(), states: crawled.clone(), ..Subgraph::default() };
    let (mut state_stamps, mut control_stamps) = (HashMap::new(), HashMap::new());
    // The states that only outdated records have.
    let mut outdated = HashSet::new();
    for RecordedChange { by, at, snapshot: recorded_on, mut change } in records {
        let precedence = if recorded_on >= number {
            Precedence::Latest
        } else if by.outlasts_crawls() {
            Precedence::Older
        } else {
            Precedence::Outdated
        };
        if precedence != Precedence::Latest {
            for (address, state) in std::mem::take(&mut change.addresses) {
                if snapshot.value(v::CRAWL, &snapshot.names.address(&address), v::SHOWS)?.is_none()
                {
                    change.addresses.push((address, state));
                }
            }
        }
        if precedence == Precedence::Outdated {
            change.unvisited.clear();
            let new = change.states.iter().filter(|state| !graph.states.contains_key(&state.id));
            outdated.extend(new.map(|state| state.id.clone()));
        } else {
            for state in &change.states {
                outdated.remove(&state.id);
            }
        }
        let applied = graph.apply_with(change, |state| {
            if crawled.contains_key(state) { precedence } else { Precedence::Latest }
        });
        state_stamps.extend(applied.states.into_iter().map(|id| (id, (by, at))));
        control_stamps.extend(applied.controls.into_iter().map(|id| (id, (by, at))));
    }
    let has_outdated_states = !outdated.is_empty();
    let orphans = orphans(snapshot, &graph, outdated)?;
    graph.states.retain(|id, state| !orphans.contains(id) && crawled.get(id) != Some(state));
    graph.addresses.retain(|_, id| !orphans.contains(id));
    Ok(Merged { graph, state_stamps, control_stamps, has_outdated_states })
}

/// The candidate states that nothing leads to any more. They are gone from the app, or the crawl
/// has them under another id.
fn orphans(
    snapshot: &Graph,
    graph: &Subgraph,
    mut candidates: HashSet<StateId>,
) -> Result<HashSet<StateId>, StoreError> {
    let Subgraph { root, states, addresses, .. } = graph;
    candidates.retain(|id| Some(id) != root.as_ref());
    for id in candidates.clone() {
        let aliases = addresses.iter().filter(|(_, state)| **state == id);
        let aliases = aliases.map(|(address, _)| snapshot.names.address(address));
        for node in aliases.chain([snapshot.names.node(Node::State, &id.0)]) {
            if snapshot.is_object_of(v::TARGET, &node)? {
                candidates.remove(&id);
            }
        }
    }
    let mut kept: Vec<_> = states.values().filter(|it| !candidates.contains(&it.id)).collect();
    while let Some(state) = kept.pop() {
        let targets = state.controls.iter().filter_map(|it| match &it.outcome.target {
            Some(Target::Address(address)) => addresses.get(address),
            Some(Target::State(id)) => Some(id),
            None => None,
        });
        kept.extend(targets.filter(|id| candidates.remove(*id)).filter_map(|id| states.get(id)));
    }
    Ok(candidates)
}
