//! A whole graph in memory, with its routes.

use std::collections::HashMap;

use crate::model::{Address, Control, Skip, State, StateId, Step, Target};
use crate::query::Routes;
use crate::store::{Graph, StoreError};

/// A whole graph, with its states nearest first.
pub struct Site {
    pub states: Vec<State>,
    pub positions: HashMap<StateId, usize>,
    pub addresses: HashMap<Address, StateId>,
    pub routes: HashMap<StateId, Vec<Step>>,
}

impl Site {
    pub fn read(graph: &Graph) -> Result<Self, StoreError> {
        let contents = graph.contents()?;
        let mut states = contents.states;
        let routes = Routes::from(graph, None)?.to(states.iter().map(|state| &state.id))?;
        states.sort_by_key(|state| routes.get(&state.id).map_or(usize::MAX, Vec::len));
        let positions =
            states.iter().enumerate().map(|(at, state)| (state.id.clone(), at)).collect();
        Ok(Self { states, positions, addresses: contents.addresses.into_iter().collect(), routes })
    }

    /// The state that a control leads to, if a route may pass through it.
    pub fn opens(&self, control: &Control) -> Option<&State> {
        let id = match control.outcome.target.as_ref()? {
            Target::State(id) => id,
            Target::Address(address) => self.addresses.get(address)?,
        };
        let passable = control.outcome.skipped.is_none_or(Skip::is_passable);
        self.positions.get(id).filter(|_| passable).map(|&at| &self.states[at])
    }

    pub fn controls(&self) -> impl Iterator<Item = (&State, &Control)> {
        self.states
            .iter()
            .flat_map(|state| state.controls.iter().map(move |control| (state, control)))
    }
}
