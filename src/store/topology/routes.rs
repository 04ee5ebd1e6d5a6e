//! The routes from the root, as the derived graph holds them.

use oxigraph::model::{Literal, Quad};

use super::Topology;
use crate::model::ControlId;
use crate::store::edit::Edit;
use crate::store::encode::{number, quad};
use crate::store::search::{CLICK_COST, Edge, Reached, Slot, search};
use crate::store::vocab as v;
use crate::store::{AdjacencyList, Predecessor};

/// The best routes from the root.
struct Tree {
    /// For each state, the last step of its route and the route's cost.
    arrivals: Vec<Option<(Reached, u32)>>,
    /// For each control, the state with the best route among those that have it.
    nearest: Vec<Option<Slot>>,
}

impl Topology {
    /// The edges out of a state that a route may take, in document order.
    fn edges(&self, state: Slot) -> impl Iterator<Item = Edge> {
        let state = &self.states[state as usize];
        state.controls.iter().enumerate().filter_map(|(position, &control)| {
            let vertex = &self.controls[control as usize];
            let to = self.leads_to(control).filter(|&to| self.states[to as usize].stored)?;
            Some(Edge {
                control,
                to,
                writes: vertex.wrote,
                cost: CLICK_COST,
                flaws: vertex.flaws?,
                unsteady: state.unsteady.get(position).copied().unwrap_or(0),
            })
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

    /// The best routes, with each edge at the cost that `weigh` gives it. They do not depend on the
    /// order in which states were added.
    fn search(&self, weigh: fn(Edge) -> Edge) -> Tree {
        let mut arrivals = vec![None; self.states.len()];
        let mut nearest = vec![None; self.controls.len()];
        let edges = |at| self.edges(at).map(weigh);
        let found = self.root.map(|root| search(self.states.len(), root, edges));
        for (state, (_, cost), reached) in found.into_iter().flatten() {
            arrivals[state as usize] = Some((reached, cost));
            for &control in &self.states[state as usize].controls {
                nearest[control as usize].get_or_insert(state);
            }
        }
        Tree { arrivals, nearest }
    }

    /// Brings the stored routes up to date.
    pub fn write_routes(&mut self, edit: &mut Edit) {
        let shortest = self.search(|edge| edge);
        self.write_steady(&self.search(Edge::steady), &shortest, edit);
        self.write_shortest(shortest, edit);
    }

    /// Writes only where steady routes differ from the shortest.
    fn write_steady(&mut self, steady: &Tree, shortest: &Tree, edit: &mut Edit) {
        for (state, (own, other)) in (0..).zip(steady.arrivals.iter().zip(&shortest.arrivals)) {
            let differing = own.zip(*other).filter(|(own, other)| own != other);
            let new = differing.map(|((reached, cost), (other, _))| {
                let fewest_clicks = other.depth;
                Predecessor { cost, fewest_clicks, ..self.predecessor(reached) }.to_steady_text()
            });
            if new != self.states[state as usize].written_steady {
                let node = self.state_node(state);
                let fact = |text| quad(v::DERIVED, &node, v::STEADY_ARRIVAL, Literal::from(text));
                let written = &mut self.states[state as usize].written_steady;
                edit.remove(std::mem::replace(written, new.clone()).map(fact));
                edit.insert(new.map(fact));
            }
        }
        for (slot, (own, other)) in (0..).zip(steady.nearest.iter().zip(&shortest.nearest)) {
            let new = if own == other { None } else { *own };
            let written = &mut self.controls[slot as usize].written_steady_nearest;
            let old = std::mem::replace(written, new);
            self.replace_nearest(slot, v::STEADY_NEAREST, [old, new], edit);
        }
    }

    fn write_shortest(&mut self, Tree { arrivals, nearest }: Tree, edit: &mut Edit) {
        for (state, new) in (0..).zip(arrivals) {
            let new = new.map(|(reached, _)| reached);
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
            self.replace_nearest(slot, v::NEAREST, [old, new], edit);
        }
    }

    fn replace_nearest(
        &self,
        control: Slot,
        property: v::Name,
        [old, new]: [Option<Slot>; 2],
        edit: &mut Edit,
    ) {
        if old != new {
            let node = self.control_node(control);
            let fact = |state| quad(v::DERIVED, &node, property, self.state_node(state));
            edit.remove(old.map(fact));
            edit.insert(new.map(fact));
        }
    }

    fn predecessor(&self, reached: Reached) -> Predecessor {
        let ids = |(parent, control)| {
            (self.states[parent as usize].id.clone(), ControlId(self.control_id(control)))
        };
        Predecessor::shortest(reached.depth, reached.from.map(ids))
    }

    fn predecessor_facts(&self, state: Slot, predecessor: Reached) -> Vec<Quad> {
        let node = self.state_node(state);
        let packed = self.predecessor(predecessor).to_text();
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
