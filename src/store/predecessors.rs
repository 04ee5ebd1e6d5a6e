//! The stored routes from the root, a state at a time.

use std::collections::{HashMap, HashSet};

use super::vocab::{self as v, Node};
use super::{CLICK_COST, Graph, Row, StoreError, query_file, unsteady};
use crate::model::{ControlId, StateId};

/// The last step of the best route to a state.
#[derive(Clone, Debug)]
pub struct Predecessor {
    pub depth: usize,
    /// The state before, and the control on it. The start has none.
    pub from: Option<(StateId, ControlId)>,
    /// The cost of the whole route.
    pub cost: u32,
    /// The length of the shortest route, which a steady one can exceed.
    pub fewest_clicks: usize,
}

impl Predecessor {
    /// The last step of a shortest route.
    pub(super) fn shortest(depth: usize, from: Option<(StateId, ControlId)>) -> Self {
        Self { depth, from, cost: CLICK_COST.saturating_mul(depth as u32), fewest_clicks: depth }
    }

    /// The text of a steady route's last step.
    pub(super) fn to_steady_text(&self) -> String {
        format!("{} {} {}", self.cost, self.fewest_clicks, self.to_text())
    }

    fn parse_steady(text: &str) -> Option<Self> {
        let mut words = text.splitn(3, ' ');
        let (cost, fewest_clicks) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        Some(Self { cost, fewest_clicks, ..Self::parse(words.next()?)? })
    }

    pub(super) fn to_text(&self) -> String {
        match &self.from {
            Some((parent, via)) => format!("{} {} {via}", self.depth, v::escape(&parent.0)),
            None => self.depth.to_string(),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        let depth = words.next()?.parse().ok()?;
        let parent = words.next().map(|id| StateId(v::unescape(id)));
        Some(Self::shortest(depth, parent.zip(words.next().map(|id| ControlId(id.to_owned())))))
    }
}

impl Graph {
    /// The last step to each of these states that the root leads to.
    pub fn predecessors<'a>(
        &self,
        states: impl IntoIterator<Item = &'a StateId>,
    ) -> Result<HashMap<StateId, Predecessor>, StoreError> {
        let mut states = HashSet::<_>::from_iter(states);
        let binds = [self.bind("state", Node::State, &states)];
        let packed = |row: &Row| {
            Some((StateId(row.text("state")), Predecessor::parse(&row.text("arrival"))?))
        };
        let rows = self.select(query_file!("packed_arrivals"), &binds)?;
        let mut found: HashMap<_, _> = rows.iter().filter_map(packed).collect();

        // A store that an earlier release wrote has only the separate facts.
        states.retain(|state| !found.contains_key(state));
        let rows =
            self.select(query_file!("arrivals"), &[self.bind("state", Node::State, states)])?;
        found.extend(rows.iter().filter_map(|row| {
            let from = row.get("parent").map(StateId).zip(row.get("control").map(ControlId));
            Some((StateId(row.text("state")), Predecessor::shortest(row.parsed("depth")?, from)))
        }));
        Ok(found)
    }

    /// Like [`Self::predecessors`], for steady routes. Only those that differ are stored.
    pub fn steady_predecessors<'a>(
        &self,
        states: impl IntoIterator<Item = &'a StateId>,
    ) -> Result<HashMap<StateId, Predecessor>, StoreError> {
        let mut states = Vec::from_iter(states);
        let stored = self.derived_values(Node::State, &states, v::STEADY_ARRIVAL)?.into_iter();
        let mut found: HashMap<_, _> = stored
            .filter_map(|(id, text)| Some((StateId(id), Predecessor::parse_steady(&text)?)))
            .collect();
        states.retain(|state| !found.contains_key(state));
        found.extend(self.predecessors(states)?);
        Ok(found)
    }

    /// For controls that are on several states, the state with the best steady route, where that
    /// is not the nearest.
    pub fn steady_hosts(
        &self,
        controls: &[ControlId],
    ) -> Result<HashMap<ControlId, StateId>, StoreError> {
        let stored = self.derived_values(Node::Control, controls, v::STEADY_NEAREST)?;
        Ok(stored
            .into_iter()
            .map(|(control, state)| (ControlId(control), StateId(state)))
            .collect())
    }

    /// For those of these states that have unsteady links, the penalty of each control.
    pub fn unsteady_penalties<'a>(
        &self,
        states: impl IntoIterator<Item = &'a StateId>,
    ) -> Result<HashMap<StateId, Vec<u8>>, StoreError> {
        let stored = self.derived_values(Node::State, states, v::UNSTEADY)?;
        Ok(stored.into_iter().map(|(id, text)| (StateId(id), unsteady::parse(&text))).collect())
    }

    fn derived_values<T: ToString>(
        &self,
        kind: Node,
        ids: impl IntoIterator<Item = T>,
        property: v::Name,
    ) -> Result<HashMap<String, String>, StoreError> {
        let binds = [self.bind("node", kind, ids), super::Bind::names("property", &[property])];
        let rows = self.select(query_file!("derived_properties"), &binds)?;
        Ok(rows.iter().map(|row| (row.text("node"), row.text("value"))).collect())
    }
}
