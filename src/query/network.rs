//! All of a graph's edges, for the routes that are not stored.

use std::collections::{HashMap, HashSet};

use petgraph::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};

use super::constrained::ConstrainedRoutes;
use super::penalties::EdgePenalties;
use super::routes::Predecessor;
use super::waypoints::Waypoints;
use crate::model::StateId;
use crate::store::{AdjacencyList, CLICK_COST, Edge, Graph, Slot, StoreError, search};

/// The most steps that the search for several paths takes, as their number can explode.
const SEARCH_STEPS: usize = 5_000_000;

/// For each state, the number of writes and the cost of its route, and the route's last step.
pub type Searched = HashMap<StateId, ((u32, u32), Predecessor)>;

/// States, and the controls that lead from one to another.
pub struct Network(AdjacencyList);

impl Network {
    pub fn load(graph: &Graph) -> Result<Self, StoreError> {
        graph.adjacency().map(Self)
    }

    fn slot(&self, state: &StateId) -> Option<usize> {
        self.0.states.binary_search(state).ok()
    }

    /// Each pair of states that a click joins, once, in document order.
    fn pairs(&self) -> impl Iterator<Item = (Slot, Slot)> {
        (0..).zip(&self.0.edges).flat_map(|(from, edges)| {
            let mut joined = HashSet::from([from]);
            edges.iter().filter(move |edge| joined.insert(edge.to)).map(move |edge| (from, edge.to))
        })
    }

    /// Drops the edges into states that at least this many others lead to.
    pub fn drop_hubs(&mut self, incoming: usize) {
        let mut counts = vec![0; self.0.states.len()];
        self.pairs().for_each(|(_, to)| counts[to as usize] += 1);
        for edges in &mut self.0.edges {
            edges.retain(|edge| counts[edge.to as usize] < incoming);
        }
    }

    /// Adds penalties to the costs of edges, and drops the edges that are closed.
    pub fn apply_penalties(&mut self, penalties: &EdgePenalties) {
        for ((state, control), penalty) in penalties.iter() {
            let Some(slot) = self.slot(state) else { continue };
            let mut edges = std::mem::take(&mut self.0.edges[slot]);
            edges.retain_mut(|edge| {
                if self.0.control(edge.control) != *control {
                    return true;
                }
                let Some(clicks) = penalty else { return false };
                edge.cost += (clicks * f64::from(CLICK_COST)).ceil() as u32;
                true
            });
            self.0.edges[slot] = edges;
        }
    }

    /// The last step of the shortest route from `start` to each state that it reaches.
    pub fn predecessors(&self, start: &StateId) -> Searched {
        self.search(start, |edge| edge)
    }

    /// The same for steady routes.
    pub fn steady_predecessors(&self, start: &StateId) -> Searched {
        let mut steady = self.search(start, Edge::steady);
        for (state, (_, shortest)) in self.predecessors(start) {
            steady.entry(state).and_modify(|(_, own)| own.fewest_clicks = shortest.depth);
        }
        steady
    }

    /// The steady routes from `start` that pass and avoid some waypoints.
    pub fn constrained(self, start: &StateId, waypoints: Waypoints) -> ConstrainedRoutes {
        ConstrainedRoutes::search(self.0, start, waypoints)
    }

    fn search(&self, start: &StateId, weigh: fn(Edge) -> Edge) -> Searched {
        let AdjacencyList { states, edges, .. } = &self.0;
        let state = |slot: Slot| states[slot as usize].clone();
        let edges = |slot: Slot| edges[slot as usize].iter().copied().map(weigh);
        let found = self.slot(start).map(|start| search(states.len(), start as Slot, edges));
        let predecessors = found.into_iter().flatten().map(|(slot, rank, reached)| {
            let from = reached.from.map(|(before, by)| (state(before), self.0.control(by)));
            let depth = reached.depth;
            (state(slot), (rank, Predecessor { depth, from, cost: rank.1, fewest_clicks: depth }))
        });
        predecessors.collect()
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
        sources.map(|source| Edge { to: source.index() as Slot, cost: 1, ..Edge::default() })
    };
    let found = search(graph.node_count(), target.index() as Slot, backwards);
    found.into_iter().map(|(state, _, reached)| (state.into(), reached.depth)).collect()
}
