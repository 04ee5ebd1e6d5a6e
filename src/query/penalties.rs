//! Extra costs for the edges that routes should avoid.

use std::collections::HashMap;
use std::time::SystemTime;

use crate::model::{Control, ControlId, StateId};
use crate::store::{Graph, Parts, StoreError};

/// A control on a state.
type Edge = (StateId, ControlId);

/// The extra cost of each penalised edge, in clicks. `None` closes the edge.
pub struct EdgePenalties(HashMap<Edge, Option<f64>>);

impl EdgePenalties {
    /// Penalises the controls that failed recently, and closes those in `avoid`.
    pub fn of(graph: &Graph, avoid: &[(StateId, Control)]) -> Result<Self, StoreError> {
        let now = SystemTime::now();
        let failing = graph.tracked(|record| record.detour(now) > 0.0)?.into_iter();
        let mut penalties: HashMap<_, _> = failing
            .map(|(state, control, record)| ((state, control.id()), Some(record.detour(now))))
            .collect();
        let states = graph.states(avoid.iter().map(|(state, _)| state), Parts::CONTROLS)?;
        for (state, control) in avoid {
            let stored = states.get(state).map_or(&[][..], |state| &state.controls);
            if let Some(at) = control.position_among(stored) {
                penalties.insert((state.clone(), stored[at].id()), None);
            }
        }
        Ok(Self(penalties))
    }

    pub fn has(&self, edge: &Edge) -> bool {
        self.0.contains_key(edge)
    }

    pub fn controls(&self) -> impl Iterator<Item = &ControlId> {
        self.0.keys().map(|(_, control)| control)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Edge, &Option<f64>)> {
        self.0.iter()
    }
}
