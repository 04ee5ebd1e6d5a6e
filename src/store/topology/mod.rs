//! The shape of a growing graph, held in memory as numbers: which state has which control, and
//! where that leads. Shortest and steady routes are found here, and only those that changed are
//! written.

mod load;
mod routes;

use std::collections::HashMap;

use oxigraph::model::{Literal, NamedNode, Quad};
use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::encode::{self, quad, variant};
use super::search::{Reached, Slot};
use super::unsteady;
use super::vocab::{self as v, Names, Node};
use crate::model::{Address, Control, ControlKind, Counts, Skip, State, StateId, Target, digest};

#[derive(Default, Serialize, Deserialize)]
struct StateVertex {
    id: StateId,
    /// False while the state has only been named, as a target.
    stored: bool,
    has_form: bool,
    controls: Vec<Slot>,
    /// For each control, its penalty as an unsteady link. Empty if none has any.
    unsteady: Vec<u8>,
    written: Option<Reached>,
    written_steady: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct ControlVertex {
    /// The number in the control's id.
    key: u64,
    target: Option<Slot>,
    /// How many times states list it. At 0 it is not in the store.
    uses: u32,
    download: bool,
    wrote: bool,
    /// Breaks ties between routes of equal length: fewer is better. `None` if routes must avoid it.
    flaws: Option<u8>,
    written_nearest: Option<Slot>,
    written_steady_nearest: Option<Slot>,
}

/// The target of controls: an address, or a state itself.
#[derive(Default, Serialize, Deserialize)]
struct TargetVertex {
    shows: Option<Slot>,
    skipped: Option<Skip>,
    controls: Vec<Slot>,
}

#[derive(Serialize, Deserialize)]
pub struct Topology {
    #[serde(skip, default = "no_names")]
    pub names: Names,
    root: Option<Slot>,
    states: Vec<StateVertex>,
    controls: Vec<ControlVertex>,
    targets: Vec<TargetVertex>,
    state_slots: HashMap<StateId, Slot>,
    control_slots: HashMap<u64, Slot>,
    target_slots: HashMap<u64, Slot>,
    counts: Counts,
}

fn no_names() -> Names {
    Names::of("")
}

fn key_of(control_id: &str) -> u64 {
    u64::from_str_radix(control_id.get(1..).unwrap_or_default(), 16).unwrap_or_default()
}

/// The control id that has this number. It undoes [`key_of`].
pub fn id_of(key: u64) -> String {
    format!("c{key:016x}")
}

fn target_key(node: &NamedNode) -> u64 {
    digest([node.as_str()])
}

fn flaws(control: &Control) -> Option<u8> {
    let outcome = &control.outcome;
    let passable = outcome.skipped.is_none_or(Skip::is_passable);
    let is_unusual = control.hover || control.gesture.is_some();
    let flaws = [outcome.predicted, control.unnamed, is_unusual, control.inline];
    passable.then(|| flaws.into_iter().map(u8::from).sum())
}

impl Topology {
    pub fn new(names: Names) -> Self {
        Self {
            names,
            root: None,
            states: Vec::new(),
            controls: Vec::new(),
            targets: Vec::new(),
            state_slots: HashMap::new(),
            control_slots: HashMap::new(),
            target_slots: HashMap::new(),
            counts: Counts::default(),
        }
    }

    /// The counts of states, edges, triggers and downloads.
    pub fn counts(&self) -> Counts {
        let has_form = |target: &&TargetVertex| {
            target.shows.is_some_and(|at| self.states[at as usize].has_form)
        };
        let openers: usize =
            self.targets.iter().filter(has_form).map(|target| target.controls.len()).sum();
        Counts { triggers: openers + self.counts.downloads, ..self.counts }
    }

    fn state_slot(&mut self, id: &StateId) -> Slot {
        *self.state_slots.entry(id.clone()).or_insert_with(|| {
            self.states.push(StateVertex { id: id.clone(), ..StateVertex::default() });
            self.states.len() as Slot - 1
        })
    }

    fn control_slot(&mut self, new: ControlVertex) -> Slot {
        *self.control_slots.entry(new.key).or_insert_with(|| {
            self.controls.push(new);
            self.controls.len() as Slot - 1
        })
    }

    fn target_slot(&mut self, target: &Target, edit: &mut Edit) -> Slot {
        let key = target_key(&self.names.target(target));
        if let Some(&slot) = self.target_slots.get(&key) {
            return slot;
        }
        let mut vertex = TargetVertex::default();
        match target {
            Target::Address(address) => {
                edit.insert_with(|out| self.names.put_address(address, out))
            }
            Target::State(state) => vertex.shows = Some(self.state_slot(state)),
        }
        let slot = self.targets.len() as Slot;
        self.targets.push(vertex);
        self.target_slots.insert(key, slot);
        slot
    }

    fn state_node(&self, state: Slot) -> NamedNode {
        self.names.node(Node::State, &self.states[state as usize].id.0)
    }

    fn control_id(&self, control: Slot) -> String {
        id_of(self.controls[control as usize].key)
    }

    fn control_node(&self, control: Slot) -> NamedNode {
        self.names.node(Node::Control, &self.control_id(control))
    }

    fn leads_to(&self, control: Slot) -> Option<Slot> {
        self.targets[self.controls[control as usize].target? as usize].shows
    }

    fn leads_to_quad(&self, control: Slot) -> Option<Quad> {
        let state = self.state_node(self.leads_to(control)?);
        Some(quad(v::CRAWL, &self.control_node(control), v::LEADS_TO, state))
    }

    /// Sets the root, unless there is one.
    pub fn set_root(&mut self, id: &StateId, edit: &mut Edit) {
        if self.root.is_none() {
            let root = self.state_slot(id);
            self.root = Some(root);
            edit.insert([quad(v::CRAWL, &self.names.site, v::ROOT, self.state_node(root))]);
        }
    }

    /// Adds a state with no controls yet. Returns false if it was added before.
    pub fn add_state(&mut self, id: &StateId, has_form: bool) -> bool {
        let slot = self.state_slot(id);
        let state = &mut self.states[slot as usize];
        if state.stored {
            return false;
        }
        (state.stored, state.has_form) = (true, has_form);
        self.counts.states += 1;
        true
    }

    /// Notes which of a new state's controls steady routes should avoid.
    pub fn mark_unsteady(&mut self, state: &State, edit: &mut Edit) {
        let (slot, penalties) = (self.state_slot(&state.id), unsteady::penalties(state));
        if !penalties.is_empty() {
            let text = Literal::from(unsteady::to_text(&penalties));
            edit.insert([quad(v::DERIVED, &self.state_node(slot), v::UNSTEADY, text)]);
        }
        self.states[slot as usize].unsteady = penalties;
    }

    /// Puts a control last on a state. Returns whether the control is new to the store.
    pub fn add_control(
        &mut self,
        state: &StateId,
        id: &str,
        control: &Control,
        edit: &mut Edit,
    ) -> bool {
        let (state, (control, new)) = (self.state_slot(state), self.add_use(id, control, edit));
        self.states[state as usize].controls.push(control);
        new
    }

    /// Counts one more use of a control, and writes it if that is the first.
    fn add_use(&mut self, id: &str, control: &Control, edit: &mut Edit) -> (Slot, bool) {
        let (download, wrote) = (control.kind == ControlKind::Download, control.outcome.wrote);
        let slot = self.control_slot(ControlVertex {
            key: key_of(id),
            download,
            wrote,
            flaws: flaws(control),
            ..ControlVertex::default()
        });
        self.counts.edges += usize::from(control.outcome.target.is_some());
        self.controls[slot as usize].uses += 1;
        let new = self.controls[slot as usize].uses == 1;
        if new {
            if let Some(target) = &control.outcome.target {
                let target = self.target_slot(target, edit);
                self.targets[target as usize].controls.push(slot);
                self.controls[slot as usize].target = Some(target);
            }
            self.counts.downloads += usize::from(download);
            edit.insert_with(|out| self.names.put_control(id, control, out));
            edit.insert(self.leads_to_quad(slot));
        }
        (slot, new)
    }

    /// Counts one use fewer. Returns whether that was the last.
    fn remove_use(&mut self, slot: Slot) -> bool {
        let control = &mut self.controls[slot as usize];
        control.uses -= 1;
        self.counts.edges -= usize::from(control.target.is_some());
        if control.uses == 0 {
            self.counts.downloads -= usize::from(control.download);
            if let Some(target) = control.target {
                self.targets[target as usize].controls.retain(|&other| other != slot);
            }
        }
        control.uses == 0
    }

    /// Allows a state to be added again. The caller must remove its quads.
    pub fn forget_state(&mut self, id: &StateId) {
        let state = self.state_slot(id) as usize;
        self.counts.states -= usize::from(std::mem::take(&mut self.states[state].stored));
        for control in std::mem::take(&mut self.states[state].controls) {
            self.remove_use(control);
        }
    }

    /// Swaps a control of a state for another, or adds it if the two are equal and the state lacks it.
    /// Returns whether the control is new to the store.
    pub fn replace(
        &mut self,
        state: &StateId,
        before: &Control,
        after: &Control,
        edit: &mut Edit,
    ) -> bool {
        let state = self.state_slot(state) as usize;
        let old = self.control_slots.get(&key_of(&before.id().0)).copied();
        let position = self.states[state].controls.iter().position(|&control| Some(control) == old);
        let old = old.zip(position);
        if old.is_none() && (before != after || !self.states[state].stored) {
            return false;
        }
        let node = self.state_node(state as Slot);
        let order = |this: &Self| {
            let ids: Vec<_> =
                this.states[state].controls.iter().map(|&l| this.control_id(l)).collect();
            quad(v::CRAWL, &node, v::CONTROL_ORDER, encode::order(&ids))
        };
        edit.remove([order(self)]);
        let (control, new) = self.add_use(&after.id().0, after, edit);
        if let Some((old, position)) = old {
            self.states[state].controls[position] = control;
            if self.remove_use(old) {
                let mut facts = Vec::from_iter(self.leads_to_quad(old));
                self.names.put_control(&self.control_id(old), before, &mut facts);
                edit.remove(facts);
            }
            if !self.states[state].controls.contains(&old) {
                edit.remove([quad(v::CRAWL, &node, v::CONTROL, self.control_node(old))]);
            }
        } else {
            self.states[state].controls.push(control);
        }
        edit.insert([order(self), quad(v::CRAWL, &node, v::CONTROL, self.control_node(control))]);
        new
    }

    /// Records that an address shows a state, and so where the links to it lead.
    pub fn resolve(&mut self, address: &Address, state: &StateId, edit: &mut Edit) {
        let target = self.target_slot(&Target::Address(address.clone()), edit) as usize;
        let state = self.state_slot(state);
        if self.targets[target].shows != Some(state) {
            edit.remove(self.target_facts(address, target));
            (self.targets[target].shows, self.targets[target].skipped) = (Some(state), None);
            edit.insert(self.target_facts(address, target));
        }
    }

    /// Records why an address was not visited. Does nothing if it was visited.
    pub fn mark_unvisited(&mut self, address: &Address, reason: Skip, edit: &mut Edit) {
        let target = self.target_slot(&Target::Address(address.clone()), edit) as usize;
        if self.targets[target].shows.is_none() {
            edit.remove(self.target_facts(address, target));
            self.targets[target].skipped = Some(reason);
            edit.insert(self.target_facts(address, target));
        }
    }

    fn target_facts(&self, address: &Address, target: usize) -> Vec<Quad> {
        let (node, target) = (self.names.address(address), &self.targets[target]);
        let shows = target.shows.map(|at| quad(v::CRAWL, &node, v::SHOWS, self.state_node(at)));
        let skipped = target.skipped.map(|why| quad(v::CRAWL, &node, v::SKIPPED, variant(why)));
        let leads = target.controls.iter().filter_map(|&control| self.leads_to_quad(control));
        leads.chain(shows).chain(skipped).collect()
    }
}
