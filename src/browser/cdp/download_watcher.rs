//! Letting a window save one file, and waiting for it.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::timeout_at;

use super::Devtools;
use super::download::{DownloadResult, DownloadTrigger, ExpectedDownload};
use super::setup::deny_downloads;
use crate::browser::BrowserError;

/// Permission for a window to save one file. Dropping it cancels a file that is still coming, and forbids downloads again.
pub struct DownloadWatcher(Devtools);

impl DownloadWatcher {
    /// Lets a window save files in a folder, which must be an absolute path.
    pub async fn set(
        window: Devtools,
        folder: &Path,
        trigger: DownloadTrigger,
    ) -> Result<Self, BrowserError> {
        let watcher = Self(window);
        watcher.0.context.download.send_replace(Some(ExpectedDownload::new(trigger)));
        // What a service worker answers is not paused, so it would replace the page.
        watcher.bypass_service_worker(trigger == DownloadTrigger::Url);
        let folder = folder.to_string_lossy();
        let allow =
            json!({ "behavior": "allowAndName", "downloadPath": folder, "eventsEnabled": true });
        watcher.0.call_in_context("Browser.setDownloadBehavior", allow).await?;
        Ok(watcher)
    }

    /// Waits for the file. It gives up when nothing has arrived for `silence` while a request is
    /// pending, or for `grace` while none is.
    pub async fn wait(
        &self,
        silence: Duration,
        grace: Duration,
    ) -> Result<DownloadResult, BrowserError> {
        self.0.context.update_download(ExpectedDownload::begin_waiting);
        let mut news = self.0.context.download.subscribe();
        while self.0.connection.is_open() {
            let outcome =
                news.borrow_and_update().as_ref().map(|download| download.outcome(silence, grace));
            match outcome.unwrap_or(Ok(DownloadResult::Nothing(None))) {
                Ok(result) => return Ok(result),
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
        if let Some(id) =
            self.0.context.download.send_replace(None).and_then(ExpectedDownload::unfinished)
        {
            tell("Browser.cancelDownload", json!({ "guid": id }));
        }
        tell("Browser.setDownloadBehavior", deny_downloads());
        self.bypass_service_worker(false);
    }
}
