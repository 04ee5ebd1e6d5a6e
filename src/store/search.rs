//! The one search for best routes, over states and controls that are given as numbers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A position in a table of states or of controls.
pub type Slot = u32;

/// What a click costs, so that parts of one can be added.
pub const CLICK_COST: u32 = 100;

/// A way out of a state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exit {
    pub control: Slot,
    pub to: Slot,
    /// Whether it changes the site. Any way with fewer such clicks is better.
    pub writes: bool,
    pub cost: u32,
    /// Among routes of one cost the lowest wins.
    pub doubt: u8,
}

/// How the best route ends at a state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reached {
    /// Its clicks.
    pub depth: usize,
    /// The state before, and the control on it. The start has none.
    pub from: Option<(Slot, Slot)>,
}

/// The states that `start` leads to, best first, each with the writes and the cost of its route.
/// Where all exits cost the same, this is a breadth-first search in their order.
pub fn search<E: IntoIterator<Item = Exit>>(
    states: usize,
    start: Slot,
    mut exits: impl FnMut(Slot) -> E,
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
        for exit in exits(state) {
            let cost = (cost.0 + u32::from(exit.writes), cost.1.saturating_add(exit.cost));
            let known = &mut best[exit.to as usize];
            if known.is_some_and(|known| (known.0, known.1) <= (cost, exit.doubt)) {
                continue;
            }
            if known.is_none_or(|known| known.0 != cost) {
                queued += 1;
                queue.push(Reverse((cost, queued, exit.to)));
            }
            let from = Some((state, exit.control));
            *known = Some((cost, exit.doubt, Reached { depth: reached.depth + 1, from }));
        }
    }
    found
}
