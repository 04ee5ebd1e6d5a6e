//! The best routes that pass some waypoints in order and avoid others.
//!
//! The search runs over one copy of the states for each number of waypoints passed so far.

use super::waypoints::{Waypoint, Waypoints};
use crate::model::{Control, ControlId, StateId};
use crate::store::{AdjacencyList, Edge, Predecessor, Reached, Slot, search};

/// The last click of a route.
#[derive(Clone, Copy)]
pub struct LastClick<'a> {
    pub host: &'a StateId,
    /// None if the route ends at `host`.
    pub control: Option<&'a Control>,
    pub opens: Option<&'a StateId>,
}

/// The result of a search from one state.
pub struct ConstrainedRoutes {
    graph: AdjacencyList,
    waypoints: Waypoints,
    /// For each copy of a state, the writes and cost of its best route, and the last step.
    reached: Vec<Option<((u32, u32), Reached)>>,
}

impl ConstrainedRoutes {
    pub fn search(graph: AdjacencyList, start: &StateId, waypoints: Waypoints) -> Self {
        let count = graph.states.len();
        let mut reached = vec![None; count * (waypoints.via.len() + 1)];
        let copy = |passed: usize, state: usize| (passed * count + state) as Slot;
        let edges = |node: Slot| {
            let (passed, state) = (node as usize / count, node as usize % count);
            let allowed = graph.edges[state].iter().filter_map(|edge| {
                let (control, to) = (graph.control(edge.control), edge.to as usize);
                let passed = waypoints.advance(passed, |waypoint| {
                    waypoint.controls.contains(&control)
                        || waypoint.states.contains(&graph.states[to])
                })?;
                Some(Edge { to: copy(passed, to), ..edge.steady() })
            });
            allowed.collect::<Vec<_>>()
        };
        let passed = waypoints.advance(0, |waypoint| waypoint.states.contains(start));
        if let (Some(passed), Ok(start)) = (passed, graph.states.binary_search(start)) {
            for (node, rank, step) in search(reached.len(), copy(passed, start), edges) {
                reached[node as usize] = Some((rank, step));
            }
        }
        Self { graph, waypoints, reached }
    }

    /// The states that a route reaches with every waypoint passed, each with the rank and the last
    /// step of that route.
    pub fn arrivals(&self) -> impl Iterator<Item = (&StateId, (u32, u32), Predecessor)> {
        let last = &self.reached[self.reached.len() - self.graph.states.len()..];
        self.graph.states.iter().zip(last).filter_map(|(state, reached)| {
            let (rank, Reached { depth, from }) = (*reached)?;
            let from = from.map(|from| self.ids(from));
            Some((state, rank, Predecessor { depth, from, cost: rank.1, fewest_clicks: depth }))
        })
    }

    /// The cost of the best route to a click's state, if the click then completes an allowed route.
    pub fn cost_before(&self, click: LastClick<'_>) -> Option<u32> {
        self.best_before(click).map(|((_, cost), _)| cost)
    }

    /// The clicks of that route.
    pub fn route_before(&self, click: LastClick<'_>) -> Option<Vec<(StateId, ControlId)>> {
        let (_, Reached { from, .. }) = self.best_before(click)?;
        let back = std::iter::successors(from, |(node, _)| self.reached[*node as usize]?.1.from);
        let mut route: Vec<_> = back.map(|from| self.ids(from)).collect();
        route.reverse();
        Some(route)
    }

    fn best_before(&self, click: LastClick<'_>) -> Option<((u32, u32), Reached)> {
        let (states, all) = (&self.graph.states, self.waypoints.via.len());
        let host = states.binary_search(click.host).ok()?;
        let id = click.control.map(Control::id);
        let href = click.control.and_then(|control| control.href.as_deref());
        let is_hit = |waypoint: &Waypoint| {
            id.as_ref().is_some_and(|id| waypoint.controls.contains(id))
                || match click.opens {
                    Some(state) => waypoint.states.contains(state),
                    None => href.is_some_and(|href| waypoint.has_url(href)),
                }
        };
        let completes = |passed: &usize| self.waypoints.advance(*passed, is_hit) == Some(all);
        let copies = (0..=all).filter(completes).map(|passed| passed * states.len() + host);
        copies.filter_map(|node| self.reached[node]).min_by_key(|(rank, _)| *rank)
    }

    fn ids(&self, (node, control): (Slot, Slot)) -> (StateId, ControlId) {
        let states = &self.graph.states;
        (states[node as usize % states.len()].clone(), self.graph.control(control))
    }
}
