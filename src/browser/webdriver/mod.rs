//! Browsers that a WebDriver server starts: a local Firefox, a Selenium Grid's or a host's.
//!
//! WebDriver only starts and ends a session. All else goes over the session's CDP or BiDi socket,
//! as WebDriver alone cannot stop a request.

mod capabilities;
mod firefox;
mod lease;
mod server;
mod session;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::join_all;
use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use url::Url;

pub(super) use self::firefox::{is_firefox, start_firefox};
use self::lease::Lease;
use self::server::Server;
pub(super) use self::server::debugging_socket;
use self::session::Session;
use super::process::Supervised;
use super::{Browser, BrowserError, Launch, Window, lock, text};

/// How long the first session may take, waiting in a Grid's queue included.
const START_TIME: Duration = Duration::from_secs(60);

/// How long a window waits for a session of its own before it shares one.
const SHARE_AFTER: Duration = Duration::from_secs(10);

/// How long sessions that are still starting are waited for, to be deleted.
const CLOSE_TIME: Duration = Duration::from_secs(15);

/// The sessions that pwg has on one server. Each window gets its own while the server has room.
pub(super) struct Sessions {
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
    version: String,
    warning: Option<String>,
    /// The server's process, if pwg started it.
    process: Mutex<Option<Supervised>>,
}

#[derive(Default)]
struct State {
    sessions: Vec<Arc<Session>>,
    /// Sessions that were asked for. These requests are never dropped, as a Grid would start the
    /// browser all the same.
    requests: Vec<JoinHandle<()>>,
    /// How many more may be asked for, by the server's status before those requests.
    room: usize,
    closed: bool,
}

/// Gets a first session from a server.
pub(super) async fn connect(url: &Url, settings: &Launch) -> Result<Sessions, BrowserError> {
    let mut shown = url.clone();
    let _ = (shown.set_username(""), shown.set_password(None)); // Web URLs allow both.
    let failed = |cause| BrowserError::NoSession { server: shown.to_string(), cause };
    let server = Server::at(url, settings).await.map_err(failed)?;
    let name = text(&server.capabilities["browserName"]);
    if !matches!(name, "chrome" | "MicrosoftEdge") {
        settings.refuse_ca_cert(name)?;
    }
    Sessions::start(server, None).await.map_err(failed)
}

impl Sessions {
    async fn start(server: Server, process: Option<Supervised>) -> Result<Self, String> {
        let mut sessions = Self {
            server: Arc::new(server),
            state: Arc::default(),
            version: String::new(),
            warning: None,
            process: Mutex::new(process),
        };
        let first = timeout(START_TIME, sessions.request()).await;
        let first =
            first.map_err(|_| format!("none was free within {} s", START_TIME.as_secs()))??;
        sessions.version = first.session().browser.version().to_owned();
        sessions.warning = first.session().browser.warning();
        Ok(sessions)
    }

    /// Asks for a session at once. It is kept, or deleted, even if nobody waits for it any more.
    fn request(&self) -> impl Future<Output = Result<Lease, String>> + use<> {
        let (server, state) = (self.server.clone(), self.state.clone());
        let (sender, answer) = tokio::sync::oneshot::channel();
        let request = tokio::spawn(async move {
            let lease = Session::start(&server).await.map(|session| Lease::new(Arc::new(session)));
            if let Ok(lease) = &lease {
                let closed = {
                    let mut state = lock(&state);
                    state.sessions.push(lease.session().clone());
                    state.closed
                };
                if closed {
                    lease.session().end().await;
                }
            }
            let _ = sender.send(lease);
        });
        lock(&self.state).requests.push(request);
        async { answer.await.map_err(|error| error.to_string())? }
    }

    /// The live session with the fewest windows, if it has at most `most`.
    fn least_used(&self, most: usize) -> Option<Lease> {
        let state = lock(&self.state);
        let live = state.sessions.iter().filter(|session| session.browser.is_alive());
        let session = live.min_by_key(|session| session.windows())?;
        (session.windows() <= most).then(|| Lease::new(session.clone()))
    }

    /// Takes one of the server's free slots, if it has any.
    async fn claim_slot(&self) -> bool {
        let quiet = |state: &State| state.requests.iter().all(JoinHandle::is_finished);
        let was_quiet = quiet(&lock(&self.state));
        let room = if was_quiet { Some(self.server.room().await) } else { None };
        let mut state = lock(&self.state);
        if let Some(room) = room
            && quiet(&state)
        {
            state.room = room;
        }
        let free = state.room > 0 && !state.closed;
        state.room -= usize::from(free);
        free
    }

    async fn lease(&self) -> Option<Lease> {
        if let Some(idle) = self.least_used(0) {
            return Some(idle);
        }
        if self.claim_slot().await
            && let Ok(Ok(own)) = timeout(SHARE_AFTER, self.request()).await
        {
            return Some(own);
        }
        self.least_used(usize::MAX)
    }
}

#[async_trait]
impl Browser for Sessions {
    async fn open(&self, script: &str) -> Result<Box<dyn Window>, BrowserError> {
        loop {
            let lease = self.lease().await.ok_or(BrowserError::Closed)?;
            let session = lease.session().clone();
            match lease.open(script).await {
                Err(BrowserError::Closed) if !session.browser.is_alive() => {} // Its node is lost.
                opened => return opened,
            }
        }
    }

    fn version(&self) -> &str {
        &self.version
    }

    fn warning(&self) -> Option<String> {
        self.warning.clone()
    }

    fn is_alive(&self) -> bool {
        self.least_used(usize::MAX).is_some()
    }

    async fn close(&self) {
        let (sessions, requests) = {
            let state = &mut *lock(&self.state);
            state.closed = true;
            (std::mem::take(&mut state.sessions), std::mem::take(&mut state.requests))
        };
        let process = lock(&self.process).take();
        if process.is_some() {
            // Killed rather than asked to quit, which would let pages send as they unload.
            let _ = tokio::task::spawn_blocking(|| drop(process)).await; // Dropping cannot fail.
            return;
        }
        join_all(sessions.iter().map(|session| session.end())).await;
        let _ = timeout(CLOSE_TIME, join_all(requests)).await; // The server's own limit is next.
    }
}

impl Drop for Sessions {
    /// An error or a signal can end a crawl before it closes its browser. The program may be about
    /// to exit, so the sessions are deleted here and not in the background.
    fn drop(&mut self) {
        let closed = lock(&self.state).closed;
        if !closed
            && let Ok(runtime) = Handle::try_current()
            && runtime.runtime_flavor() == RuntimeFlavor::MultiThread
        {
            tokio::task::block_in_place(|| runtime.block_on(self.close()));
        }
    }
}
