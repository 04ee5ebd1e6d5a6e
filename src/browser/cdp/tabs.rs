//! Tabs that share their cookies and keep the windows that they open, as a live session needs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use super::targets::{Context, Target, Targets};
use super::window::{CdpWindow, blank_window, deny_downloads, page_setup};
use super::{Cdp, Devtools, auto_attach, text};
use crate::browser::rpc::Connection;
use crate::browser::webdriver::debugging_socket;
use crate::browser::{Browser, BrowserError, Events, Launch, Phase, Window, chromium, lock};

/// How long a browser may take to answer pwg's first commands, or to open a tab.
const ANSWER_TIME: Duration = Duration::from_secs(30);

/// A tab, and all that it has reported since it opened.
pub struct Opened {
    pub window: Box<dyn Window>,
    pub line: Devtools,
    pub events: Events,
}

type Arrival = (Arc<Context>, Target, Events);

/// Decides which of a browser's pages are pwg's tabs, and sets them up.
pub(super) struct Group {
    /// Empty in an attached browser, whose own cookies are used.
    context_id: String,
    /// Whether a person uses the browser too.
    shared: bool,
    script: String,
    /// Whether a window that a page opens is a mere popup for now, as in a crawl.
    holds_popups: AtomicBool,
    /// A page of an attached browser that pwg has opened, and is about to attach to.
    expected: Mutex<String>,
    arrivals: mpsc::UnboundedSender<Arrival>,
}

impl Group {
    /// Whether requests that come from no tab of pwg's are a person's.
    pub fn is_shared(&self) -> bool {
        self.shared
    }

    /// Takes a new target as a tab, if it is one of pwg's. It starts in its opener's phase.
    pub fn adopt(
        &self,
        targets: &Targets,
        connection: &Connection,
        info: &Value,
        session: &str,
    ) -> bool {
        let (id, opener) = (text(&info["targetId"]), targets.owner(text(&info["openerId"])));
        let is_own = !self.context_id.is_empty() && info["browserContextId"] == *self.context_id;
        let is_ours = is_own || opener.is_some() || *lock(&self.expected) == id;
        let is_held = opener.is_some() && self.holds_popups.load(Ordering::SeqCst);
        if info["type"] != "page" || !is_ours || is_held || targets.owner(id).is_some() {
            return false;
        }
        let context = targets.follow(id);
        // Service workers belong to no page, and are judged with the newest tab.
        let shared_workers = is_own.then_some(self.context_id.as_str());
        targets.assign([session].into_iter().chain(shared_workers), &context);
        let target = Target { id: id.to_owned(), session: session.to_owned(), is_page: true };
        context.page.send_replace(Some(target.clone()));
        let unasked = if self.shared { Phase::ByHand } else { Phase::Walking };
        context.activity.begin(opener.as_ref().map_or(unasked, |opener| opener.activity.phase()));
        if let Some(opener) = opener {
            opener.activity.announce_navigation(false);
            context.activity.announce_navigation(true);
        }
        let events = Events(context.events.subscribe());
        let bodies = json!({ "maxTotalBufferSize": 32 << 20, "maxResourceBufferSize": 2 << 20, "maxPostDataSize": 1 << 16 });
        let more = [
            ("Network.enable", bodies),
            ("Runtime.enable", json!({})),
            ("Runtime.addBinding", json!({ "name": "__pwgTell" })),
            ("Log.enable", json!({})),
            ("Target.setAutoAttach", auto_attach()),
        ];
        let usual = page_setup(&targets.guard, &self.script, !self.shared);
        for (method, params) in
            usual.into_iter().filter(|(method, _)| *method != "Network.enable").chain(more)
        {
            connection.tell(session, method, params);
        }
        let _ = self.arrivals.send((context, target, events)); // The session may be ending.
        true
    }
}

/// A Chromium whose tabs pwg follows. Dropping it ends it, if pwg started it.
pub struct Tabs {
    browser: Cdp,
    group: Arc<Group>,
    arrivals: mpsc::UnboundedReceiver<Arrival>,
    /// Tabs that arrived while another was waited for.
    early: Vec<Opened>,
}

impl Tabs {
    /// Starts a browser, or attaches to the one at a debugging address. `script` runs in each
    /// document of each tab before the document's own.
    pub async fn start(
        settings: &Launch,
        address: Option<&str>,
        script: String,
    ) -> Result<Self, BrowserError> {
        let targets = Arc::new(Targets::new(settings.guard.clone()));
        let (sender, arrivals) = mpsc::unbounded_channel();
        let shared = settings.headed || address.is_some();
        let group = |context_id| {
            let group = Group {
                context_id,
                shared,
                script,
                holds_popups: AtomicBool::new(false),
                expected: Mutex::default(),
                arrivals: sender,
            };
            Arc::new(group)
        };
        if let Some(address) = address {
            // Before the guard is in place, or it would stop what the person's tabs send.
            let group = targets.group.get_or_init(|| group(String::new())).clone();
            let failed = |cause| BrowserError::Attach { address: address.to_owned(), cause };
            let attached = timeout(ANSWER_TIME, attach(address, targets)).await;
            let browser = attached
                .unwrap_or_else(|_| Err("it does not answer".to_owned()))
                .map_err(failed)?;
            return Ok(Self { browser, group, arrivals, early: Vec::new() });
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
        Ok(Self { browser, group, arrivals, early: Vec::new() })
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
            let arrival = timeout(ANSWER_TIME, self.arrivals.recv()).await.ok().flatten();
            let arrival = arrival.ok_or(BrowserError::Closed)?;
            let (is_it, opened) = (arrival.1.id == id, self.opened(arrival));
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
            .or_else(|| self.arrivals.try_recv().ok().map(|arrival| self.opened(arrival)))
    }

    fn opened(&self, (context, target, events): Arrival) -> Opened {
        let (connection, context_id) =
            (self.browser.connection.clone(), self.group.context_id.clone());
        let line = Devtools { connection, context, context_id, session: target.session };
        let window = Box::new(CdpWindow::sharing(line.clone(), self.browser.targets.clone()));
        Opened { window, line, events }
    }

    /// Makes the windows that pages open popups, whose URLs are noted and not loaded, or tabs again.
    pub fn hold_popups(&self, held: bool) {
        self.group.holds_popups.store(held, Ordering::SeqCst);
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
