//! The routes from the root, as the derived graph holds them.

use oxigraph::model::{Literal, Quad};

use super::Topology;
use crate::model::ControlId;
use crate::store::edit::Edit;
use crate::store::encode::{number, quad};
use crate::store::search::{CLICK_COST, Exit, Reached, Slot, search};
use crate::store::vocab as v;
use crate::store::{AdjacencyList, Arrival};

impl Topology {
    /// The ways out of a state that a route may take, in document order.
    fn exits(&self, screen: Slot) -> impl Iterator<Item = Exit> {
        self.screens[screen as usize].controls.iter().filter_map(|&control| {
            let link = &self.links[control as usize];
            let to = self.leads_to(control).filter(|&to| self.screens[to as usize].stored)?;
            Some(Exit { control, to, writes: link.wrote, cost: CLICK_COST, doubt: link.doubt? })
        })
    }

    /// All such ways, with the states numbered in the order of their ids.
    pub fn wiring(&self) -> AdjacencyList {
        let mut stored =
            Vec::from_iter((0..).zip(&self.screens).filter(|(_, screen)| screen.stored));
        stored.sort_by_key(|(_, screen)| &screen.id);
        let mut numbers = vec![0; self.screens.len()];
        (0..).zip(&stored).for_each(|(number, (slot, _))| numbers[*slot as usize] = number);
        let renumber = |exit: Exit| Exit { to: numbers[exit.to as usize], ..exit };
        AdjacencyList {
            states: stored.iter().map(|(_, screen)| screen.id.clone()).collect(),
            controls: self.links.iter().map(|link| link.key).collect(),
            exits: stored
                .iter()
                .map(|(slot, _)| self.exits(*slot).map(renumber).collect())
                .collect(),
        }
    }

    /// Each state's arrival and each control's nearest state. Neither depends on the order in
    /// which states came.
    fn search(&self) -> (Vec<Option<Reached>>, Vec<Option<Slot>>) {
        let mut arrivals = vec![None; self.screens.len()];
        let mut nearest = vec![None; self.links.len()];
        let found = self.root.map(|root| search(self.screens.len(), root, |at| self.exits(at)));
        for (screen, _, reached) in found.into_iter().flatten() {
            arrivals[screen as usize] = Some(reached);
            for &link in &self.screens[screen as usize].controls {
                nearest[link as usize].get_or_insert(screen);
            }
        }
        (arrivals, nearest)
    }

    /// Brings the stored routes up to date.
    pub fn write_routes(&mut self, edit: &mut Edit) {
        let (arrivals, nearest) = self.search();
        for (screen, new) in (0..).zip(arrivals) {
            let old = std::mem::replace(&mut self.screens[screen as usize].written, new);
            if old != new {
                edit.remove(old.into_iter().flat_map(|old| self.arrival_facts(screen, old)));
                edit.insert(new.into_iter().flat_map(|new| self.arrival_facts(screen, new)));
            }
        }
        for (slot, new) in (0..).zip(nearest) {
            let link = &mut self.links[slot as usize];
            // The only state of a control is one look-up away without help.
            let new = new.filter(|_| link.uses > 1);
            let old = std::mem::replace(&mut link.written_nearest, new);
            if old != new {
                let node = self.control_node(slot);
                let fact = |screen| quad(v::DERIVED, &node, v::NEAREST, self.state_node(screen));
                edit.remove(old.map(fact));
                edit.insert(new.map(fact));
            }
        }
    }

    fn arrival_facts(&self, screen: Slot, arrival: Reached) -> Vec<Quad> {
        let node = self.state_node(screen);
        let ids = |(parent, link)| {
            (self.screens[parent as usize].id.clone(), ControlId(self.control_id(link)))
        };
        let packed = Arrival { depth: arrival.depth, from: arrival.from.map(ids) }.to_text();
        let mut facts = vec![
            quad(v::DERIVED, &node, v::DEPTH, number(arrival.depth)),
            quad(v::DERIVED, &node, v::ARRIVAL, Literal::from(packed)),
        ];
        if let Some((parent, link)) = arrival.from {
            facts.push(quad(v::DERIVED, &node, v::PARENT, self.state_node(parent)));
            facts.push(quad(v::DERIVED, &node, v::VIA, self.control_node(link)));
        }
        facts
    }
}
