//! The shape of a stored graph, read a property at a time and without its text.

use oxigraph::model::{Literal, NamedNode};

use super::{Link, Place, Topology, key_of, place_key};
use crate::model::{Skip, StateId};
use crate::store::search::{Reached, Slot};
use crate::store::sparql::term_text;
use crate::store::vocab::{self as v, Name};
use crate::store::{Arrival, Graph, StoreError, query_file};

impl Topology {
    /// The states of a graph and the ways between them.
    pub fn of_edges(graph: &Graph) -> Result<Self, StoreError> {
        let mut this = Self::new(graph.names.clone());
        for id in graph.state_ids()? {
            this.add_state(&id, false);
        }
        graph.scan(v::CONTROL_ORDER, None, |state, ids| {
            let links = term_text(ids).split(' ').map(|id| this.held(id)).collect();
            let screen = this.screen_at(state);
            this.screens[screen].controls = links;
        })?;
        graph.scan(v::TARGET, None, |control, target| {
            let oxigraph::model::Term::NamedNode(target) = target else { return };
            let (Some(link), place) = (this.link_at(control), this.place_at(target)) else {
                return;
            };
            this.places[place].controls.push(link as Slot);
            this.links[link].place = Some(place as Slot);
            this.counts.edges += this.links[link].uses as usize;
        })?;
        graph.scan(v::SHOWS, None, |address, state| {
            let place = this.place_at(address);
            this.places[place].shows = Some(this.screen(&StateId(term_text(state))));
        })?;
        graph.scan(v::SKIPPED, None, |node, why| {
            let why = serde_json::from_value::<Skip>(term_text(why).into()).ok();
            if let Some(link) = this.link_at(node) {
                this.links[link].doubt = why.is_none_or(Skip::is_passable).then_some(0);
            } else {
                let place = this.place_at(node);
                this.places[place].skipped = why;
            }
        })?;
        for flaw in [v::PREDICTED, v::UNNAMED, v::HOVER, v::INLINE] {
            this.mark(graph, flaw, true.into(), |link| link.doubt = link.doubt.map(|n| n + 1))?;
        }
        this.mark(graph, v::WROTE, true.into(), |link| link.wrote = true)?;
        Ok(this)
    }

    /// All that is needed to go on writing a sealed graph.
    pub fn recall(graph: &Graph) -> Result<Self, StoreError> {
        let mut this = Self::of_edges(graph)?;
        this.root = graph.root().map(|root| this.screen(root));
        this.mark(graph, v::KIND, "download".into(), |link| link.download = true)?;
        this.counts.downloads = this.links.iter().filter(|link| link.download).count();
        for row in graph.select(query_file!("form_states"), &[])? {
            let screen = this.screen(&StateId(row.text("state")));
            this.screens[screen as usize].has_form = true;
        }
        for (state, Arrival { depth, from }) in graph.arrivals(this.screen_slots.keys())? {
            let from = from.and_then(|(parent, via)| {
                Some((this.screen(&parent), *this.link_slots.get(&key_of(&via.0))?))
            });
            let screen = this.screen(&state);
            this.screens[screen as usize].written = Some(Reached { depth, from });
        }
        graph.scan(v::NEAREST, None, |control, state| {
            let screen = this.screen(&StateId(term_text(state)));
            if let Some(link) = this.link_at(control) {
                this.links[link].written_nearest = Some(screen);
            }
        })?;
        Ok(this)
    }

    /// Changes the links of the controls that have a value.
    fn mark(
        &mut self,
        graph: &Graph,
        property: Name,
        value: Literal,
        change: impl Fn(&mut Link),
    ) -> Result<(), StoreError> {
        graph.scan(property, Some(value.as_ref().into()), |control, _| {
            if let Some(link) = self.link_at(control) {
                change(&mut self.links[link]);
            }
        })
    }

    /// Counts one more use of a control that is in the store.
    fn held(&mut self, id: &str) -> Slot {
        let slot = self.link(Link { key: key_of(id), doubt: Some(0), ..Link::default() });
        self.links[slot as usize].uses += 1;
        slot
    }

    fn screen_at(&mut self, node: &NamedNode) -> usize {
        self.screen(&StateId(v::id_of(node))) as usize
    }

    fn link_at(&self, node: &NamedNode) -> Option<usize> {
        let id = self.names.id_if(v::Node::Control, node)?;
        self.link_slots.get(&key_of(id)).map(|&slot| slot as usize)
    }

    fn place_at(&mut self, node: &NamedNode) -> usize {
        let key = place_key(node);
        if let Some(&slot) = self.place_slots.get(&key) {
            return slot as usize;
        }
        let is_state = self.names.id_if(v::Node::State, node).is_some();
        let shows = is_state.then(|| self.screen_at(node) as Slot);
        self.place_slots.insert(key, self.places.len() as Slot);
        self.places.push(Place { shows, ..Place::default() });
        self.places.len() - 1
    }
}
