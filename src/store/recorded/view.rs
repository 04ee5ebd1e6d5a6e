//! A view: a snapshot with the site's records applied. Like a snapshot, it never changes.
//!
//! It shares the snapshot's files, and is named for the snapshot and the length of the log. The
//! name of a view that skipped damaged lines also has their count, so that they are never forgotten.

use std::fs::{self, File};
use std::path::Path;

use oxigraph::store::Store;

use super::base::Base;
use super::layer;
use super::log::{Contents, Log};
use super::merge::{Merged, merge};
use crate::model::{CrawlReport, SiteKey};
use crate::store::builder::Builder;
use crate::store::error::At;
use crate::store::site_dir::{self, READERS_LOCK, SiteDir, VIEWS_LOCK};
use crate::store::{Graph, StoreError};

/// A view becomes the next base once it has this many records that its own base lacks.
const RECORDS_PER_BASE: usize = 12;

/// Reading more bytes of a write-ahead log than this takes longer than being rid of it.
const LONGEST_WRITE_LOG: u64 = 4 << 20;

/// The stop reason in the report of a site that has records but was never crawled.
const NOT_CRAWLED: &str = "not-crawled";

impl SiteDir {
    /// Opens the current snapshot with the records laid over it. If that view cannot be stored, as
    /// on a full or read-only disk, it opens an earlier view or the bare snapshot, with a warning.
    pub fn open_with_records(&self, site: &SiteKey) -> Result<Graph, StoreError> {
        let log = Log::of(self);
        let current = self.current()?.map(|snapshot| snapshot.name).unwrap_or_default();
        let usual = self.views().join(format!("{current}+{}", log.length()?));
        if let Ok(Some(view)) = self.open_at(&usual) {
            return Ok(view);
        }
        // If this fails, the view is built from the snapshot.
        if let Ok(Some(view)) = self.extend_base(site) {
            return Ok(view);
        }
        let contents = log.read()?;
        let damage = log.damage(&contents);
        let mut graph = match self.open_view(site, contents) {
            Ok(view) => view,
            Err(cause) => self.open_without_writing(site, &cause)?,
        };
        graph.warnings.extend(damage.as_ref().map(ToString::to_string));
        Ok(graph)
    }

    /// Makes the current view from a base and the records that have come since, if there is one.
    fn extend_base(&self, site: &SiteKey) -> Result<Option<Graph>, StoreError> {
        let (_lock, log) = (self.wait_for_lock(VIEWS_LOCK)?, Log::of(self));
        let snapshot = self.open_current()?;
        let name = snapshot.as_ref().map(Graph::name).unwrap_or_default();
        let Some(folder) = self.newest_base(&name).map(|base| self.views().join(base)) else {
            return Ok(None);
        };
        let Some((base, original)) = Base::read(&folder, &log).zip(self.open_at(&folder)?) else {
            return Ok(None);
        };
        let Contents { records, bad_lines, length } = log.read_from(base.covered)?;
        let number = site_dir::number_of(&name).unwrap_or(0);
        // A record from before the snapshot is judged against the crawled facts alone.
        if !bad_lines.is_empty() || records.iter().any(|record| record.snapshot < number) {
            return Ok(None);
        }
        let path = self.views().join(format!("{name}+{length}"));
        if path.exists() {
            return self.open_at(&path);
        }
        let is_base = records.len() >= RECORDS_PER_BASE;
        let view = self.make_view(&path, |building| {
            share_files(&folder, building)?;
            let (copy, snapshot) =
                (Store::open(building)?, snapshot.map_or_else(|| blank(site), Ok)?);
            let mut builder = Builder::continuing(copy, &snapshot, &original, base.builder)?;
            layer::write(&mut builder, &original, merge(&original, number, records)?)?;
            if is_base {
                Base::save(builder, &log, length, base.layers + 1, building);
            }
            Ok(())
        })?;
        drop(original);
        // A view that could not become a base leaves none, so that the next is built from the snapshot.
        let spared = folder.file_name().filter(|_| !is_base).and_then(|name| name.to_str());
        self.remove_views(spared).ok(); // The next new view tries again.
        Ok(Some(view))
    }

    /// Opens the view of these contents of the log, and makes it if it is missing or damaged.
    fn open_view(&self, site: &SiteKey, contents: Contents) -> Result<Graph, StoreError> {
        let place = |snapshot: Option<String>, contents: &Contents| {
            let skipped = match contents.bad_lines.len() {
                0 => String::new(),
                count => format!("+{count}"),
            };
            let snapshot = snapshot.unwrap_or_default();
            self.views().join(format!("{snapshot}+{}{skipped}", contents.length))
        };
        let current = self.current()?.map(|current| current.name);
        if let Ok(Some(view)) = self.open_at(&place(current, &contents)) {
            return Ok(view);
        }
        let _lock = self.wait_for_lock(VIEWS_LOCK)?;
        let (snapshot, log) = (self.open_current()?, Log::of(self));
        // Another reader may have compacted it meanwhile.
        let contents = if log.length()? < contents.length { log.read()? } else { contents };
        let path = place(snapshot.as_ref().map(Graph::name), &contents);
        if path.exists() {
            if let Ok(Some(view)) = self.open_at(&path) {
                return Ok(view);
            }
            self.remove_views(None)?;
        }
        // Views are named for lengths, so none of the old log may outlast it.
        let contents = log.compact(contents, || self.remove_views(None).unwrap_or(false));
        let path = place(snapshot.as_ref().map(Graph::name), &contents);
        let view = self.make_view(&path, |building| {
            let snapshot = match snapshot {
                Some(snapshot) => share_files(snapshot.path(), building).map(|()| snapshot)?,
                None => blank(site)?,
            };
            let number = site_dir::number_of(&snapshot.name()).unwrap_or(0);
            let merged = merge(&snapshot, number, contents.records)?;
            let is_base = contents.bad_lines.is_empty() && !merged.has_outdated_states;
            let builder = build(&snapshot, merged, Store::open(building)?)?;
            if is_base {
                Base::save(builder, &log, contents.length, 0, building);
            }
            Ok(())
        })?;
        self.remove_views(None).ok(); // The next new view tries again.
        Ok(view)
    }

    /// Has `fill` make a store in a folder, and opens that as the view at `path`. The caller must hold
    /// [`VIEWS_LOCK`].
    fn make_view(
        &self,
        path: &Path,
        fill: impl FnOnce(&Path) -> Result<(), StoreError>,
    ) -> Result<Graph, StoreError> {
        let building = self.path.join("building");
        site_dir::remove(&building)?;
        site_dir::create_private(&building)?;
        let built = fill(&building).and_then(|()| {
            drop_write_log(&building)?;
            File::create(building.join(READERS_LOCK)).at(&building)?;
            site_dir::create_private(&self.views())?;
            fs::rename(&building, path).at(&building)
        });
        // A partial view only wastes space. If removing it fails, the next build removes it.
        site_dir::remove(&building).ok();
        built?;
        let view = self.open_at(path)?;
        view.ok_or_else(|| StoreError::Damaged(format!("{} has lost files", path.display())))
    }

    /// Opens the latest view of the current snapshot, else that snapshot. A site with no snapshot
    /// is small enough to be built in memory.
    fn open_without_writing(
        &self,
        site: &SiteKey,
        cause: &StoreError,
    ) -> Result<Graph, StoreError> {
        let Some(snapshot) = self.open_current()? else {
            return self.view_in_memory(site);
        };
        let (prefix, length) = (format!("{}+", snapshot.name()), Log::of(self).length()?);
        let earlier =
            site_dir::list(&self.views()).unwrap_or_default().into_iter().filter_map(|name| {
                let covered: u64 = name.strip_prefix(&prefix)?.split('+').next()?.parse().ok()?;
                (covered <= length).then_some((covered, name))
            });
        let view =
            earlier.max().and_then(|(_, name)| self.open_at(&self.views().join(name)).ok()?);
        let missing = if view.is_some() { "the latest records" } else { "the records" };
        let mut graph = view.unwrap_or(snapshot);
        graph.warnings.push(format!(
            "{missing} that browsing and replays added to {site} are left out of this answer: {cause}"
        ));
        Ok(graph)
    }

    /// The graph of a site that has records and no snapshot, without writing to the disk.
    pub fn view_in_memory(&self, site: &SiteKey) -> Result<Graph, StoreError> {
        let (log, snapshot, store) = (Log::of(self), blank(site)?, Store::new()?);
        build(&snapshot, merge(&snapshot, 0, log.read()?.records)?, store.clone())?;
        let mut graph = Graph::over(store, log.path(), None)?.with_model(self.model.clone());
        graph.log_of = Some(site.clone());
        Ok(graph)
    }
}

/// Lays all records over the copy of a snapshot.
fn build(snapshot: &Graph, merged: Merged, copy: Store) -> Result<Builder, StoreError> {
    let mut builder = Builder::recording(copy, snapshot)?;
    builder.keep_action_ids_of(snapshot)?;
    layer::write(&mut builder, snapshot, merged)?;
    Ok(builder)
}

/// Copies a store. Its table files never change, so they can be linked instead of copied.
fn share_files(from: &Path, to: &Path) -> Result<(), StoreError> {
    for name in site_dir::list(from)? {
        let (old, new) = (from.join(&name), to.join(&name));
        let is_state = ["CURRENT", "MANIFEST", "OPTIONS"].iter().any(|it| name.starts_with(it));
        if name.ends_with(".sst") {
            fs::hard_link(&old, &new).or_else(|_| fs::copy(&old, &new).map(drop)).at(&new)?;
        } else if is_state || name.ends_with(".log") {
            fs::copy(&old, &new).at(&new)?;
        }
    }
    Ok(())
}

/// RocksDB keeps its write-ahead log even after a flush, and each reader would go through it.
fn drop_write_log(store: &Path) -> Result<(), StoreError> {
    let logs = site_dir::list(store)?.into_iter().filter(|name| name.ends_with(".log"));
    let bytes: u64 = logs.flat_map(|name| store.join(name).metadata()).map(|it| it.len()).sum();
    if bytes > LONGEST_WRITE_LOG {
        Store::open(store)?; // Recovery removes it.
    }
    Ok(())
}

/// An empty graph for a site.
fn blank(site: &SiteKey) -> Result<Graph, StoreError> {
    let store = Store::new()?;
    let (host, stopped) = (site.to_string(), NOT_CRAWLED.to_owned());
    let report = CrawlReport { host, stopped, ..CrawlReport::default() };
    Builder::new(store.clone(), site.as_str()).seal(&report)?;
    Graph::over(store, Path::new(""), None)
}
