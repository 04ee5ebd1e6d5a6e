//! A base: a view on which later records are laid, so that the earlier ones need not be merged again.
//!
//! It has a file with what its builder knew. Without that file, the next view is built from the snapshot.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::log::Log;
use crate::disk;
use crate::store::builder::{Builder, BuilderState};
use crate::store::site_dir::{self, SiteDir};

/// The file is not self-describing, so a change to [`BuilderState`] needs a new name.
const FILE: &str = concat!("base-1-", env!("CARGO_PKG_VERSION"));

/// The most layers that a base has. Each adds table files, which slow every read.
const MOST_LAYERS: usize = 8;

#[derive(Serialize, Deserialize)]
pub struct Base {
    /// How many bytes of the log it covers.
    pub covered: u64,
    /// A hash of the last of them, which shows that the log has only grown since.
    log_end: u64,
    /// How many bases lie between it and the snapshot.
    pub layers: usize,
    pub builder: BuilderState,
}

impl Base {
    /// Makes a base of the view that a builder has written in a folder, unless it has too many layers.
    /// A view whose file cannot be written is still a good view.
    pub fn save(builder: Builder, log: &Log, covered: u64, layers: usize, folder: &Path) {
        let Ok(log_end) = log.digest_before(covered) else { return };
        let base = Self { covered, log_end, layers, builder: builder.into_state() };
        if layers <= MOST_LAYERS
            && let Ok(bytes) = postcard::to_stdvec(&base)
        {
            disk::replace(&folder.join(FILE), &bytes).ok();
        }
    }

    /// The base in a view's folder, if it is one and fits the log.
    pub fn read(folder: &Path, log: &Log) -> Option<Self> {
        let base: Self = postcard::from_bytes(&fs::read(folder.join(FILE)).ok()?).ok()?;
        (log.digest_before(base.covered).ok()? == base.log_end).then_some(base)
    }
}

impl SiteDir {
    /// The name of the newest base among the views of a snapshot.
    pub(super) fn newest_base(&self, snapshot: &str) -> Option<String> {
        let covered =
            |name: &str| name.strip_prefix(snapshot)?.strip_prefix('+')?.parse::<u64>().ok();
        let names = site_dir::list(&self.views()).ok()?.into_iter();
        let bases = names.filter(|name| self.views().join(name).join(FILE).exists());
        bases.filter_map(|name| Some((covered(&name)?, name))).max().map(|(_, name)| name)
    }
}
