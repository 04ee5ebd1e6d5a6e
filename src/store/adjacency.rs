//! A graph's edges as numbers, for the routes that are not stored.
//!
//! A finished graph has them as one literal: a line for each state, with its id and its edges. An
//! edge is its control, a digit each for writing and for flaws, and its target. An unsteady one ends
//! with `+` and its penalty.

use std::fmt::Write;

use super::search::{CLICK_COST, Edge, Slot};
use super::topology::{Topology, id_of};
use super::vocab as v;
use super::{Graph, StoreError};
use crate::model::{ControlId, StateId};

/// All edges that a route may take.
#[derive(Default)]
pub struct AdjacencyList {
    /// Sorted.
    pub states: Vec<StateId>,
    /// For each control slot, the number in the control's id.
    pub(super) controls: Vec<u64>,
    /// The edges out of each state, in document order.
    pub edges: Vec<Vec<Edge>>,
}

impl AdjacencyList {
    /// The id of the control in a slot.
    pub fn control(&self, slot: Slot) -> ControlId {
        ControlId(id_of(self.controls[slot as usize]))
    }

    pub(super) fn to_text(&self) -> String {
        let mut text = String::new();
        for (state, edges) in self.states.iter().zip(&self.edges) {
            text.push_str(&v::escape(&state.0));
            for Edge { control, to, writes, flaws, unsteady, .. } in edges {
                let (key, writes) = (self.controls[*control as usize], u8::from(*writes));
                let _ = write!(text, " {key:016x}{writes}{flaws}{to}"); // A String takes anything.
                if *unsteady > 0 {
                    let _ = write!(text, "+{unsteady}");
                }
            }
            text.push('\n');
        }
        text
    }

    fn parse(text: &str) -> Option<Self> {
        let (mut adjacency, count) = (Self::default(), text.lines().count());
        for line in text.lines() {
            let mut words = line.split(' ');
            adjacency.states.push(StateId(v::unescape(words.next()?)));
            let edge = |word: &str| {
                let (word, unsteady) = word.split_once('+').unwrap_or((word, "0"));
                adjacency.controls.push(u64::from_str_radix(word.get(..16)?, 16).ok()?);
                Some(Edge {
                    control: adjacency.controls.len() as Slot - 1,
                    writes: word.get(16..17)? == "1",
                    flaws: word.get(17..18)?.parse().ok()?,
                    to: word.get(18..)?.parse().ok().filter(|&to| (to as usize) < count)?,
                    cost: CLICK_COST,
                    unsteady: unsteady.parse().ok()?,
                })
            };
            let edges = words.map(edge).collect::<Option<_>>()?;
            adjacency.edges.push(edges);
        }
        Some(adjacency)
    }
}

impl Graph {
    /// Reads all edges.
    pub fn adjacency(&self) -> Result<AdjacencyList, StoreError> {
        match self.site_fact(v::DERIVED, v::WIRING)?.as_deref().and_then(AdjacencyList::parse) {
            Some(adjacency) => Ok(adjacency),
            None => Ok(Topology::of_edges(self)?.adjacency()),
        }
    }
}
