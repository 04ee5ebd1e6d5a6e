//! The names and tags that users give to states: one file for a site, replaced whole.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::StateError;
use crate::model::{SiteKey, StateId};
use crate::store::{Home, UserFile};

const FILE: &str = "pins.json";

/// The name and tags that a user has given a state.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pin {
    pub name: Option<String>,
    pub tags: Vec<String>,
}

pub type Pins = BTreeMap<StateId, Pin>;

/// A site's pins. A damaged file is an error, so that it is never overwritten.
pub fn read_pins(home: &Home, site: &SiteKey) -> Result<Pins, StateError> {
    let file = UserFile::new(home, site, FILE);
    file.read().map_err(|cause| StateError::UnreadablePins { path: file.path, cause })
}

/// Reads, changes and saves a site's pins under a lock, and returns them.
pub fn update_pins(
    home: &Home,
    site: &SiteKey,
    change: impl FnOnce(&mut Pins) -> Result<(), StateError>,
) -> Result<Pins, StateError> {
    let file = UserFile::new(home, site, FILE);
    let _lock = file.lock().map_err(StateError::UnwritablePins)?;
    let mut pins = read_pins(home, site)?;
    change(&mut pins)?;
    file.save(&pins).map_err(StateError::UnwritablePins)?;
    Ok(pins)
}
