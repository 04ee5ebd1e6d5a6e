//! The unit of writing: what one step of a crawl or of a recording adds to a graph.

use serde::{Deserialize, Serialize};

use super::{Address, Control, Skip, State, StateId};

/// What one step adds to a site's graph. It is stored whole or not at all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Change {
    /// The state where routes begin. Set once, with the first state.
    pub root: Option<StateId>,
    /// The states seen. A crawl gives each once, and later changes only its controls' outcomes.
    pub states: Vec<State>,
    /// Addresses and the states that they show. Several for one state are its aliases.
    pub addresses: Vec<(Address, StateId)>,
    /// Addresses left unvisited, and why. A later entry in `addresses` overrides one.
    pub unvisited: Vec<(Address, Skip)>,
    pub probed: Vec<Probed>,
    /// The crawler's own record of the step, from which it rebuilds its frontier on a resume.
    pub journal: Option<String>,
}

impl Change {
    /// Whether it has no facts. The journal entry does not count.
    pub fn is_empty(&self) -> bool {
        let Self { root, states, addresses, unvisited, probed, .. } = self;
        root.is_none() && states.len() + addresses.len() + unvisited.len() + probed.len() == 0
    }

    /// The states that it adds or alters.
    pub fn state_ids(&self) -> impl Iterator<Item = &StateId> {
        let probed = self.probed.iter().map(|probed| &probed.state);
        self.states.iter().map(|state| &state.id).chain(probed)
    }
}

/// A control of a stored state whose outcome has become known.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probed {
    pub state: StateId,
    /// The control as it was stored. For one that the state did not have, it equals `after`.
    pub before: Control,
    pub after: Control,
}
