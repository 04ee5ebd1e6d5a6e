//! How one step ends.

use std::fmt::Display;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::browser::BrowserError;
use crate::flow::{FlowError, Status};

/// What a step has to report. As an error, it is a step that ended early.
#[derive(Debug)]
pub(super) struct StepOutcome {
    pub status: Status,
    pub message: String,
    pub details: Map<String, Value>,
}

pub(super) type OpResult<T = StepOutcome> = Result<T, StepOutcome>;

impl StepOutcome {
    pub fn new(status: Status, message: impl Display) -> Self {
        Self { status, message: message.to_string(), details: Map::new() }
    }

    pub fn ok(message: impl Display) -> Self {
        Self::new(Status::Ok, message)
    }

    /// The step was left out, and the run can still end well.
    pub fn skipped(reason: impl Display) -> Self {
        Self::new(Status::Skipped, &reason).with("reason", reason.to_string())
    }

    /// The step failed, and the run goes on.
    pub fn error(cause: impl Display) -> Self {
        Self::new(Status::Error, &cause).with("error", cause.to_string())
    }

    /// The run cannot go on.
    pub fn abort(cause: impl Display) -> Self {
        Self::new(Status::Aborted, &cause).with("error", cause.to_string())
    }

    /// Adds a detail, unless it is null or an empty list.
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        let value = serde_json::to_value(value).unwrap_or_default();
        if !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()) {
            self.details.insert(key.to_owned(), value);
        }
        self
    }

    /// Adds an object's keys as details, except the keys that every event has.
    pub fn with_all(self, object: impl Serialize) -> Self {
        let Ok(Value::Object(details)) = serde_json::to_value(object) else { return self };
        let is_free = |key: &str| !matches!(key, "op" | "status" | "step" | "message" | "type");
        let details = details.into_iter().filter(|(key, _)| is_free(key));
        details.fold(self, |outcome, (key, value)| outcome.with(&key, value))
    }
}

impl From<BrowserError> for StepOutcome {
    fn from(error: BrowserError) -> Self {
        match error {
            BrowserError::Download(_) => Self::error(error),
            _ => Self::abort(error),
        }
    }
}

impl From<FlowError> for StepOutcome {
    fn from(error: FlowError) -> Self {
        Self::abort(error)
    }
}
