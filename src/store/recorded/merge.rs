//! What records make of a snapshot. `docs/store.md` gives the rules.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::SystemTime;

use crate::model::{
    Address, Control, ControlId, Probed, Provenance, Record, Skip, State, StateId, Target,
};
use crate::store::vocab::{self as v, Node};
use crate::store::{Graph, Parts, StoreError};

/// What recorded something, and when.
pub type Stamp = (Provenance, SystemTime);

/// The part of a graph that records speak of, with the records applied.
#[derive(Default)]
pub struct Merged {
    pub root: Option<StateId>,
    /// The states that are new, or differ from the snapshot's.
    pub states: BTreeMap<StateId, State>,
    pub addresses: BTreeMap<Address, StateId>,
    pub unvisited: BTreeMap<Address, Skip>,
    pub state_stamps: HashMap<StateId, Stamp>,
    pub control_stamps: HashMap<ControlId, Stamp>,
}

struct Merger<'a> {
    snapshot: &'a Graph,
    crawled: BTreeMap<StateId, State>,
    /// The states that only outdated records have.
    doubtful: HashSet<StateId>,
    merged: Merged,
}

/// A record, as the snapshot judges it.
#[derive(Clone, Copy)]
struct Source {
    stamp: Stamp,
    /// No snapshot has been published since.
    is_newer: bool,
    /// A crawl has come since, and could see all that the record saw.
    is_outdated: bool,
}

/// Lays records over the snapshot that has a number.
pub fn merge(snapshot: &Graph, number: u64, records: Vec<Record>) -> Result<Merged, StoreError> {
    let named = records.iter().flat_map(|Record { change, .. }| {
        let probed = change.probed.iter().map(|probed| &probed.state);
        change.states.iter().map(|state| &state.id).chain(probed)
    });
    let crawled = snapshot.states(named, Parts::ALL)?;
    let merged =
        Merged { root: snapshot.root().cloned(), states: crawled.clone(), ..Merged::default() };
    let mut merger = Merger { snapshot, crawled, doubtful: HashSet::new(), merged };
    for Record { by, at, snapshot, change } in records {
        let is_newer = snapshot >= number;
        let is_outdated = !is_newer && !by.outlasts_crawls();
        let source = Source { stamp: (by, at), is_newer, is_outdated };
        merger.merged.root = merger.merged.root.take().or(change.root);
        for (address, state) in change.addresses {
            if is_newer || merger.crawled_at(&address)?.is_none() {
                merger.merged.addresses.insert(address, state);
            }
        }
        merger.merged.unvisited.extend(change.unvisited.into_iter().filter(|_| !is_outdated));
        change.states.into_iter().for_each(|state| merger.add_state(state, source));
        change.probed.into_iter().for_each(|probed| merger.probe(probed, source));
    }
    merger.finish()
}

impl Merger<'_> {
    fn crawled_at(&self, address: &Address) -> Result<Option<StateId>, StoreError> {
        let node = self.snapshot.names.address(address);
        Ok(self.snapshot.value(v::CRAWL, &node, v::SHOWS)?.map(StateId))
    }

    fn add_state(&mut self, mut state: State, source: Source) {
        let Merged { states, state_stamps, control_stamps, .. } = &mut self.merged;
        let is_crawled = self.crawled.contains_key(&state.id);
        let mut stamp = |control: &Control| _ = control_stamps.insert(control.id(), source.stamp);
        if !source.is_outdated {
            self.doubtful.remove(&state.id);
        }
        let Some(known) = states.get_mut(&state.id) else {
            state.controls.iter().for_each(stamp);
            state_stamps.insert(state.id.clone(), source.stamp);
            self.doubtful.extend(source.is_outdated.then(|| state.id.clone()));
            states.insert(state.id.clone(), state);
            return;
        };
        let (yields, count) = (is_crawled && source.is_outdated, known.controls.len());
        for control in std::mem::take(&mut state.controls) {
            match control.position_among(&known.controls[..count]) {
                Some(at) if tells_more(&control, &known.controls[at], yields) => {
                    known.controls[at].outcome = control.outcome;
                    stamp(&known.controls[at]);
                }
                None if !yields => {
                    stamp(&control);
                    known.controls.push(control);
                }
                _ => {}
            }
        }
        if source.is_newer || !is_crawled {
            let State { headings, text, forms, collections, status, error, .. } = state;
            let seen = State { headings, text, forms, collections, status, error, ..known.clone() };
            if seen != *known {
                state_stamps.insert(seen.id.clone(), source.stamp);
                *known = seen;
            }
        }
    }

    fn probe(&mut self, Probed { state, before, mut after }: Probed, source: Source) {
        let is_crawled = self.crawled.contains_key(&state);
        let Some(State { controls, .. }) = self.merged.states.get_mut(&state) else { return };
        let old = before.position_among(controls);
        let twin = if after.is_like(&before) { old } else { after.position_among(controls) };
        if is_crawled && source.is_outdated {
            if !twin.is_some_and(|at| tells_more(&after, &controls[at], true)) {
                return;
            }
        } else if let (Some(old), Some(twin)) = (old, twin)
            && old != twin
        {
            controls.remove(old);
        }
        let twin =
            twin.and_then(|at| if Some(at) == old { old } else { after.position_among(controls) });
        // The crawl has seen more lately how to find the control.
        if let Some(at) = twin.filter(|_| is_crawled && !source.is_newer) {
            after = Control { outcome: after.outcome, ..controls[at].clone() };
        }
        self.merged.control_stamps.insert(after.id(), source.stamp);
        match twin.or(old) {
            Some(at) => controls[at] = after,
            None => controls.push(after),
        }
    }

    /// Drops what is unchanged, and the doubtful states that nothing leads to any more: they are
    /// gone from the app, or the crawl has them under another id.
    fn finish(mut self) -> Result<Merged, StoreError> {
        let mut lost = std::mem::take(&mut self.doubtful);
        lost.retain(|id| Some(id) != self.merged.root.as_ref());
        let names = &self.snapshot.names;
        for id in lost.clone() {
            let addresses = self.merged.addresses.iter().filter(|(_, state)| **state == id);
            let addresses = addresses.map(|(address, _)| names.address(address));
            for node in addresses.chain([names.node(Node::State, &id.0)]) {
                if self.snapshot.is_named(v::TARGET, &node)? {
                    lost.remove(&id);
                }
            }
        }
        let Merged { states, addresses, .. } = &mut self.merged;
        let mut kept = Vec::from_iter(states.values().filter(|state| !lost.contains(&state.id)));
        while let Some(state) = kept.pop() {
            let targets = state.controls.iter().filter_map(|it| match &it.outcome.target {
                Some(Target::Address(address)) => addresses.get(address),
                Some(Target::State(id)) => Some(id),
                None => None,
            });
            kept.extend(targets.filter(|id| lost.remove(*id)).filter_map(|id| states.get(id)));
        }
        states.retain(|id, state| !lost.contains(id) && self.crawled.get(id) != Some(state));
        addresses.retain(|_, id| !lost.contains(id));
        Ok(self.merged)
    }
}

/// Whether a recorded control knows where a stored one leads. A record that `yields` to the crawl
/// may speak only of what that had no time for.
fn tells_more(recorded: &Control, stored: &Control, yields: bool) -> bool {
    let untried = matches!(stored.outcome.skipped, Some(Skip::Budget | Skip::Folded));
    recorded.outcome.target.is_some() && stored.outcome.target.is_none() && (untried || !yields)
}
