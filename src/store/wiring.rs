//! A graph's edges as numbers, for the routes that are not stored.

use super::search::Exit;
use super::topology::Topology;
use super::{Graph, StoreError};
use crate::model::{ControlId, StateId};

/// Every way from one state to another that a route may take.
pub struct Wiring {
    /// Sorted.
    pub states: Vec<StateId>,
    /// The numbers in the controls' ids.
    pub(super) controls: Vec<u64>,
    /// Those of each state, in document order.
    pub exits: Vec<Vec<Exit>>,
}

impl Wiring {
    /// The id of the control that an exit names.
    pub fn control(&self, slot: u32) -> ControlId {
        ControlId(super::topology::id_of(self.controls[slot as usize]))
    }
}

impl Graph {
    /// Reads all edges.
    pub fn wiring(&self) -> Result<Wiring, StoreError> {
        Ok(Topology::of_edges(self)?.wiring())
    }
}
