//! The shape of a growing graph, held in memory as numbers: which state has which control, and
//! where that leads. Shortest routes are found here, and only those that changed are written.

mod recall;
mod routes;

use std::collections::HashMap;

use oxigraph::model::{NamedNode, Quad};

use super::edit::Edit;
use super::encode::{self, quad, variant};
use super::search::{Reached, Slot};
use super::vocab::{self as v, Names, Node};
use crate::model::{Address, Control, ControlKind, Counts, Skip, StateId, Target, digest};

#[derive(Default)]
struct Screen {
    id: StateId,
    /// False while the state has only been named, as a target.
    stored: bool,
    has_form: bool,
    controls: Vec<Slot>,
    written: Option<Reached>,
}

#[derive(Default)]
struct Link {
    /// The number in the control's id.
    key: u64,
    place: Option<Slot>,
    /// How many times states hold it. With none, it is not in the store.
    uses: u32,
    download: bool,
    wrote: bool,
    /// Among routes of one length the lowest wins. A control that routes must avoid has none.
    doubt: Option<u8>,
    written_nearest: Option<Slot>,
}

/// What controls aim at: an address, or a state itself.
#[derive(Default)]
struct Place {
    shows: Option<Slot>,
    skipped: Option<Skip>,
    controls: Vec<Slot>,
}

pub struct Topology {
    names: Names,
    root: Option<Slot>,
    screens: Vec<Screen>,
    links: Vec<Link>,
    places: Vec<Place>,
    screen_slots: HashMap<StateId, Slot>,
    link_slots: HashMap<u64, Slot>,
    place_slots: HashMap<u64, Slot>,
    counts: Counts,
}

fn key_of(control_id: &str) -> u64 {
    u64::from_str_radix(control_id.get(1..).unwrap_or_default(), 16).unwrap_or_default()
}

/// Undoes [`key_of`].
pub fn id_of(key: u64) -> String {
    format!("c{key:016x}")
}

fn place_key(node: &NamedNode) -> u64 {
    digest([node.as_str()])
}

fn doubt(control: &Control) -> Option<u8> {
    let outcome = &control.outcome;
    let passable = outcome.skipped.is_none_or(Skip::is_passable);
    let flaws = [outcome.predicted, control.unnamed, control.hover, control.inline];
    passable.then(|| flaws.into_iter().map(u8::from).sum())
}

impl Topology {
    pub fn new(names: Names) -> Self {
        Self {
            names,
            root: None,
            screens: Vec::new(),
            links: Vec::new(),
            places: Vec::new(),
            screen_slots: HashMap::new(),
            link_slots: HashMap::new(),
            place_slots: HashMap::new(),
            counts: Counts::default(),
        }
    }

    /// The counts of states, edges, triggers and downloads.
    pub fn counts(&self) -> Counts {
        let has_form =
            |place: &&Place| place.shows.is_some_and(|at| self.screens[at as usize].has_form);
        let openers: usize =
            self.places.iter().filter(has_form).map(|place| place.controls.len()).sum();
        Counts { triggers: openers + self.counts.downloads, ..self.counts }
    }

    fn screen(&mut self, id: &StateId) -> Slot {
        *self.screen_slots.entry(id.clone()).or_insert_with(|| {
            self.screens.push(Screen { id: id.clone(), ..Screen::default() });
            self.screens.len() as Slot - 1
        })
    }

    fn link(&mut self, new: Link) -> Slot {
        *self.link_slots.entry(new.key).or_insert_with(|| {
            self.links.push(new);
            self.links.len() as Slot - 1
        })
    }

    fn place(&mut self, target: &Target, edit: &mut Edit) -> Slot {
        let key = place_key(&self.names.target(target));
        if let Some(&slot) = self.place_slots.get(&key) {
            return slot;
        }
        let mut place = Place::default();
        match target {
            Target::Address(address) => {
                edit.insert_with(|out| self.names.put_address(address, out))
            }
            Target::State(state) => place.shows = Some(self.screen(state)),
        }
        let slot = self.places.len() as Slot;
        self.places.push(place);
        self.place_slots.insert(key, slot);
        slot
    }

    fn state_node(&self, screen: Slot) -> NamedNode {
        self.names.node(Node::State, &self.screens[screen as usize].id.0)
    }

    fn control_id(&self, link: Slot) -> String {
        id_of(self.links[link as usize].key)
    }

    fn control_node(&self, link: Slot) -> NamedNode {
        self.names.node(Node::Control, &self.control_id(link))
    }

    fn leads_to(&self, link: Slot) -> Option<Slot> {
        self.places[self.links[link as usize].place? as usize].shows
    }

    fn leads_to_quad(&self, link: Slot) -> Option<Quad> {
        let state = self.state_node(self.leads_to(link)?);
        Some(quad(v::CRAWL, &self.control_node(link), v::LEADS_TO, state))
    }

    pub fn set_root(&mut self, id: &StateId, edit: &mut Edit) {
        let new = self.screen(id);
        let old = self.root.replace(new);
        let fact = |root| quad(v::CRAWL, &self.names.site, v::ROOT, self.state_node(root));
        edit.remove(old.map(fact));
        edit.insert([fact(new)]);
    }

    /// Adds a state with no controls yet. Returns false if it was added before.
    pub fn add_state(&mut self, id: &StateId, has_form: bool) -> bool {
        let slot = self.screen(id);
        let screen = &mut self.screens[slot as usize];
        if screen.stored {
            return false;
        }
        (screen.stored, screen.has_form) = (true, has_form);
        self.counts.states += 1;
        true
    }

    /// Puts a control last on a state. Returns whether the control is new to the store.
    pub fn add_control(
        &mut self,
        state: &StateId,
        id: &str,
        control: &Control,
        edit: &mut Edit,
    ) -> bool {
        let (screen, (link, new)) = (self.screen(state), self.hold(id, control, edit));
        self.screens[screen as usize].controls.push(link);
        new
    }

    /// Counts one more use of a control, and writes it if that is the first.
    fn hold(&mut self, id: &str, control: &Control, edit: &mut Edit) -> (Slot, bool) {
        let (download, wrote) = (control.kind == ControlKind::Download, control.outcome.wrote);
        let slot = self.link(Link {
            key: key_of(id),
            download,
            wrote,
            doubt: doubt(control),
            ..Link::default()
        });
        self.counts.edges += usize::from(control.outcome.target.is_some());
        self.links[slot as usize].uses += 1;
        let new = self.links[slot as usize].uses == 1;
        if new {
            if let Some(target) = &control.outcome.target {
                let place = self.place(target, edit);
                self.places[place as usize].controls.push(slot);
                self.links[slot as usize].place = Some(place);
            }
            self.counts.downloads += usize::from(download);
            edit.insert_with(|out| self.names.put_control(id, control, out));
            edit.insert(self.leads_to_quad(slot));
        }
        (slot, new)
    }

    /// Counts one use fewer. Returns whether that was the last.
    fn release(&mut self, slot: Slot) -> bool {
        let link = &mut self.links[slot as usize];
        link.uses -= 1;
        self.counts.edges -= usize::from(link.place.is_some());
        if link.uses == 0 {
            self.counts.downloads -= usize::from(link.download);
            if let Some(place) = link.place {
                self.places[place as usize].controls.retain(|&other| other != slot);
            }
        }
        link.uses == 0
    }

    /// Lets a state be added again. Its facts are the caller's to remove.
    pub fn forget_state(&mut self, id: &StateId) {
        let screen = self.screen(id) as usize;
        self.counts.states -= usize::from(std::mem::take(&mut self.screens[screen].stored));
        for link in std::mem::take(&mut self.screens[screen].controls) {
            self.release(link);
        }
    }

    /// Swaps a control of a state for another. Returns whether that one is new to the store.
    pub fn replace(
        &mut self,
        state: &StateId,
        before: &Control,
        after: &Control,
        edit: &mut Edit,
    ) -> bool {
        let screen = self.screen(state) as usize;
        let old = self.link_slots.get(&key_of(&before.id().0)).copied();
        let position = self.screens[screen].controls.iter().position(|&link| Some(link) == old);
        let (Some(old), Some(position)) = (old, position) else { return false };
        let node = self.state_node(screen as Slot);
        let order = |this: &Self| {
            let ids: Vec<_> =
                this.screens[screen].controls.iter().map(|&l| this.control_id(l)).collect();
            quad(v::CRAWL, &node, v::CONTROL_ORDER, encode::order(&ids))
        };
        edit.remove([order(self)]);
        let (link, new) = self.hold(&after.id().0, after, edit);
        self.screens[screen].controls[position] = link;
        if self.release(old) {
            let mut facts = Vec::from_iter(self.leads_to_quad(old));
            self.names.put_control(&self.control_id(old), before, &mut facts);
            edit.remove(facts);
        }
        if !self.screens[screen].controls.contains(&old) {
            edit.remove([quad(v::CRAWL, &node, v::CONTROL, self.control_node(old))]);
        }
        edit.insert([order(self), quad(v::CRAWL, &node, v::CONTROL, self.control_node(link))]);
        new
    }

    /// Records that an address shows a state, and so where the links to it lead.
    pub fn resolve(&mut self, address: &Address, state: &StateId, edit: &mut Edit) {
        let place = self.place(&Target::Address(address.clone()), edit) as usize;
        let screen = self.screen(state);
        if self.places[place].shows != Some(screen) {
            edit.remove(self.place_facts(address, place));
            (self.places[place].shows, self.places[place].skipped) = (Some(screen), None);
            edit.insert(self.place_facts(address, place));
        }
    }

    /// Records why an address was not visited, unless it was.
    pub fn leave(&mut self, address: &Address, reason: Skip, edit: &mut Edit) {
        let place = self.place(&Target::Address(address.clone()), edit) as usize;
        if self.places[place].shows.is_none() {
            edit.remove(self.place_facts(address, place));
            self.places[place].skipped = Some(reason);
            edit.insert(self.place_facts(address, place));
        }
    }

    fn place_facts(&self, address: &Address, place: usize) -> Vec<Quad> {
        let (node, place) = (self.names.address(address), &self.places[place]);
        let shows = place.shows.map(|at| quad(v::CRAWL, &node, v::SHOWS, self.state_node(at)));
        let skipped = place.skipped.map(|why| quad(v::CRAWL, &node, v::SKIPPED, variant(why)));
        let leads = place.controls.iter().filter_map(|&link| self.leads_to_quad(link));
        leads.chain(shows).chain(skipped).collect()
    }
}
