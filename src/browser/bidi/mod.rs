//! The back end that speaks WebDriver BiDi, for browsers without CDP.

mod contexts;
mod cookies;
mod frame;
mod input;
mod intercept;
mod window;

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::json;

pub(super) use self::contexts::Contexts;
use self::window::BidiWindow;
use super::rpc::Connection;
use super::{Browser, BrowserError, Window};

/// The largest request body that the guard reads. A larger one is denied.
const LARGEST_BODY: usize = 1 << 20;

/// A browser at the other end of a BiDi connection.
pub(super) struct Bidi {
    connection: Arc<Connection>,
    contexts: Arc<Contexts>,
    version: String,
}

impl Bidi {
    /// Puts the guard in place. `contexts` must be the connection's listener.
    pub async fn take_over(
        connection: Arc<Connection>,
        contexts: Arc<Contexts>,
        version: String,
    ) -> Result<Self, BrowserError> {
        contexts.answer_on(&connection);
        let events = json!({ "events": ["browsingContext", "input", "network"] });
        connection.call("", "session.subscribe", events).await?;
        // An older browser refuses this. It then gives no bodies, so no POST passes as a read.
        let bodies = json!({ "dataTypes": ["request"], "maxEncodedDataSize": LARGEST_BODY });
        connection.tell("", "network.addDataCollector", bodies);
        if !contexts.guard.is_off() {
            let everything = json!({ "phases": ["beforeRequestSent", "authRequired"] });
            connection.call("", "network.addIntercept", everything).await?;
        }
        Ok(Self { connection, contexts, version })
    }
}

#[async_trait]
impl Browser for Bidi {
    async fn open(&self, script: &str) -> Result<Box<dyn Window>, BrowserError> {
        let window = BidiWindow::open(self.connection.clone(), self.contexts.clone(), script);
        Ok(Box::new(window.await?))
    }

    fn version(&self) -> &str {
        &self.version
    }

    fn warning(&self) -> Option<String> {
        Some(format!(
            "{} was driven over WebDriver BiDi, where the write guard is weaker than over CDP: \
             it does not reach into every worker. Use a Chromium where no write may slip through.",
            self.version
        ))
    }

    fn is_alive(&self) -> bool {
        self.connection.is_open()
    }

    async fn close(&self) {
        for id in self.contexts.user_contexts() {
            let context = json!({ "userContext": id });
            // It fails only if the window has gone already.
            let _ = self.connection.call("", "browser.removeUserContext", context).await;
        }
    }
}
