//! Replay statistics, which each site keeps in one small file.
//!
//! A control is identified by its state, role, name and context, because its id can change with
//! each crawl.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::time::SystemTime;

use oxigraph::model::Literal;
use oxigraph::store::Store;

use super::encode::{quad, time};
use super::error::At;
use super::site_dir::SiteDir;
use super::vocab::{self as v, Node};
use super::{Graph, Home, Parts, StoreError};
use crate::disk;
use crate::model::{Control, SiteKey, StateId, TrackRecord, TrackRecords, Walked, digest};

const FILE: &str = "replay.json";

/// The most controls that are tracked. The least recently tried are evicted first.
const MOST: usize = 1000;

fn key(state: &StateId, control: &Control) -> String {
    let parts = [&state.0, &control.role, &control.name].into_iter().chain(&control.context);
    format!("{:016x}", digest(parts))
}

impl SiteDir {
    /// The statistics. A damaged file counts as empty.
    pub fn tracks(&self) -> Result<TrackRecords, StoreError> {
        match self.read_tracks() {
            Err(StoreError::DamagedPath { .. }) => Ok(TrackRecords::default()),
            other => other,
        }
    }

    /// The statistics, or an error if they are damaged.
    pub fn read_tracks(&self) -> Result<TrackRecords, StoreError> {
        let path = self.path.join(FILE);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(TrackRecords::default()),
            bytes => bytes.at(&path)?,
        };
        serde_json::from_slice(&bytes).map_err(|error| StoreError::DamagedPath {
            path,
            cause: error.to_string(),
            repair: "delete it, which resets the replay statistics",
        })
    }
}

impl Home {
    /// Adds replay attempts to a site's statistics. Graphs that are open already do not see them.
    pub fn note_walks(&self, site: &SiteKey, walks: &[Walked]) -> Result<(), StoreError> {
        if walks.is_empty() {
            return Ok(());
        }
        let dir = self.site_dir(site);
        dir.create()?;
        let _lock = dir.wait_for_lock("replay.lock")?;
        let TrackRecords(mut tracks) = dir.tracks()?;
        for Walked { state, control, worked } in walks {
            let fresh = || (state.clone(), TrackRecord::default());
            let (_, record) = tracks.entry(key(state, control)).or_insert_with(fresh);
            record.add(*worked, SystemTime::now());
        }
        let mut kept = Vec::from_iter(tracks);
        kept.sort_by_key(|(_, (_, record))| std::cmp::Reverse(record.last_try()));
        let bytes = serde_json::to_vec(&TrackRecords(kept.into_iter().take(MOST).collect()));
        let path = dir.path.join(FILE);
        bytes.map_err(io::Error::from).and_then(|bytes| disk::replace(&path, &bytes)).at(&path)
    }
}

impl Graph {
    /// A control's track record, as it was when the graph was opened.
    pub fn track_record(&self, state: &StateId, control: &Control) -> Option<TrackRecord> {
        self.tracks.0.get(&key(state, control)).map(|(_, record)| *record)
    }

    /// The graph's controls whose track records pass `wanted`, each with its state.
    pub fn tracked(
        &self,
        wanted: impl Fn(&TrackRecord) -> bool,
    ) -> Result<Vec<(StateId, Control, TrackRecord)>, StoreError> {
        let states = self.tracks.0.values().filter(|(_, record)| wanted(record));
        let mut found = Vec::new();
        for (id, state) in self.states(states.map(|(id, _)| id), Parts::CONTROLS)? {
            found.extend(state.controls.into_iter().filter_map(|control| {
                let record = self.track_record(&id, &control).filter(&wanted)?;
                Some((id.clone(), control, record))
            }));
        }
        Ok(found)
    }

    /// The track records as the facts of `graph:replay`.
    pub(super) fn replay_store(&self) -> Result<Store, StoreError> {
        let mut facts = HashSet::new();
        for (state, control, record) in self.tracked(|_| true)? {
            let node = self.names.node(Node::Track, &key(&state, &control));
            let fact = |property, value| quad(v::REPLAY, &node, property, value);
            let about = [
                (v::TYPE, v::TRACK_RECORD_CLASS.into_owned()),
                (v::ON_STATE, self.names.node(Node::State, &state.0)),
                (v::OF_CONTROL, self.names.node(Node::Control, &control.id().0)),
            ];
            facts.extend(about.map(|(property, value)| quad(v::REPLAY, &node, property, value)));
            facts.insert(fact(v::SUCCESSES, Literal::from(record.successes)));
            facts.insert(fact(v::FAILURES, Literal::from(record.failures)));
            facts.extend(record.last_success.map(|at| fact(v::LAST_SUCCESS, time(at))));
            facts.extend(record.last_failure.map(|at| fact(v::LAST_FAILURE, time(at))));
        }
        let store = Store::new()?;
        store.extend(facts)?;
        Ok(store)
    }
}
