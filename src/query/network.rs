//! All of a graph's edges, for the routes that are not stored.

use std::collections::{HashMap, HashSet};

use petgraph::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};

use super::routes::Arrival;
use super::tolls::EdgePenalties;
use crate::model::StateId;
use crate::store::{AdjacencyList, CLICK_COST, Exit, Graph, Slot, StoreError, search};

/// The most steps that the search for several paths takes, as their number can explode.
const SEARCH_STEPS: usize = 5_000_000;

/// How routes end at states, each with the writes and the cost of its route.
pub type Searched = HashMap<StateId, ((u32, u32), Arrival)>;

/// States, and the controls that lead from one to another.
pub struct Network(AdjacencyList);

impl Network {
    pub fn load(graph: &Graph) -> Result<Self, StoreError> {
        graph.wiring().map(Self)
    }

    fn slot(&self, state: &StateId) -> Option<usize> {
        self.0.states.binary_search(state).ok()
    }

    /// Each pair of states that a click joins, once, in document order.
    fn pairs(&self) -> impl Iterator<Item = (Slot, Slot)> {
        (0..).zip(&self.0.exits).flat_map(|(from, exits)| {
            let mut joined = HashSet::from([from]);
            exits.iter().filter(move |exit| joined.insert(exit.to)).map(move |exit| (from, exit.to))
        })
    }

    /// Drops the edges into states that at least this many others lead to.
    pub fn drop_hubs(&mut self, incoming: usize) {
        let mut counts = vec![0; self.0.states.len()];
        self.pairs().for_each(|(_, to)| counts[to as usize] += 1);
        for exits in &mut self.0.exits {
            exits.retain(|exit| counts[exit.to as usize] < incoming);
        }
    }

    /// Makes some edges dearer, and drops those that are closed.
    pub fn charge(&mut self, tolls: &EdgePenalties) {
        for ((state, control), toll) in tolls.iter() {
            let Some(slot) = self.slot(state) else { continue };
            let charged = |exit: &Exit| match self.0.control(exit.control) == *control {
                true => toll.map(|clicks| {
                    let cost = exit.cost + (clicks * f64::from(CLICK_COST)).ceil() as u32;
                    Exit { cost, ..*exit }
                }),
                false => Some(*exit),
            };
            self.0.exits[slot] = self.0.exits[slot].iter().filter_map(charged).collect();
        }
    }

    /// How the best route from `start` ends at each state that it reaches.
    pub fn arrivals(&self, start: &StateId) -> Searched {
        let AdjacencyList { states, exits, .. } = &self.0;
        let state = |slot: Slot| states[slot as usize].clone();
        let exits = |slot: Slot| exits[slot as usize].iter().copied();
        let found = self.slot(start).map(|start| search(states.len(), start as Slot, exits));
        let arrivals = found.into_iter().flatten().map(|(slot, rank, reached)| {
            let from = reached.from.map(|(before, by)| (state(before), self.0.control(by)));
            (state(slot), (rank, Arrival { depth: reached.depth, from }))
        });
        arrivals.collect()
    }

    /// Paths that pass no state twice, shortest first.
    /// Also says whether the search gave up.
    pub fn paths(
        &self,
        from: &StateId,
        to: &StateId,
        max_len: usize,
        max_paths: usize,
    ) -> (Vec<Vec<StateId>>, bool) {
        let node = |state| self.slot(state).map(NodeIndex::new);
        let (Some(from), Some(to)) = (node(from), node(to)) else { return (Vec::new(), false) };
        let mut graph = DiGraph::<(), ()>::new();
        for _ in &self.0.states {
            graph.add_node(());
        }
        graph.extend_with_edges(self.pairs());
        let remaining = clicks_to(&graph, to);
        let (mut found, mut steps) = (Vec::new(), 0);
        for length in 0..=max_len.min(graph.node_count()) {
            let mut path = Vec::new();
            let mut stack = vec![(from, 0)];
            while let Some((node, clicks)) = stack.pop() {
                steps += 1;
                if found.len() >= max_paths || steps > SEARCH_STEPS {
                    return (found, steps > SEARCH_STEPS);
                }
                path.truncate(clicks);
                if path.contains(&node)
                    || remaining.get(&node).is_none_or(|left| clicks + left > length)
                {
                    continue;
                }
                path.push(node);
                if node != to {
                    let next = Vec::from_iter(graph.neighbors(node));
                    stack.extend(next.into_iter().rev().map(|next| (next, clicks + 1)));
                } else if clicks == length {
                    found.push(
                        path.iter().map(|&node| self.0.states[node.index()].clone()).collect(),
                    );
                }
            }
        }
        (found, false)
    }
}

/// The fewest clicks to `target` from each state that leads to it.
fn clicks_to(graph: &DiGraph<(), ()>, target: NodeIndex) -> HashMap<NodeIndex, usize> {
    let backwards = |state: Slot| {
        let sources = graph.neighbors_directed(state.into(), Incoming);
        sources.map(|source| Exit { to: source.index() as Slot, cost: 1, ..Exit::default() })
    };
    let found = search(graph.node_count(), target.index() as Slot, backwards);
    found.into_iter().map(|(state, _, reached)| (state.into(), reached.depth)).collect()
}
