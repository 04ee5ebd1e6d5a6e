//! Passing graphs to another process, which may have to open very many at once.

use std::cmp::Reverse;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxigraph::store::Store;
use serde::{Deserialize, Serialize};

use super::site_dir::SiteDir;
use super::{Graph, StoreError};
use crate::model::{SiteKey, TrackRecords};

/// A reference with which another process can open a graph. It protects the graph's files from
/// clean-up, but does not keep them open.
#[derive(Clone, Serialize, Deserialize)]
pub struct Handle {
    path: PathBuf,
    log_of: Option<SiteKey>,
    tracks: Arc<TrackRecords>,
    #[serde(skip)]
    _lock: Option<Arc<File>>,
}

impl Graph {
    /// Closes the graph, and returns what another process can open it with.
    pub fn into_handle(self) -> Handle {
        Handle { path: self.path, log_of: self.log_of, tracks: self.tracks, _lock: self.lock }
    }

    /// The same facts in memory, with no file open.
    fn copied_to_memory(self) -> Result<Self, StoreError> {
        let copy = Store::new()?;
        copy.extend(self.store.iter().collect::<Result<Vec<_>, _>>()?)?;
        Ok(Self::over(copy, &self.path, None)?.with_tracks(self.tracks))
    }
}

impl Handle {
    /// Opens graphs, in their order, and keeps at most `max_files` files open. The largest graphs
    /// stay on disk, and any that would exceed the limit are copied to memory.
    pub fn open_all(handles: &[Self], max_files: u64) -> Result<Vec<Graph>, StoreError> {
        let mut by_size: Vec<_> = handles.iter().map(Self::tables).enumerate().collect();
        by_size.sort_by_key(|(_, tables)| Reverse(tables.iter().sum::<u64>()));
        let mut files_left = max_files;
        let mut plan = Vec::new();
        for (index, tables) in by_size {
            let left = files_left.checked_sub(tables.len() as u64);
            files_left = left.unwrap_or(files_left);
            plan.push((left.is_some() || handles.len() == 1, index));
        }
        // The copies come first, because each needs its files while it is made.
        plan.sort_unstable();
        let mut graphs = Vec::new();
        for (stays_on_disk, index) in plan {
            let graph = handles[index].open()?;
            graphs.push((index, if stays_on_disk { graph } else { graph.copied_to_memory()? }));
        }
        graphs.sort_by_key(|(index, _)| *index);
        Ok(graphs.into_iter().map(|(_, graph)| graph).collect())
    }

    fn open(&self) -> Result<Graph, StoreError> {
        let path = &self.path;
        let graph = if let Some(site) = &self.log_of {
            let folder = path.parent().unwrap_or(Path::new(""));
            SiteDir { path: folder.to_owned(), model: None, open_graphs: None }.view_in_memory(site)
        } else if path.is_dir() {
            Graph::over(Store::open_read_only(path)?, path, None)
        } else {
            Graph::from_file(path)
        };
        Ok(graph?.with_tracks(self.tracks.clone()))
    }

    /// The sizes of the files that RocksDB keeps open for this graph.
    fn tables(&self) -> Vec<u64> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        let tables = entries.filter(|entry| entry.path().extension().is_some_and(|it| it == "sst"));
        tables.map(|entry| entry.metadata().map_or(0, |found| found.len())).collect()
    }
}
