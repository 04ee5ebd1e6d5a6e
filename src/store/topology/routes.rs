//! The routes from the root, as the derived graph holds them.

use oxigraph::model::{Literal, Quad};

use super::Topology;
use crate::model::ControlId;
use crate::store::edit::Edit;
use crate::store::encode::{number, quad};
use crate::store::search::{CLICK_COST, Edge, Reached, Slot, search};
use crate::store::vocab as v;
use crate::store::{AdjacencyList, Predecessor};

impl Topology {
    /// The edges out of a state that a route may take, in document order.
    fn edges(&self, state: Slot) -> impl Iterator<Item = Edge> {
        self.states[state as usize].controls.iter().filter_map(|&control| {
            let vertex = &self.controls[control as usize];
            let to = self.leads_to(control).filter(|&to| self.states[to as usize].stored)?;
            Some(Edge { control, to, writes: vertex.wrote, cost: CLICK_COST, flaws: vertex.flaws? })
        })
    }

    /// All edges that a route may take, with the states numbered in the order of their ids.
    pub fn adjacency(&self) -> AdjacencyList {
        let mut stored: Vec<_> =
            (0..).zip(&self.states).filter(|(_, state)| state.stored).collect();
        stored.sort_by_key(|(_, state)| &state.id);
        let mut numbers = vec![0; self.states.len()];
        (0..).zip(&stored).for_each(|(number, (slot, _))| numbers[*slot as usize] = number);
        let renumber = |edge: Edge| Edge { to: numbers[edge.to as usize], ..edge };
        AdjacencyList {
            states: stored.iter().map(|(_, state)| state.id.clone()).collect(),
            controls: self.controls.iter().map(|control| control.key).collect(),
            edges: stored
                .iter()
                .map(|(slot, _)| self.edges(*slot).map(renumber).collect())
                .collect(),
        }
    }

    /// The last step to each state, and the nearest state that has each control. Neither depends on
    /// the order in which states were added.
    fn search(&self) -> (Vec<Option<Reached>>, Vec<Option<Slot>>) {
        let mut predecessors = vec![None; self.states.len()];
        let mut nearest = vec![None; self.controls.len()];
        let found = self.root.map(|root| search(self.states.len(), root, |at| self.edges(at)));
        for (state, _, reached) in found.into_iter().flatten() {
            predecessors[state as usize] = Some(reached);
            for &control in &self.states[state as usize].controls {
                nearest[control as usize].get_or_insert(state);
            }
        }
        (predecessors, nearest)
    }

    /// Brings the stored routes up to date.
    pub fn write_routes(&mut self, edit: &mut Edit) {
        let (predecessors, nearest) = self.search();
        for (state, new) in (0..).zip(predecessors) {
            let old = std::mem::replace(&mut self.states[state as usize].written, new);
            if old != new {
                edit.remove(old.into_iter().flat_map(|old| self.predecessor_facts(state, old)));
                edit.insert(new.into_iter().flat_map(|new| self.predecessor_facts(state, new)));
            }
        }
        for (slot, new) in (0..).zip(nearest) {
            let control = &mut self.controls[slot as usize];
            // A control on only one state needs no such quad: one look-up finds that state.
            let new = if control.uses > 1 { new } else { None };
            let old = std::mem::replace(&mut control.written_nearest, new);
            if old != new {
                let node = self.control_node(slot);
                let fact = |state| quad(v::DERIVED, &node, v::NEAREST, self.state_node(state));
                edit.remove(old.map(fact));
                edit.insert(new.map(fact));
            }
        }
    }

    fn predecessor_facts(&self, state: Slot, predecessor: Reached) -> Vec<Quad> {
        let node = self.state_node(state);
        let ids = |(parent, control)| {
            (self.states[parent as usize].id.clone(), ControlId(self.control_id(control)))
        };
        let packed =
            Predecessor { depth: predecessor.depth, from: predecessor.from.map(ids) }.to_text();
        let mut facts = vec![
            quad(v::DERIVED, &node, v::DEPTH, number(predecessor.depth)),
            quad(v::DERIVED, &node, v::ARRIVAL, Literal::from(packed)),
        ];
        if let Some((parent, control)) = predecessor.from {
            facts.push(quad(v::DERIVED, &node, v::PARENT, self.state_node(parent)));
            facts.push(quad(v::DERIVED, &node, v::VIA, self.control_node(control)));
        }
        facts
    }
}
