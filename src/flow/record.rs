//! What a run reports: events as it goes, and a record at its end.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::artifacts::Artifact;
use crate::model::count;

/// Why a `paginate` ended, if it left pages unread.
pub(super) const PAGES_LEFT: &str = "max_pages was reached, and there are more";

/// How a step went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Started,
    Ok,
    DryRun,
    Skipped,
    Error,
    Aborted,
    Page,
    New,
    Dupe,
}

/// Something that happened in a run.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    /// The step's op, or run for the first and the last event.
    pub op: String,
    pub status: Status,
    /// The step's place in the document, such as steps[1].body[0].
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub step: String,
    /// One line for a person to read.
    pub message: String,
    /// What else there is to say of this op.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    /// No step failed. Some may have been skipped.
    #[default]
    Ok,
    /// It ran to its end, and a step failed.
    Error,
    /// It could not go on, or was stopped.
    Aborted,
}

/// All that a run did.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RunRecord {
    pub status: RunStatus,
    /// The flow's name.
    pub flow: String,
    /// The run's id in the history. Null for a dry run, which is not kept.
    pub id: Option<String>,
    /// When it began, in UTC.
    pub started_at: String,
    /// The name of its part of the artifact store.
    pub scope: String,
    /// Whether it only showed what it would do.
    pub dry_run: bool,
    /// Why it could not go on.
    pub aborted: Option<String>,
    /// How long it took, in seconds.
    pub duration_s: f64,
    /// The run's events.
    pub steps: Vec<Event>,
    /// The files that it downloaded, new or not.
    pub artifacts: Vec<Artifact>,
    /// The rows that it collected, by variable.
    pub collected: Map<String, Value>,
    pub stats: Stats,
    /// What may not be as the user expects.
    pub warnings: Vec<String>,
}

impl RunRecord {
    /// Adds a warning for each `paginate` that ended at its limit, unless it is there already.
    pub(super) fn warn_of_unread_pages(&mut self) {
        for Event { step, details, .. } in &self.steps {
            let is_cut = details.get("reason").is_some_and(|reason| reason == PAGES_LEFT);
            let (true, Some(pages)) = (is_cut, details.get("pages").and_then(Value::as_u64)) else {
                continue;
            };
            let pages = count(pages as usize, "page");
            let warning = format!("{step}: the list goes on after {pages}; raise max_pages");
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }
}

/// The counts of a run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Stats {
    pub steps_executed: usize,
    pub steps_skipped: usize,
    pub steps_failed: usize,
    pub artifacts_new: usize,
    pub artifacts_dupe: usize,
}
