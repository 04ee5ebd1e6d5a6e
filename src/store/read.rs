//! Reading states and controls as model types.
//!
//! Each quad costs several look-ups, so the derived graph also holds every state, control, form and
//! collection as one JSON literal. A node without one is [decoded](super::decode) from its quads.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::encode::Head;
use super::vocab::{self as v, Name, Node};
use super::{Graph, Row, StoreError, query_file};
use crate::model::{Change, Control, ControlId, Skip, State, StateId, Target};

/// How many states are read at once where all are wanted.
const BATCH: usize = 32;

/// How many nodes one thread reads at a time.
const PER_THREAD: usize = 24;

/// How much of a state to read, beyond its URL, titles and headings.
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    pub controls: bool,
    pub forms: bool,
    /// Its text and collections.
    pub content: bool,
}

impl Parts {
    pub const HEAD: Self = Self { controls: false, forms: false, content: false };
    pub const CONTROLS: Self = Self { controls: true, ..Self::HEAD };
    pub const FORMS: Self = Self { forms: true, ..Self::HEAD };
    pub const CONTENT: Self = Self { content: true, ..Self::HEAD };
    pub const ALL: Self = Self { controls: true, forms: true, content: true };
}

/// A control, with the state that it is known to lead to.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub control: Control,
    pub leads_to: Option<StateId>,
    /// Why the address that it points at was not visited.
    pub unvisited: Option<Skip>,
}

/// Things by their ids.
pub(super) type ById<T> = HashMap<String, T>;

/// The values that these ids name, in the order of the ids.
fn pick<T: Clone>(ids: impl IntoIterator<Item = impl AsRef<str>>, all: &ById<T>) -> Vec<T> {
    ids.into_iter().filter_map(|id| all.get(id.as_ref()).cloned()).collect()
}

impl Graph {
    /// The ids of all states, sorted.
    pub fn state_ids(&self) -> Result<Vec<StateId>, StoreError> {
        let rows = self.select(query_file!("states"), &[])?;
        let mut ids: Vec<_> = rows.iter().map(|row| StateId(row.text("state"))).collect();
        ids.sort();
        Ok(ids)
    }

    /// Reads the states with these ids, skipping unknown ids.
    pub fn states<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a StateId>,
        parts: Parts,
    ) -> Result<BTreeMap<StateId, State>, StoreError> {
        let ids = ids.into_iter().map(|id| id.0.as_str());
        let heads: ById<Head> = self.unpack(Node::State, ids, Self::decode_heads)?;
        let those = |wanted: bool| heads.iter().filter(move |_| wanted);
        let orders =
            self.values(Node::State, those(parts.controls).map(|it| it.0), v::CONTROL_ORDER)?;
        let texts = self.values(Node::State, those(parts.content).map(|it| it.0), v::TEXT)?;
        let ids = orders.values().flat_map(|order| order.split_whitespace());
        let controls = self.unpack(Node::Control, ids, Self::decode_controls)?;
        let ids = those(parts.forms).flat_map(|(_, head)| &head.forms).map(String::as_str);
        let forms = self.unpack(Node::Form, ids, Self::decode_forms)?;
        let ids = those(parts.content).flat_map(|(_, head)| &head.collections).map(String::as_str);
        let collections = self.unpack(Node::Collection, ids, Self::decode_collections)?;
        let states = heads.into_iter().map(|(id, head)| {
            let order = orders.get(&id).map_or("", String::as_str);
            let state = State {
                text: texts.get(&id).map(|text| v::split_lines(text)).unwrap_or_default(),
                controls: pick(order.split_whitespace(), &controls),
                forms: pick(&head.forms, &forms),
                collections: pick(&head.collections, &collections),
                ..head.state
            };
            (StateId(id), state)
        });
        Ok(states.collect())
    }

    /// Yields the known states with these ids, in order, holding only a few in memory at a time.
    pub fn each_state<'a>(
        &'a self,
        ids: &'a [StateId],
        parts: Parts,
    ) -> impl Iterator<Item = Result<State, StoreError>> {
        ids.chunks(BATCH).flat_map(move |ids| match self.states(ids, parts) {
            Ok(mut states) => ids.iter().filter_map(|id| states.remove(id).map(Ok)).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    /// Reads the controls with these ids, skipping unknown ids.
    pub fn controls<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a ControlId>,
    ) -> Result<BTreeMap<ControlId, Resolved>, StoreError> {
        let ids = ids.into_iter().map(|id| id.0.as_str());
        let found: ById<Control> = self.unpack(Node::Control, ids, Self::decode_controls)?;
        let address = |control: &Control| match &control.outcome.target {
            Some(Target::Address(address)) => Some(address.id()),
            _ => None,
        };
        let addresses: Vec<_> = found.values().map(address).collect();
        let shown = self.values(Node::Address, addresses.iter().flatten(), v::SHOWS)?;
        let others = addresses.iter().flatten().filter(|id| !shown.contains_key(*id));
        let left = self.values(Node::Address, others, v::SKIPPED)?;
        let controls = found.into_iter().zip(addresses).map(|((id, control), address)| {
            let of = |all: &ById<String>| all.get(address.as_ref()?).cloned();
            let leads_to = match &control.outcome.target {
                Some(Target::State(state)) => Some(state.clone()),
                _ => of(&shown).map(StateId),
            };
            let unvisited = of(&left).and_then(|why| serde_json::from_value(why.into()).ok());
            (ControlId(id), Resolved { control, leads_to, unvisited })
        });
        Ok(controls.collect())
    }

    /// The whole graph, as the one change that would make it. States and addresses are sorted.
    pub fn contents(&self) -> Result<Change, StoreError> {
        let states = self.each_state(&self.state_ids()?, Parts::ALL).collect::<Result<_, _>>()?;
        Ok(Change { states, ..self.root_and_addresses()? })
    }

    fn unpack<'a, T: DeserializeOwned + Send>(
        &self,
        kind: Node,
        ids: impl IntoIterator<Item = &'a str>,
        decode: fn(&Self, &[&str]) -> Result<ById<T>, StoreError>,
    ) -> Result<ById<T>, StoreError> {
        let ids = Vec::from_iter(BTreeSet::from_iter(ids));
        let read = |ids: &[&str]| -> Result<Vec<_>, StoreError> {
            let rows = self.select(query_file!("packed"), &[self.bind("node", kind, ids)])?;
            let parse =
                |row: &Row| Some((row.text("node"), serde_json::from_str(&row.text("json")).ok()?));
            Ok(rows.iter().filter_map(parse).collect())
        };
        let parts: Vec<_> = if ids.len() <= PER_THREAD {
            vec![read(&ids)?]
        } else {
            ids.par_chunks(PER_THREAD).map(read).collect::<Result<_, _>>()?
        };
        let mut found: ById<T> = parts.into_iter().flatten().collect();
        let rest: Vec<_> = ids.into_iter().filter(|id| !found.contains_key(*id)).collect();
        found.extend(decode(self, &rest)?);
        Ok(found)
    }

    /// The value of a property for each of these nodes that has it.
    pub(super) fn values<T: ToString>(
        &self,
        kind: Node,
        ids: impl IntoIterator<Item = T>,
        property: Name,
    ) -> Result<ById<String>, StoreError> {
        let binds = [self.bind("node", kind, ids), super::Bind::names("property", &[property])];
        let rows = self.select(query_file!("properties"), &binds)?;
        Ok(rows.iter().map(|row| (row.text("node"), row.text("value"))).collect())
    }
}
