//! Changes and replay statistics that are recorded between crawls.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::{Change, Control, StateId};

/// How long a failed replay makes routes avoid a control.
const RECENT: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The detour, in clicks, that is worth taking round a control that never works.
const DETOUR: f64 = 4.0;

/// Who or what recorded a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Provenance {
    /// The route walker, which found the app changed.
    Repair,
    /// The small crawl that `ask` runs on a miss.
    Ask,
    /// An agent in a live session.
    Agent,
    /// A person in a live session.
    Person,
}

impl Provenance {
    /// Whether its records still count after a later crawl. Agents and people reach states that a
    /// crawl cannot.
    pub fn outlasts_crawls(self) -> bool {
        matches!(self, Self::Agent | Self::Person)
    }
}

/// A change that was seen outside a crawl.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedChange {
    pub by: Provenance,
    pub at: SystemTime,
    /// The number of the snapshot that was current, or 0.
    pub snapshot: u64,
    pub change: Change,
}

/// One attempt to click a control during a replay.
#[derive(Clone, Debug)]
pub struct Walked {
    pub state: StateId,
    pub control: Control,
    /// Whether it led where the graph says.
    pub worked: bool,
}

/// The replay successes and failures of one control on one state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TrackRecord {
    pub successes: u32,
    pub failures: u32,
    pub last_success: Option<SystemTime>,
    pub last_failure: Option<SystemTime>,
}

/// A site's track records, each with its state, by a hash of the state and the control.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TrackRecords(pub BTreeMap<String, (StateId, TrackRecord)>);

impl TrackRecord {
    /// Counts one more try.
    pub fn add(&mut self, worked: bool, at: SystemTime) {
        let (count, last) = if worked {
            (&mut self.successes, &mut self.last_success)
        } else {
            (&mut self.failures, &mut self.last_failure)
        };
        (*count, *last) = (count.saturating_add(1), Some(at));
    }

    /// When it was last tried.
    pub fn last_try(&self) -> Option<SystemTime> {
        self.last_success.max(self.last_failure)
    }

    /// How many extra clicks a route may take to avoid the control. It is 0 without a recent
    /// failure, grows with the share of failures, and is highest if the last attempt failed.
    pub fn detour(&self, now: SystemTime) -> f64 {
        let is_recent = |at| now.duration_since(at).unwrap_or_default() < RECENT;
        if !self.last_failure.is_some_and(is_recent) {
            return 0.0;
        }
        let failures = f64::from(self.failures);
        let share = failures / (failures + f64::from(self.successes)).max(1.0);
        let is_broken = self.last_failure > self.last_success;
        DETOUR * (share + f64::from(is_broken)) / 2.0
    }
}
