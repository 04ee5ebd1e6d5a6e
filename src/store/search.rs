//! Dijkstra's search for the best routes, over states and controls that are given as numbers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

/// A position in a table of states or of controls.
pub type Slot = u32;

/// The cost of one click. It is large enough for a penalty to be a fraction of a click.
pub const CLICK_COST: u32 = 100;

/// What each point of an unsteady link's penalty adds to the cost of a steady route.
pub const UNSTEADY_COST: u32 = 30;

/// A control that leads from one state to another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    pub control: Slot,
    pub to: Slot,
    /// Whether it changes the site. A route with fewer such edges always wins.
    pub writes: bool,
    pub cost: u32,
    /// How unreliable the control is. Between routes of equal cost, the one whose last edge has
    /// fewer flaws wins.
    pub flaws: u8,
    /// Its penalty as an unsteady link, such as one in a feed.
    pub unsteady: u8,
}

impl Edge {
    /// The edge with the cost that it has in a steady route.
    pub fn steady(self) -> Self {
        Self { cost: self.cost + UNSTEADY_COST * u32::from(self.unsteady), ..self }
    }
}

/// The last step of the best route to a state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reached {
    /// The length of the route.
    pub depth: usize,
    /// The state before, and the control on it. The start has none.
    pub from: Option<(Slot, Slot)>,
}

/// The states that `start` leads to, best first, each with the writes and the cost of its route.
/// Where all edges cost the same, this is a breadth-first search in their order.
pub fn search<E: IntoIterator<Item = Edge>>(
    states: usize,
    start: Slot,
    mut edges: impl FnMut(Slot) -> E,
) -> Vec<(Slot, (u32, u32), Reached)> {
    let mut best = vec![None; states];
    best[start as usize] = Some(((0_u32, 0_u32), 0, Reached { depth: 0, from: None }));
    let mut queue = BinaryHeap::from([Reverse(((0, 0), 0_usize, start))]);
    let (mut found, mut queued) = (Vec::new(), 0);
    while let Some(Reverse((cost, _, state))) = queue.pop() {
        let Some((_, _, reached)) = best[state as usize].filter(|known| known.0 == cost) else {
            continue;
        };
        found.push((state, cost, reached));
        for edge in edges(state) {
            let cost = (cost.0 + u32::from(edge.writes), cost.1.saturating_add(edge.cost));
            let known = &mut best[edge.to as usize];
            if known.is_some_and(|known| (known.0, known.1) <= (cost, edge.flaws)) {
                continue;
            }
            if known.is_none_or(|known| known.0 != cost) {
                queued += 1;
                queue.push(Reverse((cost, queued, edge.to)));
            }
            let from = Some((state, edge.control));
            *known = Some((cost, edge.flaws, Reached { depth: reached.depth + 1, from }));
        }
    }
    found
}
