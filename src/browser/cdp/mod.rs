//! The back end that speaks the Chrome DevTools Protocol.

mod answers;
mod catch;
mod catcher;
mod devtools;
mod events;
mod intercept;
mod tabs;
mod targets;
mod window;

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde_json::{Value, json};

pub use self::answers::LOGIN_PAGE;
pub use self::catch::{DownloadResult, DownloadTrigger};
pub use self::catcher::DownloadWatcher;
pub use self::devtools::Devtools;
#[cfg(any(test, fuzzing))]
pub use self::intercept::permits_paused;
pub use self::tabs::{Opened, Tabs};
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
        // On the browser itself: on a page, this would miss workers, popups and beacons.
        connection.call("", "Fetch.enable", json!({ "patterns": [{ "urlPattern": "*" }] })).await?;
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
            // Another program will end it, so its pages go now, while they are still guarded.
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

/// Makes each new target wait until it has been guarded.
fn auto_attach() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true })
}

/// Nothing reads bodies back, so the browser need not keep them.
fn network_settings() -> Value {
    json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 0 })
}
