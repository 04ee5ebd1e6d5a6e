//! The stored routes from the root, a state at a time.

use std::collections::{HashMap, HashSet};

use super::vocab::{self as v, Node};
use super::{Graph, Row, StoreError, query_file};
use crate::model::{ControlId, StateId};

/// The last step of the best route to a state.
#[derive(Clone, Debug)]
pub struct Predecessor {
    pub depth: usize,
    /// The state before, and the control on it. The start has none.
    pub from: Option<(StateId, ControlId)>,
}

impl Predecessor {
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
        Some(Self { depth, from: parent.zip(words.next().map(|id| ControlId(id.to_owned()))) })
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
            Some((StateId(row.text("state")), Predecessor { depth: row.parsed("depth")?, from }))
        }));
        Ok(found)
    }
}
