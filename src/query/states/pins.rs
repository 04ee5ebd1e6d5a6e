//! The names and tags that users give to states: one file for a site, replaced whole.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::StateError;
use crate::disk;
use crate::model::{SiteKey, StateId};
use crate::store::{Home, StoreError};

const FILE: &str = "pins.json";
const LOCK: &str = "pins.lock";

/// The name and tags that a user has given a state.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pin {
    pub name: Option<String>,
    pub tags: Vec<String>,
}

pub type Pins = BTreeMap<StateId, Pin>;

/// A site's pins. A damaged file is an error, so that it is never overwritten.
pub fn read_pins(home: &Home, site: &SiteKey) -> Result<Pins, StateError> {
    let path = home.site_path(site).join(FILE);
    let read = match std::fs::read(&path) {
        Ok(text) => serde_json::from_slice(&text).map_err(io::Error::from),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Pins::new()),
        Err(error) => Err(error),
    };
    read.map_err(|cause| StateError::UnreadablePins { path, cause })
}

/// Reads, changes and saves a site's pins under a lock, and returns them.
pub fn update_pins(
    home: &Home,
    site: &SiteKey,
    change: impl FnOnce(&mut Pins) -> Result<(), StateError>,
) -> Result<Pins, StateError> {
    let folder = home.site_path(site);
    let path = folder.join(FILE);
    let locked = disk::create_private(&folder).and_then(|()| disk::lock(&folder.join(LOCK)));
    let _lock = locked.map_err(|cause| unwritable(&path, cause))?;
    let mut pins = read_pins(home, site)?;
    change(&mut pins)?;
    let save = || disk::replace(&path, &serde_json::to_vec_pretty(&pins)?);
    save().map_err(|cause| unwritable(&path, cause))?;
    Ok(pins)
}

fn unwritable(path: &Path, cause: io::Error) -> StateError {
    StateError::UnwritablePins(StoreError::Io { path: path.to_owned(), cause })
}
