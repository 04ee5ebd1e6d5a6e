//! The back end that speaks the Chrome DevTools Protocol.

mod context;
mod devtools;
mod download;
mod download_watcher;
mod events;
mod file_response;
mod frame;
mod group;
mod handshakes;
mod input;
mod intercept;
mod saving;
mod screencast;
mod setup;
mod tabs;
mod targets;
mod window;

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde_json::json;

pub use self::devtools::Devtools;
pub use self::download::{DownloadResult, DownloadTrigger};
pub use self::download_watcher::DownloadWatcher;
pub use self::file_response::sent_login_page;
pub use self::intercept::permits_paused;
pub use self::saving::{Transfer, TransferState, Transfers};
pub use self::screencast::{Screencast, ScreencastFrame};
use self::setup::auto_attach;
pub use self::tabs::{Opened, Source, Tabs};
pub(super) use self::targets::Targets;
use self::window::CdpWindow;
use super::process::Supervised;
use super::rpc::Connection;
use super::{Browser, BrowserError, Window, lock, text};

/// A browser at the other end of a CDP connection.
pub(super) struct Cdp {
    connection: Arc<Connection>,
    targets: Arc<Targets>,
    version: String,
    process: Mutex<Option<Supervised>>,
}

impl Cdp {
    /// Puts the guard in place. `targets` must be the connection's listener.
    pub async fn take_over(
        connection: Arc<Connection>,
        targets: Arc<Targets>,
    ) -> Result<Self, BrowserError> {
        targets.connection.get_or_init(|| Arc::downgrade(&connection));
        // Intercept on the browser: intercepting on a page would miss workers, popups and beacons.
        let every = json!({ "patterns": [{ "urlPattern": "*" }], "handleAuthRequests": true });
        connection.call("", "Fetch.enable", every).await?;
        connection.call("", "Target.setAutoAttach", auto_attach()).await?;
        let version = connection.call("", "Browser.getVersion", json!({})).await?;
        let version = text(&version["product"]).to_owned();
        Ok(Self { connection, targets, version, process: Mutex::default() })
    }

    /// Ties the browser's process to this value.
    pub fn owning(self, process: Supervised) -> Self {
        Self { process: Mutex::new(Some(process)), ..self }
    }
}

#[async_trait]
impl Browser for Cdp {
    async fn open(&self, script: &str) -> Result<Box<dyn Window>, BrowserError> {
        Ok(Box::new(CdpWindow::open(self.connection.clone(), self.targets.clone(), script).await?))
    }

    fn version(&self) -> &str {
        &self.version
    }

    fn is_alive(&self) -> bool {
        self.connection.is_open()
    }

    async fn close(&self) {
        // Killed rather than asked to quit, which would let pages send as they unload.
        let process = lock(&self.process).take();
        if process.is_none() {
            // Another program ends this browser, so close its pages now, while they are guarded.
            let listed = self.connection.call("", "Target.getBrowserContexts", json!({})).await;
            let listed = listed.unwrap_or_default();
            for id in listed["browserContextIds"].as_array().into_iter().flatten() {
                let context = json!({ "browserContextId": id });
                // It fails only if the window has gone already.
                let _ = self.connection.call("", "Target.disposeBrowserContext", context).await;
            }
        }
        let _ = tokio::task::spawn_blocking(|| drop(process)).await; // Dropping cannot fail.
    }
}
