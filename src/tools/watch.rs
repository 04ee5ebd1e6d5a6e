//! A caller that stays with its call: it hears of progress, and can stop the work.

use std::sync::Arc;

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
pub struct Watch {
    /// Cancelled when the caller no longer wants the result.
    pub stop: CancellationToken,
    listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Watch {
    /// The line to a caller that waits however long the work takes.
    pub fn attended(listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { stop: CancellationToken::new(), listener: Some(Arc::new(listener)) }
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
