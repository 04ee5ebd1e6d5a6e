//! A reply while it is being written.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::json;

use super::conversation::Part;
use crate::tools::{Failure, ProgressHandle, Status};

const TEXT_BYTES: usize = 100_000;

/// The parts of a reply so far. Its clones share them.
#[derive(Clone)]
pub struct Reply {
    state: Arc<Mutex<State>>,
    progress: ProgressHandle,
}

#[derive(Default)]
struct State {
    parts: Vec<Part>,
    /// How many of the parts the caller has been given as they now are.
    reported: usize,
    text_bytes: usize,
}

impl Reply {
    pub fn new(progress: ProgressHandle) -> Self {
        Self { state: Arc::default(), progress }
    }

    /// Adds a piece of the model's prose.
    pub fn write(&self, piece: &str) -> Result<(), Failure> {
        let state = &mut *self.state();
        state.text_bytes += piece.len();
        if state.text_bytes > TEXT_BYTES {
            return Err(unfinished(format!("the reply is over {} kB", TEXT_BYTES / 1000)));
        }
        if let Some(Part::Text { text }) = state.parts.last_mut() {
            text.push_str(piece);
            state.reported = state.reported.min(state.parts.len() - 1);
        } else if !piece.trim().is_empty() {
            state.parts.push(Part::Text { text: piece.to_owned() });
        }
        Ok(())
    }

    /// Adds a part, unless it would show the same routes, places or remark a second time.
    pub fn add(&self, part: Part) {
        let parts = &mut self.state().parts;
        if matches!(part, Part::Lookup { .. } | Part::Flow { .. }) || !parts.contains(&part) {
            parts.push(part);
        }
    }

    /// Tells the caller what the reply is waiting for. It is not stored.
    pub fn announce(&self, activity: impl ToString) {
        self.progress.notice(activity);
    }

    /// Gives the caller each part that is new or has grown, with its index.
    pub fn report(&self) {
        let state = &mut *self.state();
        for (at, part) in state.parts.iter().enumerate().skip(state.reported) {
            self.progress.report("", &json!({"at": at, "part": part.shown()}));
        }
        state.reported = state.parts.len();
    }

    /// Whether it has more than look-ups and pwg's own remarks.
    pub fn has_content(&self) -> bool {
        self.state()
            .parts
            .iter()
            .any(|part| !matches!(part, Part::Lookup { .. } | Part::Note { .. }))
    }

    pub fn parts(&self) -> Vec<Part> {
        self.state().parts.clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Why a reply did not get to its end.
pub fn unfinished(cause: impl std::fmt::Display) -> Failure {
    Failure::new(Status::Failed, cause)
}
