//! The traits that a back end implements.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::guard::RELEASE_SOCKETS;
use super::{Activity, BrowserError, Devtools, Events, Input};

/// A running browser. Dropping it ends it, if pwg started it.
#[async_trait]
pub trait Browser: Send + Sync {
    /// Opens a window with cookies and storage of its own. `script` runs in each of its documents
    /// before the document's own.
    async fn open(&self, script: &str) -> Result<Box<dyn Window>, BrowserError>;

    /// Its name and version.
    fn version(&self) -> &str;

    /// What the user should know about crawling with it.
    fn warning(&self) -> Option<String> {
        None
    }

    /// Whether it can still open windows.
    fn is_alive(&self) -> bool;

    /// Ends it, and waits until it is gone.
    async fn close(&self);
}

/// One window with one tab. Dropping it closes it.
#[async_trait]
pub trait Window: Send + Sync {
    /// What the window has been doing.
    fn activity(&self) -> &Activity;

    /// Goes to a URL, and returns once its document has replaced the last one.
    async fn navigate(&self, url: &str, referrer: Option<&str>) -> Result<(), BrowserError>;

    /// The top frame, whichever document it shows.
    fn top_frame(&self) -> Arc<dyn Frame>;

    /// Evaluates an expression in the top document, and waits if it gives a promise.
    async fn evaluate(&self, expression: &str) -> Result<Value, BrowserError> {
        self.top_frame().evaluate(expression).await
    }

    /// Sends input as a person's devices would.
    async fn input(&self, input: Input<'_>) -> Result<(), BrowserError>;

    /// Stops the sockets of the window's documents and workers from sending, until the next
    /// document, and returns the URLs of those that tried since the last call.
    async fn hold_sockets(&self) -> Vec<String>;

    /// Lets the sockets that [`Self::hold_sockets`] has stopped send again.
    async fn release_sockets(&self) {
        match self.devtools() {
            Some(devtools) => devtools.release_sockets().await,
            // It fails only if the document has gone, and its sockets with it.
            None => drop(self.evaluate(RELEASE_SOCKETS).await),
        }
    }

    /// Closes the windows that this one opened.
    async fn close_popups(&self);

    async fn cookies(&self) -> Result<Vec<Cookie>, BrowserError>;

    /// Sets cookies. One whose time has passed is removed.
    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), BrowserError>;

    /// The viewport as a PNG.
    async fn screenshot(&self) -> Result<Vec<u8>, BrowserError>;

    /// Subscribes to the window's events, if the back end reports them.
    fn events(&self) -> Option<Events> {
        self.devtools().map(|devtools| devtools.events())
    }

    /// Raw CDP on the window, if the browser speaks it.
    fn devtools(&self) -> Option<Devtools> {
        None
    }
}

/// Where scripts run: a window's top frame, or one document of a frame from another origin.
#[async_trait]
pub trait Frame: Send + Sync {
    /// Evaluates an expression, and waits if it gives a promise.
    async fn evaluate(&self, expression: &str) -> Result<Value, BrowserError>;

    /// The document in the frame element that an expression gives. Once that document is gone, each
    /// call to it fails with [`BrowserError::Replaced`], so none reaches a page that was not meant.
    async fn content_of(&self, element: &str) -> Result<Arc<dyn Frame>, BrowserError>;

    /// Chooses files in the input that an expression gives.
    async fn set_files(&self, input: &str, files: &[PathBuf]) -> Result<(), BrowserError>;

    /// Calls a function on each closed shadow root of the document that an expression gives, if the
    /// back end can find them. No script can find one that the markup declares.
    async fn on_closed_shadow_roots(
        &self,
        _document: &str,
        _function: &str,
    ) -> Result<(), BrowserError> {
        Ok(())
    }

    /// Raw CDP on the frame's process, if the browser speaks it.
    fn devtools(&self) -> Option<Devtools> {
        None
    }
}

/// A cookie, with the names that CDP and a saved session use.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// With a leading dot if subdomains get it too.
    pub domain: String,
    pub path: String,
    /// Seconds since 1970; negative for one that ends with the browser.
    pub expires: f64,
    pub http_only: bool,
    pub secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    /// For a partitioned cookie, the top-level site under which it is sent, as CDP gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<Value>,
}

impl Cookie {
    /// Whether setting one of the two cookies replaces the other.
    pub fn is_same(&self, other: &Self) -> bool {
        (&self.name, &self.domain, &self.path, &self.partition_key)
            == (&other.name, &other.domain, &other.path, &other.partition_key)
    }
}
