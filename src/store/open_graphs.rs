//! The snapshots and views that a server keeps open between calls.
//!
//! Neither ever changes, and each call still looks up which is current. An open one holds up its own
//! clean-up, so none is kept for long.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::Graph;
use super::site_dir::READERS_LOCK;

/// How long a graph stays open, however often it is used.
const KEPT_FOR: Duration = Duration::from_secs(5);

const MOST_KEPT: usize = 4;

#[derive(Debug, Default)]
pub struct OpenGraphs(Mutex<Vec<(Instant, Graph)>>);

impl OpenGraphs {
    /// Starts a thread that closes the graphs in time, for as long as the result is held.
    pub fn start() -> Arc<Self> {
        let all = Arc::new(Self::default());
        let weak = Arc::downgrade(&all);
        std::thread::spawn(move || {
            while let Some(all) = Weak::upgrade(&weak) {
                all.kept().retain(|(opened, _)| opened.elapsed() < KEPT_FOR);
                drop(all);
                std::thread::sleep(KEPT_FOR / 10);
            }
        });
        all
    }

    fn kept(&self) -> MutexGuard<'_, Vec<(Instant, Graph)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The graph in a folder, unless someone has removed or replaced that by hand.
    pub fn get(&self, folder: &Path) -> Option<Graph> {
        let graph = self.kept().iter().rfind(|(_, graph)| graph.path == folder)?.1.clone();
        let (held, there) = (graph.lock.as_ref()?.metadata(), folder.join(READERS_LOCK).metadata());
        (held.ok()?.ino() == there.ok()?.ino()).then_some(graph)
    }

    pub fn add(&self, graph: &Graph) {
        let mut kept = self.kept();
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.push((Instant::now(), graph.clone()));
    }

    /// Closes the graphs in and below a folder.
    pub fn close_in(&self, folder: &Path) {
        self.kept().retain(|(_, graph)| !graph.path.starts_with(folder));
    }
}
