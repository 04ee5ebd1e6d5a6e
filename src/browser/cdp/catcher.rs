//! Letting a window save one file, and waiting for it.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::timeout_at;

use super::Devtools;
use super::catch::{Catch, DownloadResult, DownloadTrigger};
use crate::browser::BrowserError;

/// A set catch. Dropping it cancels a file that is still coming, and forbids downloads again.
pub struct DownloadWatcher(Devtools);

impl DownloadWatcher {
    /// Lets a window save files in a folder, which must be an absolute path.
    pub async fn set(
        window: Devtools,
        folder: &Path,
        bait: DownloadTrigger,
    ) -> Result<Self, BrowserError> {
        let catcher = Self(window);
        catcher.0.context.catch.send_replace(Some(Catch::new(bait)));
        // What a service worker answers is not paused, so it would replace the page.
        catcher.bypass_service_worker(bait == DownloadTrigger::Url);
        let folder = folder.to_string_lossy();
        let allow =
            json!({ "behavior": "allowAndName", "downloadPath": folder, "eventsEnabled": true });
        catcher.0.call_in_context("Browser.setDownloadBehavior", allow).await?;
        Ok(catcher)
    }

    /// Waits for the file for as long as it keeps coming, for `silence` when a request is
    /// unanswered, and for `grace` when none is.
    pub async fn wait(
        &self,
        silence: Duration,
        grace: Duration,
    ) -> Result<DownloadResult, BrowserError> {
        self.0.context.catching(Catch::begin_waiting);
        let mut news = self.0.context.catch.subscribe();
        while self.0.connection.is_open() {
            let outcome =
                news.borrow_and_update().as_ref().map(|catch| catch.outcome(silence, grace));
            match outcome.unwrap_or(Ok(DownloadResult::Nothing(None))) {
                Ok(caught) => return Ok(caught),
                Err(time) => drop(timeout_at(time, news.changed()).await), // Either way, look again.
            }
        }
        Err(BrowserError::Closed)
    }

    fn bypass_service_worker(&self, bypass: bool) {
        let setting = json!({ "bypass": bypass });
        self.0.connection.tell(&self.0.session, "Network.setBypassServiceWorker", setting);
    }
}

impl Drop for DownloadWatcher {
    fn drop(&mut self) {
        let tell = |method, mut params: Value| {
            params["browserContextId"] = self.0.context_id.as_str().into();
            self.0.connection.tell("", method, params);
        };
        if let Some(id) = self.0.context.catch.send_replace(None).and_then(Catch::unfinished) {
            tell("Browser.cancelDownload", json!({ "guid": id }));
        }
        tell("Browser.setDownloadBehavior", json!({ "behavior": "deny", "eventsEnabled": true }));
        self.bypass_service_worker(false);
    }
}
