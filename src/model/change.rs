//! One step of a crawl, as the store takes it.

use serde::{Deserialize, Serialize};

use super::{Address, Control, Skip, State, StateId};

/// What one step adds to a site's graph. It is stored whole or not at all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Change {
    /// The state where routes begin. Set once, with the first state.
    pub root: Option<StateId>,
    /// New states. A state is given once; later only its controls' outcomes change.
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
    /// Whether it says nothing about the site.
    pub fn is_empty(&self) -> bool {
        let Self { root, states, addresses, unvisited, probed, .. } = self;
        root.is_none() && states.len() + addresses.len() + unvisited.len() + probed.len() == 0
    }
}

/// A control of a stored state whose outcome has become known.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probed {
    pub state: StateId,
    /// The control as it was stored.
    pub before: Control,
    pub after: Control,
}
