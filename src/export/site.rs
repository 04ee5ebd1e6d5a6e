//! An index of all states, which an export keeps while it reads them one by one.

use std::collections::HashMap;

use crate::model::{Address, Control, Skip, State, StateId, Target};
use crate::query::Routes;
use crate::store::{Graph, Parts, StoreError};

/// How many routes are read at once.
const BATCH: usize = 1024;

/// The outline of a graph, with its states nearest first.
pub struct SiteIndex<'g> {
    graph: &'g Graph,
    ids: Vec<StateId>,
    /// The states, with their forms but without their controls and content.
    pub states: Vec<State>,
    pub positions: HashMap<StateId, usize>,
    pub addresses: HashMap<Address, StateId>,
    /// For each state that has a route: its length, and the state and control of its last click.
    predecessors: HashMap<StateId, (usize, Option<(StateId, Control)>)>,
}

impl<'g> SiteIndex<'g> {
    pub fn read(graph: &'g Graph) -> Result<Self, StoreError> {
        let (mut ids, routes) = (graph.state_ids()?, Routes::from(graph, None)?);
        let mut predecessors = HashMap::new();
        for ids in ids.chunks(BATCH) {
            let found = routes.predecessors(ids)?;
            let controls =
                graph.controls(found.values().flat_map(|it| &it.from).map(|it| &it.1))?;
            predecessors.extend(found.into_iter().map(|(id, predecessor)| {
                let last = |(state, id)| Some((state, controls.get(&id)?.control.clone()));
                (id, (predecessor.depth, predecessor.from.and_then(last)))
            }));
        }
        ids.sort_by_key(|id| predecessors.get(id).map_or(usize::MAX, |predecessor| predecessor.0));
        let states: Vec<_> = graph.each_state(&ids, Parts::FORMS).collect::<Result<_, _>>()?;
        let positions =
            states.iter().enumerate().map(|(at, state)| (state.id.clone(), at)).collect();
        let addresses = graph.root_and_addresses()?.addresses.into_iter().collect();
        Ok(Self { graph, ids, states, positions, addresses, predecessors })
    }

    /// The states again, with more of their parts.
    pub fn each_state(&self, parts: Parts) -> impl Iterator<Item = Result<State, StoreError>> {
        self.graph.each_state(&self.ids, parts)
    }

    /// The length of a state's route.
    pub fn depth(&self, state: &StateId) -> Option<usize> {
        self.predecessors.get(state).map(|predecessor| predecessor.0)
    }

    /// The last click of a state's route, and the state that it is made on.
    pub fn last_click(&self, state: &StateId) -> Option<&(StateId, Control)> {
        self.predecessors.get(state)?.1.as_ref()
    }

    /// The clicks of a state's route.
    pub fn route(&self, state: &StateId) -> Vec<&Control> {
        let back = std::iter::successors(self.last_click(state), |(from, _)| self.last_click(from));
        let mut clicks: Vec<_> = back.take(self.states.len()).map(|(_, control)| control).collect();
        clicks.reverse();
        clicks
    }

    /// The state that a control leads to, if a route may pass through it.
    pub fn opens(&self, control: &Control) -> Option<&State> {
        let id = match control.outcome.target.as_ref()? {
            Target::State(id) => id,
            Target::Address(address) => self.addresses.get(address)?,
        };
        let passable = control.outcome.skipped.is_none_or(Skip::is_passable);
        passable.then_some(&self.states[*self.positions.get(id)?])
    }
}
