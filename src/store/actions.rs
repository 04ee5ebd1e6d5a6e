//! A graph's actions: storing them at publish, and reading them.
//!
//! A finished or stopped crawl and an import have them in the store. Any other graph derives them
//! when they are first read, and keeps them in a file if it has a folder.

use std::path::{Path, PathBuf};

use oxigraph::model::Literal;
use oxigraph::store::Store;

use super::builder::{Builder, bulk_load};
use super::encode::quad;
use super::site_dir::SiteDir;
use super::vocab as v;
use super::{Graph, Parts, StoreError, query_file};
use crate::actions::Deriver;
use crate::disk;
use crate::model::Action;

/// The file that keeps the actions of a snapshot or view that has none stored.
const FILE: &str = "actions-1.json";

/// The actions that a store holds as one literal.
pub(super) struct PackedActions {
    pub actions: Vec<Action>,
    /// Whether the graph has changed since, so that only their ids still count.
    pub outdated: bool,
}

impl Graph {
    /// All actions, sorted by area.
    pub fn actions(&self) -> Result<&[Action], StoreError> {
        let _turn = self.actions.get().is_none().then(|| self.reading_actions.lock());
        if let Some(actions) = self.actions.get() {
            return Ok(actions);
        }
        let actions = match self.packed_actions()? {
            Some(PackedActions { actions, outdated: false }) => actions,
            packed => match self.actions_from_file() {
                Some(actions) => actions,
                None => {
                    let earlier = packed.as_ref().map(|packed| packed.actions.as_slice());
                    let actions = self.derive_actions(earlier.unwrap_or(&self.listed_actions))?;
                    self.save_actions(&actions);
                    actions
                }
            },
        };
        Ok(self.actions.get_or_init(|| actions))
    }

    /// Runs `work` while another thread reads the actions, which it will need later.
    pub fn while_reading_actions<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.actions.get().is_some() {
            return work();
        }
        std::thread::scope(|scope| {
            // The next reader meets any error again.
            scope.spawn(|| self.actions().ok());
            work()
        })
    }

    /// The action with an id.
    pub fn action(&self, id: &str) -> Result<Option<&Action>, StoreError> {
        Ok(self.actions()?.iter().find(|action| action.id == id))
    }

    /// Derives the actions from the states. One that is among `earlier` keeps its id.
    fn derive_actions(&self, earlier: &[Action]) -> Result<Vec<Action>, StoreError> {
        let mut deriver = Deriver::new(self.root_and_addresses()?);
        for state in self.each_state(&self.state_ids()?, Parts::ALL) {
            deriver.add(state?);
        }
        Ok(deriver.finish(earlier))
    }

    /// A literal that cannot be parsed counts as missing.
    pub(super) fn packed_actions(&self) -> Result<Option<PackedActions>, StoreError> {
        let rows = self.select(query_file!("list_actions"), &[])?;
        Ok(rows.first().and_then(|row| {
            let actions = serde_json::from_str(&row.text("json")).ok()?;
            Some(PackedActions { actions, outdated: row.get("outdated").is_some() })
        }))
    }

    /// Whether `graph:actions` in the store describes this graph.
    pub(super) fn has_stored_actions(&self) -> Result<bool, StoreError> {
        let has = |property| -> Result<bool, StoreError> {
            Ok(self.site_fact(v::DERIVED, property)?.is_some())
        };
        Ok(!has(v::ACTIONS_OUTDATED)? && has(v::PACKED_ACTIONS)?)
    }

    /// The actions whose ids a user may have seen. Nothing is derived.
    pub(super) fn known_actions(&self) -> Result<Vec<Action>, StoreError> {
        let packed = self.packed_actions()?.map(|packed| packed.actions);
        Ok(self.actions_from_file().or(packed).unwrap_or_default())
    }

    fn actions_file(&self) -> Option<PathBuf> {
        self.path.is_dir().then(|| self.path.join(FILE))
    }

    /// A damaged file counts as missing.
    fn actions_from_file(&self) -> Option<Vec<Action>> {
        serde_json::from_slice(&std::fs::read(self.actions_file()?).ok()?).ok()
    }

    /// Actions that cannot be saved, as on a read-only disk, are derived again by the next reader.
    fn save_actions(&self, actions: &[Action]) {
        if let Some(file) = self.actions_file()
            && !actions.is_empty()
        {
            disk::replace(&file, pack(actions).value().as_bytes()).ok();
        }
    }
}

impl SiteDir {
    /// The actions whose ids the next snapshot keeps. A damaged snapshot has none, because a new
    /// crawl is its repair.
    pub fn earlier_actions(&self) -> Vec<Action> {
        let current = self.open_current().ok().flatten();
        current.and_then(|graph| graph.known_actions().ok()).unwrap_or_default()
    }
}

impl Builder {
    /// Notes, with the next transaction, that actions must be derived again and keep these ids.
    pub fn keep_action_ids(&mut self, earlier: &[Action]) -> Result<(), StoreError> {
        self.set(v::DERIVED, v::PACKED_ACTIONS, Some(pack(earlier)))?;
        self.set(v::DERIVED, v::ACTIONS_OUTDATED, Some(true.into()))
    }

    /// Like [`Self::keep_action_ids`], for a copy of a snapshot.
    pub fn keep_action_ids_of(&mut self, snapshot: &Graph) -> Result<(), StoreError> {
        if snapshot.has_stored_actions()? {
            return self.set(v::DERIVED, v::ACTIONS_OUTDATED, Some(true.into()));
        }
        self.keep_action_ids(snapshot.actions()?)
    }
}

/// Derives the actions of a sealed store, and stores them in place of any that it has. They keep
/// the ids of `earlier`.
pub fn store_actions(store: &Store, earlier: &[Action]) -> Result<(), StoreError> {
    let graph = Graph::over(store.clone(), Path::new(""), None)?;
    let actions = graph.derive_actions(earlier)?;
    let site = &graph.names.site;
    let outdated = quad(v::DERIVED, site, v::ACTIONS_OUTDATED, Literal::from(true));
    // Until the last transaction, readers ignore the nodes.
    store.insert(&outdated)?;
    store.clear_graph(v::ACTIONS)?;
    bulk_load(store, graph.action_quads(&actions)?)?;
    let mut transaction = store.start_transaction()?;
    for old in store.quads_for_pattern(Some(site.into()), Some(v::PACKED_ACTIONS), None, None) {
        transaction.remove(&old?);
    }
    transaction.insert(&quad(v::DERIVED, site, v::PACKED_ACTIONS, pack(&actions)));
    transaction.remove(&outdated);
    Ok(transaction.commit()?)
}

pub(super) fn pack(actions: &[Action]) -> Literal {
    Literal::from(serde_json::to_string(actions).unwrap_or_default())
}

/// The actions in a literal from a file, less those whose ids are malformed or repeated.
pub(super) fn unpack_untrusted(json: &str) -> Vec<Action> {
    let mut actions: Vec<Action> = serde_json::from_str(json).unwrap_or_default();
    let mut seen = std::collections::HashSet::new();
    actions.retain(|Action { id, .. }| {
        id.starts_with(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit())
            && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
            && seen.insert(id.clone())
    });
    actions
}
