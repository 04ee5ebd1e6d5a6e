//! Tabs that share their cookies and keep the windows that they open, as a live session needs.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use futures_util::FutureExt;
use serde_json::json;
use tokio::net::UnixStream;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use super::group::{Group, NewTab};
use super::saving::Transfers;
use super::setup::{blank_window, deny_downloads};
use super::targets::Targets;
use super::window::CdpWindow;
use super::{Cdp, Devtools, text};
use crate::browser::rpc::Connection;
use crate::browser::webdriver::debugging_socket;
use crate::browser::{Browser, BrowserError, Events, Launch, Window, chromium, lock};

/// How long a browser may take to answer pwg's first commands, or to open a tab.
const ANSWER_TIME: Duration = Duration::from_secs(30);

/// A tab, and all that it has reported since it opened.
pub struct Opened {
    pub window: Box<dyn Window>,
    pub cdp: Devtools,
    pub events: Events,
}

/// Where a session's browser comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// pwg starts it.
    Own,
    /// It runs with this debugging address.
    Debugging(&'a str),
    /// The browser extension lends its shared tabs, through the native host at this socket.
    Extension(&'a Path),
}

/// A browser whose tabs pwg follows. Dropping it ends it, if pwg started it.
pub struct Tabs {
    browser: Cdp,
    group: Arc<Group>,
    new_tabs: mpsc::UnboundedReceiver<NewTab>,
    /// Tabs that arrived while another was waited for.
    early: Vec<Opened>,
}

impl Tabs {
    /// Starts a browser, or attaches to one. `script` runs in each document of each tab before the
    /// document's own.
    pub async fn start(
        settings: &Launch,
        source: Source<'_>,
        script: String,
    ) -> Result<Self, BrowserError> {
        let targets = Arc::new(Targets::new(settings.guard.clone()));
        let (sender, new_tabs) = mpsc::unbounded_channel();
        let shared = settings.headed || !matches!(source, Source::Own);
        let group = |context_id| {
            let group = Group {
                context_id,
                shared,
                is_borrowed: matches!(source, Source::Extension(_)),
                script,
                holds_popups: AtomicBool::new(false),
                expected: Mutex::default(),
                transfers: OnceLock::new(),
                new_tabs: sender,
            };
            Arc::new(group)
        };
        let attaching = match source {
            Source::Own => None,
            Source::Debugging(address) => Some((address, attach(address, targets.clone()).boxed())),
            Source::Extension(socket) => {
                Some(("the extension", borrow(socket, targets.clone()).boxed()))
            }
        };
        if let Some((address, attaching)) = attaching {
            // Before the guard is in place, or it would stop what the person's tabs send.
            let group = targets.group.get_or_init(|| group(String::new())).clone();
            let failed = |cause| BrowserError::Attach { address: address.to_owned(), cause };
            let browser = timeout(ANSWER_TIME, attaching)
                .await
                .unwrap_or_else(|_| Err("it does not answer".to_owned()))
                .map_err(failed)?;
            return Ok(Self { browser, group, new_tabs, early: Vec::new() });
        }
        let browser = chromium::start(settings).await?;
        let made = browser.connection.call("", "Target.createBrowserContext", json!({})).await?;
        if !shared {
            let mut params = deny_downloads();
            params["browserContextId"] = made["browserContextId"].clone();
            browser.connection.call("", "Browser.setDownloadBehavior", params).await?;
        }
        let group = browser
            .targets
            .group
            .get_or_init(|| group(text(&made["browserContextId"]).to_owned()))
            .clone();
        Ok(Self { browser, group, new_tabs, early: Vec::new() })
    }

    /// Opens an empty tab, in a window of its own.
    pub async fn open(&mut self) -> Result<Opened, BrowserError> {
        let (connection, mut blank) = (&self.browser.connection, blank_window());
        let is_attached = self.group.context_id.is_empty();
        if !is_attached {
            blank["browserContextId"] = self.group.context_id.as_str().into();
        }
        let made = connection.call("", "Target.createTarget", blank).await?;
        let id = text(&made["targetId"]);
        if is_attached {
            *lock(&self.group.expected) = id.to_owned();
            connection
                .call("", "Target.attachToTarget", json!({ "targetId": id, "flatten": true }))
                .await?;
        }
        loop {
            let new_tab = timeout(ANSWER_TIME, self.new_tabs.recv()).await.ok().flatten();
            let new_tab = new_tab.ok_or(BrowserError::Closed)?;
            let (is_it, opened) = (new_tab.1.id == id, self.opened(new_tab));
            if is_it {
                return Ok(opened);
            }
            self.early.push(opened);
        }
    }

    /// A tab that a page or a person has opened since the last call.
    pub fn next_opened(&mut self) -> Option<Opened> {
        self.early
            .pop()
            .or_else(|| self.new_tabs.try_recv().ok().map(|new_tab| self.opened(new_tab)))
    }

    fn opened(&self, (context, target, events): NewTab) -> Opened {
        let (connection, context_id) =
            (self.browser.connection.clone(), self.group.context_id.clone());
        let cdp = Devtools { connection, context, context_id, session: target.session };
        let window = Box::new(CdpWindow::sharing(cdp.clone(), self.browser.targets.clone()));
        Opened { window, cdp, events }
    }

    /// Sets whether windows that pages open are popups, whose URLs are only noted, or tabs.
    pub fn hold_popups(&self, held: bool) {
        self.group.holds_popups.store(held, Ordering::SeqCst);
    }

    /// Has the browser save every download, also after a [`DownloadWatcher`](super::DownloadWatcher)
    /// has forbidden that again.
    pub fn save_downloads(&self, transfers: &Arc<Transfers>) {
        let transfers = self.group.transfers.get_or_init(|| transfers.clone());
        let behavior = transfers.behavior(&self.group.context_id);
        self.browser.connection.tell("", "Browser.setDownloadBehavior", behavior);
    }

    /// The browser's name and version.
    pub fn version(&self) -> &str {
        self.browser.version()
    }

    pub fn is_alive(&self) -> bool {
        self.browser.is_alive()
    }

    /// Ends a browser that pwg started. An attached one stays as it is, with its tabs.
    pub async fn close(&self) {
        if !self.group.context_id.is_empty() {
            self.browser.close().await;
        }
    }
}

/// Connects to a port, a host and port, or the URL of either an HTTP endpoint or a socket.
async fn attach(address: &str, targets: Arc<Targets>) -> Result<Cdp, String> {
    let socket = if address.starts_with("ws://") || address.starts_with("wss://") {
        address.to_owned()
    } else {
        let base = match address.parse::<u16>() {
            Ok(port) => format!("http://127.0.0.1:{port}"),
            Err(_) if address.contains("://") => address.trim_end_matches('/').to_owned(),
            Err(_) => format!("http://{address}"),
        };
        debugging_socket(&base).await?
    };
    let request = socket.into_client_request().map_err(|error| error.to_string())?;
    let connection = Connection::over_websocket(request, targets.clone())
        .await
        .map_err(|error| error.to_string())?;
    Cdp::take_over(connection, targets).await.map_err(|error| error.to_string())
}

/// Connects to the extension's native host, which passes CDP on to the extension.
async fn borrow(socket: &Path, targets: Arc<Targets>) -> Result<Cdp, String> {
    let stream = UnixStream::connect(socket).await.map_err(|error| error.to_string())?;
    let (from, to) = stream.into_split();
    let connection = Connection::over_pipes(to, from, targets.clone());
    Cdp::take_over(connection, targets).await.map_err(|error| error.to_string())
}
