//! The result of listing, replaying or exporting a timeline.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Step, Timeline};
use crate::live::downloads::SavedFile;
use crate::live::see::take;
use crate::live::{LiveError, ok};

/// The most bytes of steps, and of each other list, in a result.
const STEP_BYTES: usize = 16_000;
const LIST_BYTES: usize = 4000;

/// What was listed, replayed or exported.
#[derive(Default, Serialize, JsonSchema)]
pub struct TimelineReport {
    /// ok. After a replay also diverged, or stopped before a step that it may not or cannot run.
    pub status: String,
    /// The timeline's steps. After a replay, those that were verified.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    /// The number of the step at which a replay ended early.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_step: Option<usize>,
    /// Why it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The writes that a replay sent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<String>,
    /// The files that a replay downloaded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<SavedFile>,
    /// The file that an export wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The export itself, if no file was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<String>,
    /// The steps that an export lacks, each with the reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub omitted: Vec<String>,
    /// What a limit left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cut: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl TimelineReport {
    /// A report of success that holds nothing yet.
    pub fn ok() -> Self {
        Self { status: ok(), ..Self::default() }
    }

    /// Lists a timeline's steps, from the one with this number.
    pub fn listing(timeline: &Timeline, from: Option<usize>) -> Result<Self, LiveError> {
        let is_empty = timeline.steps.is_empty();
        let all = if is_empty { &[][..] } else { timeline.steps_from(from)? };
        let (steps, left) = take(all.iter().map(Step::line), STEP_BYTES);
        let next = all.get(steps.len()).map(|step| step.number);
        let more =
            next.map(|next| format!("{left} more steps follow; list from {next} to see them."));
        Ok(Self { steps, cut: more.into_iter().chain(timeline.cut()).collect(), ..Self::ok() })
    }

    /// Keeps the last steps that fit, and the start of each other list.
    pub fn bounded(mut self) -> Self {
        let (mut steps, left) = take(self.steps.drain(..).rev(), STEP_BYTES);
        steps.reverse();
        self.steps = steps;
        self.cut.extend((left > 0).then(|| format!("{left} earlier steps are not listed.")));
        let lists = [
            ("writes", &mut self.sent),
            ("omissions", &mut self.omitted),
            ("notes", &mut self.notes),
        ];
        for (name, list) in lists {
            let (kept, left) = take(list.drain(..), LIST_BYTES);
            *list = kept;
            self.cut.extend((left > 0).then(|| format!("{left} more {name} are not listed.")));
        }
        self
    }
}
