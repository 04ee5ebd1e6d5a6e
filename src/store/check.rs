//! Finding damage in a site's files, for `pwg doctor`.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use oxigraph::model::Quad;
use oxigraph::store::{StorageError, Store};

use super::recorded::Log;
use super::site_dir::{self, SiteDir};
use super::{Home, StoreError};
use crate::model::SiteKey;

impl Home {
    /// Reads all of a site's snapshots, views, records and statistics, and returns what is wrong
    /// with them. The working store of a crawl is left out, because only its writer can open it.
    pub fn check_site(&self, site: &SiteKey) -> Vec<StoreError> {
        let dir = self.site_dir(site);
        let snapshots = match dir.check_format().and_then(|()| dir.snapshots()) {
            Ok(snapshots) => snapshots,
            Err(error) => return vec![error],
        };
        let mut problems = Vec::new();
        for snapshot in &snapshots {
            let folder = dir.snapshot_dir(&snapshot.name);
            let repair = "delete that folder, and crawl the site again if it was the newest";
            problems
                .extend(dir.check_store(&folder).err().map(|error| error.in_path(&folder, repair)));
        }
        // A view shares its snapshot's files, so it would only repeat that damage.
        if problems.is_empty() {
            problems.extend(dir.check_views().err());
        }
        let log = Log::of(&dir);
        problems.extend(log.read().map_or_else(Some, |contents| log.damage(&contents)));
        problems.extend(dir.read_tracks().err());
        if problems.is_empty() {
            problems.extend(self.open_site(site).err());
        }
        problems
    }
}

impl SiteDir {
    fn check_views(&self) -> Result<(), StoreError> {
        for name in site_dir::list(&self.views())? {
            let view = self.views().join(name);
            let repair = "delete that folder, which the next query rebuilds";
            self.check_store(&view).map_err(|error| error.in_path(&view, repair))?;
        }
        Ok(())
    }

    /// A folder that clean-up has just removed counts as sound.
    fn check_store(&self, folder: &Path) -> Result<(), StoreError> {
        self.open_at(folder)?.map_or(Ok(()), |graph| read_every_index(&graph.store))
    }
}

/// Reads a store through each of its six indexes, so that RocksDB verifies every checksum.
/// `Store::validate` would do that too, but never returns once it meets a damaged block.
fn read_every_index(store: &Store) -> Result<(), StoreError> {
    let hasher = RandomState::new();
    let mut seen = HashSet::new();
    let read = |mut quads: oxigraph::store::QuadIter<'_>| -> Result<(), StorageError> {
        quads.try_for_each(|quad| quad.map(drop))
    };
    for quad in store.iter() {
        let Quad { subject, predicate, object, graph_name } = &quad?;
        for graph in [None, Some(graph_name.as_ref())] {
            if seen.insert(hasher.hash_one((0, graph, subject))) {
                read(store.quads_for_pattern(Some(subject.as_ref()), None, None, graph))?;
            }
            if seen.insert(hasher.hash_one((1, graph, predicate))) {
                read(store.quads_for_pattern(None, Some(predicate.as_ref()), None, graph))?;
            }
            if seen.insert(hasher.hash_one((2, graph, object))) {
                read(store.quads_for_pattern(None, None, Some(object.as_ref()), graph))?;
            }
        }
    }
    Ok(store.named_graphs().try_for_each(|graph| graph.map(drop))?)
}
