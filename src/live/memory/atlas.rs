//! One site's graph as a session needs it: opened once, with what the session has added since.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use crate::model::{Address, Change, Control, SiteKey, State, StateId, Target};
use crate::query::state_at_url;
use crate::store::{Graph, Home, Parts, StoreError};

/// How long a graph stays open.
const OPEN_UNUSED: Duration = Duration::from_secs(20);
const OPEN_AT_MOST: Duration = Duration::from_secs(120);

pub struct GraphCache {
    graph: Option<Graph>,
    pub has_root: bool,
    addresses: HashMap<Address, Option<StateId>>,
    /// With their controls.
    states: HashMap<StateId, Option<State>>,
    opened: Instant,
    pub used: Instant,
}

impl GraphCache {
    pub fn open(home: &Home, site: &SiteKey) -> Result<Self, StoreError> {
        let graph = home.sites()?.contains(site).then(|| home.open_site(site)).transpose()?;
        let has_root = graph.as_ref().is_some_and(|graph| graph.root().is_some());
        let (addresses, states, now) = (HashMap::new(), HashMap::new(), Instant::now());
        Ok(Self { graph, has_root, addresses, states, opened: now, used: now })
    }

    pub fn is_stale(&self) -> bool {
        self.used.elapsed() > OPEN_UNUSED || self.opened.elapsed() > OPEN_AT_MOST
    }

    /// The state that an address shows.
    pub fn at(&mut self, address: &Address) -> Result<Option<StateId>, StoreError> {
        Ok(match (self.addresses.entry(address.clone()), &self.graph) {
            (Entry::Occupied(known), _) => known.get().clone(),
            (Entry::Vacant(new), Some(graph)) => {
                new.insert(state_at_url(graph, address.as_str())?).clone()
            }
            (Entry::Vacant(_), None) => None,
        })
    }

    pub fn state(&mut self, id: &StateId) -> Result<Option<&mut State>, StoreError> {
        let parts = Parts { controls: true, ..Parts::HEAD };
        Ok(match (self.states.entry(id.clone()), &self.graph) {
            (Entry::Occupied(known), _) => known.into_mut().as_mut(),
            (Entry::Vacant(new), Some(graph)) => {
                new.insert(graph.states([id], parts)?.remove(id)).as_mut()
            }
            (Entry::Vacant(_), None) => None,
        })
    }

    /// A live control as a state has it stored.
    pub fn control(
        &mut self,
        state: &StateId,
        live: &Control,
    ) -> Result<Option<Control>, StoreError> {
        let find =
            |state: &mut State| Some(state.controls[live.position_among(&state.controls)?].clone());
        Ok(self.state(state)?.and_then(find))
    }

    /// The state that a stored control is known to lead to.
    pub fn end_of(&mut self, control: &Control) -> Result<Option<StateId>, StoreError> {
        match &control.outcome.target {
            Some(Target::Address(address)) => self.at(address),
            Some(Target::State(id)) => Ok(Some(id.clone())),
            None => Ok(None),
        }
    }

    /// Takes in a change that has been recorded.
    pub fn add(&mut self, change: Change) -> Result<(), StoreError> {
        self.has_root |= change.root.is_some();
        self.addresses
            .extend(change.addresses.into_iter().map(|(address, id)| (address, Some(id))));
        for mut state in change.states {
            match self.state(&state.id)? {
                Some(known) => {
                    state
                        .controls
                        .retain(|control| control.position_among(&known.controls).is_none());
                    known.controls.extend(state.controls);
                }
                None => drop(self.states.insert(state.id.clone(), Some(state))),
            }
        }
        for probed in change.probed {
            let Some(State { controls, .. }) = self.state(&probed.state)? else { continue };
            match probed.before.position_among(controls) {
                Some(at) => controls[at] = probed.after,
                None => controls.push(probed.after),
            }
        }
        Ok(())
    }
}
