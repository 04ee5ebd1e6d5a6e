//! One site's graph as the recorder needs it: opened once, with what has been recorded since.

use std::time::{Duration, Instant};

use crate::model::{Address, Change, Control, SiteKey, State, StateId, Subgraph, Target};
use crate::query::state_at_url;
use crate::store::{Graph, Home, Parts, StoreError};

/// How long a graph stays open.
const OPEN_UNUSED: Duration = Duration::from_secs(20);
const OPEN_AT_MOST: Duration = Duration::from_secs(120);

pub struct GraphCache {
    /// The stored graph. `None` if the site had none.
    stored: Option<Graph>,
    /// What has been read of the stored graph, with the recorded changes applied.
    known: Subgraph,
    opened: Instant,
    used: Instant,
}

impl GraphCache {
    pub fn open(home: &Home, site: &SiteKey) -> Result<Self, StoreError> {
        let stored = home.sites()?.contains(site).then(|| home.open_site(site)).transpose()?;
        let root = stored.as_ref().and_then(|graph| graph.root().cloned());
        let now = Instant::now();
        Ok(Self { stored, known: Subgraph { root, ..Subgraph::default() }, opened: now, used: now })
    }

    pub fn has_root(&self) -> bool {
        self.known.root.is_some()
    }

    /// Notes that the graph is still in use.
    pub fn touch(&mut self) {
        self.used = Instant::now();
    }

    pub fn is_stale(&self) -> bool {
        self.used.elapsed() > OPEN_UNUSED || self.opened.elapsed() > OPEN_AT_MOST
    }

    /// The state that an address shows.
    pub fn at(&mut self, address: &Address) -> Result<Option<StateId>, StoreError> {
        if !self.known.addresses.contains_key(address)
            && let Some(graph) = &self.stored
            && let Some(id) = state_at_url(graph, address.as_str())?
        {
            self.known.addresses.insert(address.clone(), id);
        }
        Ok(self.known.addresses.get(address).cloned())
    }

    /// A state with its controls.
    pub fn state(&mut self, id: &StateId) -> Result<Option<&State>, StoreError> {
        if !self.known.states.contains_key(id)
            && let Some(graph) = &self.stored
        {
            self.known.states.extend(graph.states([id], Parts { controls: true, ..Parts::HEAD })?);
        }
        Ok(self.known.states.get(id))
    }

    /// The stored version of a control that a page shows.
    pub fn control(
        &mut self,
        state: &StateId,
        live: &Control,
    ) -> Result<Option<Control>, StoreError> {
        let find =
            |state: &State| Some(state.controls[live.position_among(&state.controls)?].clone());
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

    /// Applies a change that has been recorded.
    pub fn apply(&mut self, change: Change) -> Result<(), StoreError> {
        for id in change.state_ids() {
            self.state(id)?;
        }
        self.known.apply(change);
        Ok(())
    }
}
