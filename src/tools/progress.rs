//! Reporting the progress of a call, and cancelling it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::Failure;
use super::runtime::{block_on, cancel_on_signal};

/// A step of long work.
#[derive(Clone, Debug, Serialize)]
pub struct Progress {
    /// What is happening, for a person.
    pub message: String,
    /// The same for a program. Each tool has its own shape.
    pub detail: Value,
    #[serde(skip)]
    pub kind: ProgressKind,
}

/// How a terminal shows a [`Progress`].
#[derive(Clone, Copy, Debug)]
pub enum ProgressKind {
    Notice,
    Warning,
    /// Moves the progress bar. Where no bar can be drawn, only a milestone is printed.
    Bar {
        done: usize,
        total: usize,
        is_milestone: bool,
    },
}

/// Reports progress and carries cancellation. The default does neither.
#[derive(Clone, Default)]
pub struct ProgressHandle {
    /// Cancelled when the caller no longer wants the result.
    pub stop: CancellationToken,
    /// When a wait for a job must end, because the caller would soon time out.
    pub deadline: Option<Instant>,
    stops_on_signal: bool,
    listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl ProgressHandle {
    /// The handle of a caller that listens until the work ends, or until its deadline.
    pub fn attended(listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..Self::default() }
    }

    /// Lets SIGINT and SIGTERM cancel the work, for a process that runs only this call.
    pub fn stopping_on_signal(self) -> Self {
        Self { stops_on_signal: true, ..self }
    }

    /// Runs async work that obeys [`Self::stop`]. Signals are caught only from here on, so that
    /// Ctrl-C still ends the work that cannot be cancelled.
    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> Result<T, Failure> {
        block_on(async {
            if self.stops_on_signal {
                cancel_on_signal(&self.stop);
            }
            work.await
        })
    }

    /// Shortens a wait so that it ends by the deadline.
    pub fn limit(&self, wait: Duration) -> Duration {
        self.deadline.map_or(wait, |end| wait.min(end.saturating_duration_since(Instant::now())))
    }

    pub fn is_attended(&self) -> bool {
        self.listener.is_some()
    }

    pub fn report(&self, message: impl ToString, detail: &impl Serialize) {
        self.send(ProgressKind::Notice, message, detail);
    }

    pub fn notice(&self, message: impl ToString) {
        self.send(ProgressKind::Notice, message, &());
    }

    pub fn warn(&self, message: impl ToString) {
        self.send(ProgressKind::Warning, message, &());
    }

    /// Reports that `done` of `total` steps are over.
    pub fn advance(&self, done: usize, total: usize, is_milestone: bool, message: impl ToString) {
        let detail = json!({"done": done, "total": total});
        self.send(ProgressKind::Bar { done, total, is_milestone }, message, &detail);
    }

    fn send(&self, kind: ProgressKind, message: impl ToString, detail: &impl Serialize) {
        if let Some(listener) = &self.listener {
            let detail = serde_json::to_value(detail).unwrap_or_default();
            listener(Progress { message: message.to_string(), detail, kind });
        }
    }
}
