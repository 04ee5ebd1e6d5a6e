//! All of a graph's edges in petgraph, for routes that do not begin at the root.

use std::collections::{HashMap, HashSet, VecDeque};

use petgraph::Direction::Incoming;
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeRef, Reversed};

use super::routes::{Arrival, controls_of};
use crate::model::{ControlId, Skip, StateId};
use crate::store::{Graph, StoreError, query_file};

/// The most steps that the search for several paths takes, as their number can explode.
const SEARCH_STEPS: usize = 5_000_000;

/// States, joined by the first control that leads from one to the other.
pub struct Network {
    graph: DiGraph<StateId, ControlId>,
    nodes: HashMap<StateId, NodeIndex>,
}

impl Network {
    pub fn load(source: &Graph) -> Result<Self, StoreError> {
        let ids = source.state_ids()?;
        let mut graph = DiGraph::new();
        let nodes: HashMap<_, _> =
            ids.iter().map(|id| (id.clone(), graph.add_node(id.clone()))).collect();
        let mut targets = HashMap::new();
        for row in source.select(query_file!("edges"), &[])? {
            let skipped =
                row.get("skipped").and_then(|why| serde_json::from_value(why.into()).ok());
            let target = nodes.get(&StateId(row.text("state")));
            if let Some(&target) = target.filter(|_| skipped.is_none_or(Skip::is_passable)) {
                targets.insert(ControlId(row.text("control")), target);
            }
        }
        for (state, controls) in controls_of(source, &ids)? {
            let Some(&from) = nodes.get(&state) else { continue };
            let mut joined = HashSet::from([from]);
            for control in controls {
                if let Some(&to) = targets.get(&control).filter(|&&to| joined.insert(to)) {
                    graph.add_edge(from, to, control);
                }
            }
        }
        Ok(Self { graph, nodes })
    }

    /// Drops the edges into states that at least this many others lead to.
    pub fn drop_hubs(&mut self, incoming: usize) {
        let is_hub = |node| self.graph.neighbors_directed(node, Incoming).count() >= incoming;
        let hubs: Vec<bool> = self.graph.node_indices().map(is_hub).collect();
        let kept = |edge, control: &ControlId| {
            let (_, to) = self.graph.edge_endpoints(edge)?;
            (!hubs[to.index()]).then(|| control.clone())
        };
        self.graph = self.graph.filter_map(|_, state| Some(state.clone()), kept);
    }

    /// How the shortest route from `start` ends at each state that it reaches.
    pub fn arrivals(&self, start: &StateId) -> HashMap<StateId, Arrival> {
        let mut arrivals = HashMap::from([(start.clone(), Arrival { depth: 0, from: None })]);
        let mut queue = VecDeque::from_iter(self.nodes.get(start).map(|&node| (node, 1)));
        while let Some((node, depth)) = queue.pop_front() {
            // petgraph lists the newest edge first, and ties go to document order.
            for edge in Vec::from_iter(self.graph.edges(node)).into_iter().rev() {
                let state = &self.graph[edge.target()];
                if !arrivals.contains_key(state) {
                    let from = Some((self.graph[node].clone(), edge.weight().clone()));
                    arrivals.insert(state.clone(), Arrival { depth, from });
                    queue.push_back((edge.target(), depth + 1));
                }
            }
        }
        arrivals
    }

    /// Paths that pass no state twice, shortest first.
    pub fn paths(
        &self,
        from: &StateId,
        to: &StateId,
        max_len: usize,
        max_paths: usize,
    ) -> Vec<Vec<StateId>> {
        let (Some(&from), Some(&to)) = (self.nodes.get(from), self.nodes.get(to)) else {
            return Vec::new();
        };
        let remaining = dijkstra(Reversed(&self.graph), to, None, |_| 1_usize);
        let (mut found, mut steps) = (Vec::new(), 0);
        for length in 0..=max_len.min(self.graph.node_count()) {
            let mut path = Vec::new();
            let mut stack = vec![(from, 0)];
            while let Some((node, clicks)) = stack.pop() {
                steps += 1;
                if found.len() >= max_paths || steps > SEARCH_STEPS {
                    return found;
                }
                path.truncate(clicks);
                if path.contains(&node)
                    || remaining.get(&node).is_none_or(|left| clicks + left > length)
                {
                    continue;
                }
                path.push(node);
                if node != to {
                    let next = Vec::from_iter(self.graph.neighbors(node));
                    stack.extend(next.into_iter().rev().map(|next| (next, clicks + 1)));
                } else if clicks == length {
                    found.push(path.iter().map(|&node| self.graph[node].clone()).collect());
                }
            }
        }
        found
    }
}
