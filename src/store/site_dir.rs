//! One site's folder: its format, its working store, its snapshots and their views.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use oxigraph::store::Store;

use super::error::At;
use super::open_graphs::OpenGraphs;
use super::{Graph, StoreError};
use crate::disk;

/// The version of the layout and the vocabulary.
const FORMAT: u32 = 1;

/// Ends the name of a snapshot of a crawl that was still running or was interrupted.
const PARTIAL: &str = "-partial";

/// The file in a snapshot or a view that its readers share a lock on.
pub const READERS_LOCK: &str = "readers.lock";

/// The lock that is held while a site's views are made or removed.
pub const VIEWS_LOCK: &str = "views.lock";

/// One published version of a site's graph.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Snapshot {
    /// Counts up with each snapshot of the site.
    pub number: u64,
    /// The number and the time in UTC, as in `12-20260131T093000Z`.
    pub name: String,
    /// Whether its crawl ran out of work or of budget.
    pub finished: bool,
}

/// One site's folder.
pub struct SiteDir {
    pub path: PathBuf,
    /// The folder of the sentence encoder for its graphs.
    pub model: Option<PathBuf>,
    pub open_graphs: Option<Arc<OpenGraphs>>,
}

/// Creates a folder, and those above it, for the user alone.
pub fn create_private(path: &Path) -> Result<(), StoreError> {
    disk::create_private(path).at(path)
}

/// The names in a folder, which need not exist.
pub fn list(path: &Path) -> Result<Vec<String>, StoreError> {
    let entries = match fs::read_dir(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.at(path)?,
    };
    entries.map(|entry| Ok(entry.at(path)?.file_name().to_string_lossy().into_owned())).collect()
}

/// Removes a folder or a file, which need not exist.
pub fn remove(path: &Path) -> Result<(), StoreError> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.at(path),
    }
}

/// The number in a snapshot's name.
pub fn number_of(name: &str) -> Option<u64> {
    name.split_once('-')?.0.parse().ok()
}

/// Removes a folder so that a crash cannot leave half of it under its name.
fn discard(path: &Path, trash: &Path) -> Result<(), StoreError> {
    remove(trash)?;
    if path.exists() {
        fs::rename(path, trash).at(path)?;
    }
    remove(trash)
}

impl SiteDir {
    pub fn views(&self) -> PathBuf {
        self.path.join("views")
    }

    /// Waits for a lock file in the folder. The lock is released when the result is dropped.
    pub fn wait_for_lock(&self, name: &str) -> Result<File, StoreError> {
        let path = self.path.join(name);
        disk::lock(&path).at(&path)
    }

    /// Removes the views that nobody is reading, but for the `spared` one, and returns whether none is
    /// left. The caller must hold [`VIEWS_LOCK`].
    pub fn remove_views(&self, spared: Option<&str>) -> Result<bool, StoreError> {
        for name in list(&self.views())?.into_iter().filter(|name| Some(&**name) != spared) {
            let view = self.views().join(name);
            if let Some(_lock) = self.lock_out_readers(&view, false)? {
                discard(&view, &self.path.join("building"))?;
            }
        }
        Ok(list(&self.views())?.is_empty())
    }

    pub fn working(&self) -> PathBuf {
        self.path.join("working")
    }

    pub fn snapshot_dir(&self, name: &str) -> PathBuf {
        self.path.join("snapshots").join(name)
    }

    /// Refuses a folder that a later release wrote.
    pub fn check_format(&self) -> Result<(), StoreError> {
        let path = self.path.join("format");
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            text => text.at(&path)?,
        };
        match text.trim().parse() {
            Ok(found) if found > FORMAT => {
                Err(StoreError::NewerFormat { path: self.path.clone(), found, supported: FORMAT })
            }
            // A file left empty by a full disk names no later format.
            _ => Ok(()),
        }
    }

    /// Makes the folder, if need be, and notes its format.
    pub fn create(&self) -> Result<(), StoreError> {
        self.check_format()?;
        create_private(&self.path)?;
        let format = self.path.join("format");
        let text = format!("{FORMAT}\n");
        if fs::read(&format).is_ok_and(|found| found == text.as_bytes()) {
            return Ok(());
        }
        disk::replace(&format, text.as_bytes()).at(&format)
    }

    /// Makes an empty folder for a working store, in place of any earlier one.
    pub fn start_working(&self) -> Result<(), StoreError> {
        self.create()?;
        self.drop_working()?;
        create_private(&self.working())
    }

    pub fn drop_working(&self) -> Result<(), StoreError> {
        discard(&self.working(), &self.path.join("trash"))
    }

    /// The snapshots, newest first.
    pub fn snapshots(&self) -> Result<Vec<Snapshot>, StoreError> {
        let parse = |name: String| {
            let number = number_of(&name)?;
            Some(Snapshot { number, finished: !name.ends_with(PARTIAL), name })
        };
        let mut all: Vec<_> =
            list(&self.path.join("snapshots"))?.into_iter().filter_map(parse).collect();
        all.sort_by(|a, b| b.cmp(a));
        Ok(all)
    }

    /// The newest finished snapshot, or the newest of all while none is finished.
    pub fn current(&self) -> Result<Option<Snapshot>, StoreError> {
        let all = self.snapshots()?;
        Ok(all.iter().find(|snapshot| snapshot.finished).or(all.first()).cloned())
    }

    /// Opens the [current](Self::current) snapshot.
    pub fn open_current(&self) -> Result<Option<Graph>, StoreError> {
        let mut gone = None;
        loop {
            let Some(current) = self.current()? else {
                return Ok(None);
            };
            if let Some(graph) = self.open(&current.name)? {
                return Ok(Some(graph));
            }
            // It was probably replaced just now. If it is listed a second time, it is damaged.
            if gone.replace(current.number) == Some(current.number) {
                let path = self.snapshot_dir(&current.name);
                return Err(StoreError::Damaged(format!("{} has lost files", path.display())));
            }
        }
    }

    /// Opens a snapshot, unless clean-up has removed it.
    pub fn open(&self, name: &str) -> Result<Option<Graph>, StoreError> {
        self.open_at(&self.snapshot_dir(name))
    }

    /// Opens the folder of a snapshot or a view, unless clean-up has removed it.
    pub fn open_at(&self, dir: &Path) -> Result<Option<Graph>, StoreError> {
        self.check_format()?;
        if let Some(graph) = self.open_graphs.as_ref().and_then(|open| open.get(dir)) {
            return Ok(Some(graph.with_model(self.model.clone())));
        }
        let path = dir.join(READERS_LOCK);
        let lock = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                if dir.symlink_metadata().is_err() {
                    return Ok(None);
                }
                return Err(StoreError::Damaged(format!("{} is missing", path.display())));
            }
            lock => lock.at(&path)?,
        };
        lock.lock_shared().at(&path)?;
        if !path.exists() {
            return Ok(None);
        }
        let store = Store::open_read_only(dir)
            .map_err(|error| StoreError::unreadable(error.to_string()))?;
        let graph = Graph::over(store, dir, Some(lock))?;
        self.open_graphs.iter().for_each(|open| open.add(&graph));
        Ok(Some(graph.with_model(self.model.clone())))
    }

    /// Locks readers out of a snapshot or a view. Without `wait`, returns `None` if it is being read.
    fn lock_out_readers(&self, dir: &Path, wait: bool) -> Result<Option<File>, StoreError> {
        self.open_graphs.iter().for_each(|open| open.close_in(dir));
        let path = dir.join(READERS_LOCK);
        if wait { disk::lock(&path).map(Some) } else { disk::try_lock(&path) }.at(&path)
    }

    /// Copies a store to a new snapshot, which appears whole or not at all. Returns its name.
    pub fn publish(&self, store: &Store, finished: bool) -> Result<String, StoreError> {
        let number = self.snapshots()?.first().map_or(1, |newest| newest.number + 1);
        let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let suffix = if finished { "" } else { PARTIAL };
        let name = format!("{number}-{}{suffix}", time.replace(['-', ':'], ""));
        let staging = self.path.join("staging");
        remove(&staging)?;
        create_private(&staging)?;
        create_private(&self.path.join("snapshots"))?;
        let copy = staging.join("copy");
        let published = store.backup(&copy).map_err(StoreError::from).and_then(|()| {
            File::create(copy.join(READERS_LOCK)).at(&copy)?;
            fs::rename(&copy, self.snapshot_dir(&name)).at(&copy)
        });
        let cleared = remove(&staging);
        published.and(cleared).map(|()| name)
    }

    /// Publishes, as a finished snapshot, a new store that is filled apart from the working one.
    pub fn publish_new(
        &self,
        fill: impl FnOnce(&Store) -> Result<(), StoreError>,
    ) -> Result<String, StoreError> {
        let folder = self.path.join("filling");
        remove(&folder)?;
        let published = Store::open(&folder).map_err(StoreError::from).and_then(|store| {
            fill(&store)?;
            store.flush()?;
            store.optimize()?;
            self.publish(&store, true)
        });
        // A failure here is ignored, as leftovers are removed the next time.
        remove(&folder).ok();
        published
    }

    /// Removes all but the newest snapshot and the newest `keep` finished ones. One that is being
    /// read stays until the next time.
    pub fn clean(&self, keep: usize) -> Result<(), StoreError> {
        let mut finished = 0;
        for (position, snapshot) in self.snapshots()?.iter().enumerate() {
            finished += usize::from(snapshot.finished);
            if position > 0 && !(snapshot.finished && finished <= keep) {
                self.remove_snapshot(snapshot, false)?;
            }
        }
        Ok(())
    }

    /// Removes the whole folder, waiting for readers to end.
    pub fn remove_all(&self) -> Result<(), StoreError> {
        for snapshot in self.snapshots()?.iter().rev() {
            self.remove_snapshot(snapshot, true)?;
        }
        while self.path.is_dir() {
            let lock = self.wait_for_lock(VIEWS_LOCK)?;
            if self.remove_views(None)? {
                return remove(&self.path);
            }
            // Release the lock, as a reader may need it to open another view before it finishes.
            drop(lock);
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }

    fn remove_snapshot(&self, snapshot: &Snapshot, wait: bool) -> Result<(), StoreError> {
        let dir = self.snapshot_dir(&snapshot.name);
        let Some(_lock) = self.lock_out_readers(&dir, wait)? else { return Ok(()) };
        discard(&dir, &self.path.join("trash"))
    }
}
