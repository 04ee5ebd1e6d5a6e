//! A graph's edges as numbers, for the routes that are not stored.
//!
//! A finished graph has them as one literal: a line for each state, with its id and its exits.

use std::fmt::Write;

use super::search::{CLICK_COST, Exit, Slot};
use super::topology::{Topology, id_of};
use super::vocab as v;
use super::{Graph, StoreError};
use crate::model::{ControlId, StateId};

/// Every way from one state to another that a route may take.
#[derive(Default)]
pub struct AdjacencyList {
    /// Sorted.
    pub states: Vec<StateId>,
    /// The numbers in the controls' ids.
    pub(super) controls: Vec<u64>,
    /// Those of each state, in document order.
    pub exits: Vec<Vec<Exit>>,
}

impl AdjacencyList {
    /// The id of the control that an exit names.
    pub fn control(&self, slot: Slot) -> ControlId {
        ControlId(id_of(self.controls[slot as usize]))
    }

    pub(super) fn to_text(&self) -> String {
        let mut text = String::new();
        for (state, exits) in self.states.iter().zip(&self.exits) {
            text.push_str(&v::escape(&state.0));
            for Exit { control, to, writes, doubt, .. } in exits {
                let (key, writes) = (self.controls[*control as usize], u8::from(*writes));
                let _ = write!(text, " {key:016x}{writes}{doubt}{to}"); // A String takes anything.
            }
            text.push('\n');
        }
        text
    }

    fn parse(text: &str) -> Option<Self> {
        let (mut wiring, count) = (Self::default(), text.lines().count());
        for line in text.lines() {
            let mut words = line.split(' ');
            wiring.states.push(StateId(v::unescape(words.next()?)));
            let exit = |word: &str| {
                wiring.controls.push(u64::from_str_radix(word.get(..16)?, 16).ok()?);
                Some(Exit {
                    control: wiring.controls.len() as Slot - 1,
                    writes: word.get(16..17)? == "1",
                    doubt: word.get(17..18)?.parse().ok()?,
                    to: word.get(18..)?.parse().ok().filter(|&to| (to as usize) < count)?,
                    cost: CLICK_COST,
                })
            };
            let exits = words.map(exit).collect::<Option<_>>()?;
            wiring.exits.push(exits);
        }
        Some(wiring)
    }
}

impl Graph {
    /// Reads all edges.
    pub fn wiring(&self) -> Result<AdjacencyList, StoreError> {
        match self.site_fact(v::DERIVED, v::WIRING)?.as_deref().and_then(AdjacencyList::parse) {
            Some(wiring) => Ok(wiring),
            None => Ok(Topology::of_edges(self)?.wiring()),
        }
    }
}
