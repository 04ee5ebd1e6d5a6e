//! Raw CDP on one window, for what only Chromium can do.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::broadcast;

use super::targets::Context;
use crate::browser::BrowserError;
use crate::browser::rpc::Connection;

/// Something that a window, or a frame, worker or popup of it, has reported.
#[derive(Debug)]
pub struct Reported {
    pub method: String,
    pub params: Value,
}

/// The line to one window's page.
#[derive(Clone)]
pub struct Devtools {
    pub(super) connection: Arc<Connection>,
    pub(super) context: Arc<Context>,
    pub(super) context_id: String,
    pub(super) session: String,
}

impl Devtools {
    /// Sends a command to the page.
    pub async fn call(&self, method: &str, params: Value) -> Result<Value, BrowserError> {
        self.connection.call(&self.session, method, params).await
    }

    /// Sends a command to the browser about the window's browser context.
    pub async fn call_in_context(
        &self,
        method: &str,
        mut params: Value,
    ) -> Result<Value, BrowserError> {
        params["browserContextId"] = self.context_id.as_str().into();
        self.connection.call("", method, params).await
    }

    /// The window's events from now on. A reader that falls far behind loses the oldest.
    pub fn events(&self) -> broadcast::Receiver<Arc<Reported>> {
        self.context.reports.subscribe()
    }
}
