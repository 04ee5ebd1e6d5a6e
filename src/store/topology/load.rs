//! Loading the topology of a stored graph, one property at a time and without its text.

use oxigraph::model::{Literal, NamedNode};

use super::{ControlVertex, TargetVertex, Topology, key_of, target_key};
use crate::model::{Skip, StateId};
use crate::store::search::{Reached, Slot};
use crate::store::sparql::term_text;
use crate::store::vocab::{self as v, Name};
use crate::store::{Graph, Predecessor, StoreError, query_file, unsteady};

impl Topology {
    /// Loads only the states and the edges between them.
    pub fn of_edges(graph: &Graph) -> Result<Self, StoreError> {
        let mut this = Self::new(graph.names.clone());
        for id in graph.state_ids()? {
            this.add_state(&id, false);
        }
        graph.scan(v::CONTROL_ORDER, None, |state, ids| {
            let controls = term_text(ids).split(' ').map(|id| this.add_stored_use(id)).collect();
            let state = this.state_at(state);
            this.states[state].controls = controls;
        })?;
        graph.scan(v::UNSTEADY, None, |state, text| {
            let state = this.state_at(state);
            this.states[state].unsteady = unsteady::parse(&term_text(text));
        })?;
        graph.scan(v::TARGET, None, |control, target| {
            let oxigraph::model::Term::NamedNode(target) = target else { return };
            let (Some(control), target) = (this.control_at(control), this.target_at(target)) else {
                return;
            };
            this.targets[target].controls.push(control as Slot);
            this.controls[control].target = Some(target as Slot);
            this.counts.edges += this.controls[control].uses as usize;
        })?;
        graph.scan(v::SHOWS, None, |address, state| {
            let target = this.target_at(address);
            this.targets[target].shows = Some(this.state_slot(&StateId(term_text(state))));
        })?;
        graph.scan(v::SKIPPED, None, |node, why| {
            let why = serde_json::from_value::<Skip>(term_text(why).into()).ok();
            if let Some(control) = this.control_at(node) {
                this.controls[control].flaws = why.is_none_or(Skip::is_passable).then_some(0);
            } else {
                let target = this.target_at(node);
                this.targets[target].skipped = why;
            }
        })?;
        for flaw in [v::PREDICTED, v::UNNAMED, v::HOVER, v::INLINE] {
            this.mark(graph, flaw, true.into(), |control| {
                control.flaws = control.flaws.map(|n| n + 1)
            })?;
        }
        this.mark(graph, v::WROTE, true.into(), |control| control.wrote = true)?;
        Ok(this)
    }

    /// Loads all that is needed to continue writing a sealed graph.
    pub fn load(graph: &Graph) -> Result<Self, StoreError> {
        let mut this = Self::of_edges(graph)?;
        this.root = graph.root().map(|root| this.state_slot(root));
        this.mark(graph, v::KIND, "download".into(), |control| control.download = true)?;
        this.counts.downloads = this.controls.iter().filter(|control| control.download).count();
        for row in graph.select(query_file!("form_states"), &[])? {
            let state = this.state_slot(&StateId(row.text("state")));
            this.states[state as usize].has_form = true;
        }
        for (state, Predecessor { depth, from, .. }) in
            graph.predecessors(this.state_slots.keys())?
        {
            let from = from.and_then(|(parent, via)| {
                Some((this.state_slot(&parent), *this.control_slots.get(&key_of(&via.0))?))
            });
            let state = this.state_slot(&state);
            this.states[state as usize].written = Some(Reached { depth, from });
        }
        graph.scan(v::NEAREST, None, |control, state| {
            let state = this.state_slot(&StateId(term_text(state)));
            if let Some(control) = this.control_at(control) {
                this.controls[control].written_nearest = Some(state);
            }
        })?;
        graph.scan(v::STEADY_ARRIVAL, None, |state, text| {
            let state = this.state_at(state);
            this.states[state].written_steady = Some(term_text(text));
        })?;
        graph.scan(v::STEADY_NEAREST, None, |control, state| {
            let state = this.state_slot(&StateId(term_text(state)));
            if let Some(control) = this.control_at(control) {
                this.controls[control].written_steady_nearest = Some(state);
            }
        })?;
        Ok(this)
    }

    /// Applies `change` to each control that has this value for a property.
    fn mark(
        &mut self,
        graph: &Graph,
        property: Name,
        value: Literal,
        change: impl Fn(&mut ControlVertex),
    ) -> Result<(), StoreError> {
        graph.scan(property, Some(value.as_ref().into()), |control, _| {
            if let Some(control) = self.control_at(control) {
                change(&mut self.controls[control]);
            }
        })
    }

    /// Counts one more use of a control that is in the store.
    fn add_stored_use(&mut self, id: &str) -> Slot {
        let slot = self.control_slot(ControlVertex {
            key: key_of(id),
            flaws: Some(0),
            ..ControlVertex::default()
        });
        self.controls[slot as usize].uses += 1;
        slot
    }

    fn state_at(&mut self, node: &NamedNode) -> usize {
        self.state_slot(&StateId(v::id_of(node))) as usize
    }

    fn control_at(&self, node: &NamedNode) -> Option<usize> {
        let id = self.names.id_if(v::Node::Control, node)?;
        self.control_slots.get(&key_of(id)).map(|&slot| slot as usize)
    }

    fn target_at(&mut self, node: &NamedNode) -> usize {
        let key = target_key(node);
        if let Some(&slot) = self.target_slots.get(&key) {
            return slot as usize;
        }
        let is_state = self.names.id_if(v::Node::State, node).is_some();
        let shows = is_state.then(|| self.state_at(node) as Slot);
        self.target_slots.insert(key, self.targets.len() as Slot);
        self.targets.push(TargetVertex { shows, ..TargetVertex::default() });
        self.targets.len() - 1
    }
}
