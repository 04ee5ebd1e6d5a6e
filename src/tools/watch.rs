//! A caller that stays with its call: it hears of progress, and can stop the work.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

/// A step of long work.
#[derive(Clone, Debug, Serialize)]
pub struct Progress {
    /// What is happening, for a person.
    pub message: String,
    /// The same for a program. Each tool has its own shape.
    pub detail: Value,
}

/// The line to a caller. The default has nobody on it.
#[derive(Clone, Default)]
pub struct ProgressHandle {
    /// Cancelled when the caller no longer wants the result.
    pub stop: CancellationToken,
    /// When a wait for a job must end, because the caller would soon time out.
    pub deadline: Option<Instant>,
    listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl ProgressHandle {
    /// The line to a caller that waits for the work to end, or until its deadline.
    pub fn attended(listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..Self::default() }
    }

    /// Shortens a wait so that it ends by the deadline.
    pub fn limit(&self, wait: Duration) -> Duration {
        self.deadline.map_or(wait, |end| wait.min(end.saturating_duration_since(Instant::now())))
    }

    pub fn is_attended(&self) -> bool {
        self.listener.is_some()
    }

    pub fn report(&self, message: impl ToString, detail: &impl Serialize) {
        if let Some(listener) = &self.listener {
            let detail = serde_json::to_value(detail).unwrap_or_default();
            listener(Progress { message: message.to_string(), detail });
        }
    }
}
