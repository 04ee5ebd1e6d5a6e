//! A view: a snapshot with the site's records applied. Like a snapshot, it never changes.
//!
//! It shares the snapshot's files, and is named for the snapshot and the length of the log. The
//! name of a view that skipped damaged lines also has their count, so that they are never forgotten.

use std::fs::{self, File};
use std::path::Path;

use oxigraph::model::{NamedNode, Term};
use oxigraph::store::Store;

use super::log::{Contents, Log};
use super::merge::{Merged, Stamp, merge};
use crate::model::{Change, CrawlReport, RecordedChange, SiteKey, Subgraph};
use crate::store::builder::Builder;
use crate::store::encode::{quad, time, variant};
use crate::store::error::At;
use crate::store::site_dir::{self, READERS_LOCK, SiteDir, VIEWS_LOCK};
use crate::store::vocab::{self as v, Name, Node};
use crate::store::{Graph, StoreError};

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
        let contents = log.read()?;
        let damage = log.damage(&contents);
        let mut graph = match self.open_view(site, contents) {
            Ok(view) => view,
            Err(cause) => self.open_without_writing(site, &cause)?,
        };
        graph.warnings.extend(damage.as_ref().map(ToString::to_string));
        Ok(graph)
    }

    /// Opens the view of these contents of the log, and makes it if it is missing or damaged.
    fn open_view(&self, site: &SiteKey, contents: Contents) -> Result<Graph, StoreError> {
        let skipped = match contents.bad_lines.len() {
            0 => String::new(),
            count => format!("+{count}"),
        };
        let place = |snapshot: Option<String>| {
            let snapshot = snapshot.unwrap_or_default();
            self.views().join(format!("{snapshot}+{}{skipped}", contents.length))
        };
        if let Ok(Some(view)) = self.open_at(&place(self.current()?.map(|current| current.name))) {
            return Ok(view);
        }
        let _lock = self.wait_for_lock(VIEWS_LOCK)?;
        let snapshot = self.open_current()?;
        let path = place(snapshot.as_ref().map(Graph::name));
        if path.exists() {
            if let Ok(Some(view)) = self.open_at(&path) {
                return Ok(view);
            }
            self.remove_views()?;
        }
        let building = self.path.join("building");
        site_dir::remove(&building)?;
        let built = build(site, snapshot, contents.records, &building).and_then(|()| {
            site_dir::create_private(&self.views())?;
            fs::rename(&building, &path).at(&building)
        });
        // A partial view only wastes space. If removing it fails, the next build removes it.
        site_dir::remove(&building).ok();
        built?;
        let view = self.open_at(&path)?;
        self.remove_views().ok(); // The next new view tries again.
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
        write(&snapshot, merge(&snapshot, 0, log.read()?.records)?, store.clone())?;
        let mut graph = Graph::over(store, log.path(), None)?.with_model(self.model.clone());
        graph.log_of = Some(site.clone());
        Ok(graph)
    }
}

/// Stores a view in a new folder.
fn build(
    site: &SiteKey,
    snapshot: Option<Graph>,
    records: Vec<RecordedChange>,
    folder: &Path,
) -> Result<(), StoreError> {
    site_dir::create_private(folder)?;
    let number = snapshot.as_ref().and_then(|graph| site_dir::number_of(&graph.name()));
    let snapshot = match snapshot {
        Some(snapshot) => share_files(snapshot.path(), folder).map(|()| snapshot)?,
        None => blank(site)?,
    };
    write(&snapshot, merge(&snapshot, number.unwrap_or(0), records)?, Store::open(folder)?)?;
    File::create(folder.join(READERS_LOCK)).map(drop).at(folder)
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

/// An empty graph for a site.
fn blank(site: &SiteKey) -> Result<Graph, StoreError> {
    let store = Store::new()?;
    let (host, stopped) = (site.to_string(), NOT_CRAWLED.to_owned());
    let report = CrawlReport { host, stopped, ..CrawlReport::default() };
    Builder::new(store.clone(), site.as_str()).seal(&report)?;
    Graph::over(store, Path::new(""), None)
}

/// Writes the merged records into a copy of the snapshot.
fn write(snapshot: &Graph, merged: Merged, store: Store) -> Result<(), StoreError> {
    let Merged { graph, state_stamps, control_stamps } = merged;
    let Subgraph { root, states, addresses, unvisited } = graph;
    let mut builder = Builder::recording(store.clone(), snapshot)?;
    let names = builder.names.clone();
    let root = root.or_else(|| state_stamps.iter().min_by_key(|it| it.1.1).map(|it| it.0.clone()));
    let mut report = snapshot.report().clone();
    if let Some(first) = root.as_ref().and_then(|id| states.get(id))
        && report.start.is_empty()
    {
        report.start.clone_from(&first.url);
    }
    let (addresses, unvisited) = (Vec::from_iter(addresses), Vec::from_iter(unvisited));
    builder.commit(&Change { root, addresses, unvisited, ..Change::default() })?;

    let mut members = Vec::new();
    for (id, state) in states {
        let node = names.node(Node::State, &id.0);
        members.extend(remove_node(&mut builder, &node, &[v::CONTROL, v::FORM, v::COLLECTION])?);
        builder.forget_state(&id);
        let controls = state.controls.iter().map(|control| control.id());
        let controls = controls
            .filter_map(|id| Some((names.node(Node::Control, &id.0), control_stamps.get(&id)?)));
        for (node, stamp) in controls.chain(state_stamps.get(&id).map(|stamp| (node, stamp))) {
            if names.id_if(Node::State, &node).is_some()
                || snapshot.value(v::CRAWL, &node, v::TYPE)?.is_none()
            {
                add_stamp(&mut builder, &node, *stamp);
            }
        }
        builder.commit(&Change { states: vec![state], ..Change::default() })?;
    }
    for (property, member) in members {
        let mut holders =
            store.quads_for_pattern(None, Some(property), Some(member.as_ref().into()), None);
        if holders.next().transpose()?.is_none() {
            builder.forget_form(&v::id_of(&member));
            for (_, part) in remove_node(&mut builder, &member, &[v::FIELD, v::ITEM])? {
                remove_node(&mut builder, &part, &[])?;
            }
        }
    }
    builder.add_adjacency()?;
    builder.keep_action_ids_of(snapshot)?;
    builder.seal(&report)?;
    Ok(store.flush()?)
}

fn add_stamp(builder: &mut Builder, node: &NamedNode, (by, at): Stamp) {
    builder.edit.insert([
        quad(v::RECORDED, node, v::RECORDED_BY, variant(by)),
        quad(v::RECORDED, node, v::RECORDED_AT, time(at)),
    ]);
}

/// Removes a node's quads, except its stored route. Returns the nodes that it had under the
/// properties `parts`.
fn remove_node(
    builder: &mut Builder,
    node: &NamedNode,
    parts: &[Name],
) -> Result<Vec<(Name, NamedNode)>, StoreError> {
    let mut found = Vec::new();
    for fact in builder.store.quads_for_pattern(Some(node.into()), None, None, None) {
        let fact = fact?;
        if let Term::NamedNode(part) = &fact.object {
            let property = parts.iter().find(|&&property| fact.predicate == property);
            found.extend(property.map(|&property| (property, part.clone())));
        }
        let is_route = fact.graph_name == v::DERIVED.into()
            && ![v::PACKED, v::UNSTEADY].contains(&fact.predicate.as_ref());
        builder.edit.remove((!is_route).then_some(fact));
    }
    Ok(found)
}
