//! The typed stream of what a window reports, with its frames, workers and popups.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::{RecvError, TryRecvError};

use super::NetworkFailure;

/// Something that a window has reported.
#[derive(Debug)]
pub enum Event {
    /// The request with this id has reached a stage. A request keeps its id through redirects.
    Network(String, Stage),
    /// A WebSocket has sent a message that is no handshake or heartbeat.
    SocketMessage,
    /// A frame has a new document. If that is the browser's error page, `failed_request` is the id
    /// of the request that failed.
    Navigated { is_top_frame: bool, failed_request: Option<String> },
    /// The window has been closed.
    Closed,
    /// Any other event of CDP.
    Cdp { method: String, params: Value },
}

/// A stage in the life of a request. Times are in seconds from an arbitrary start.
#[derive(Debug)]
pub enum Stage {
    Began(Box<SentRequest>),
    Answered(Response),
    Received { bytes: u64 },
    Ended { time: f64, bytes: Option<u64>, failure: Option<NetworkFailure> },
}

/// A request that a page has made. The guard may not have judged it yet.
#[derive(Clone, Debug)]
pub struct SentRequest {
    pub method: String,
    pub url: String,
    pub resource: Resource,
    pub is_same_site: bool,
    pub headers: Value,
    pub body: Option<String>,
    pub time: f64,
    /// The same moment, in seconds since 1970.
    pub wall_time: f64,
    /// The response that redirected to this URL.
    pub redirect: Option<Response>,
}

/// The head of a response.
#[derive(Clone, Debug)]
pub struct Response {
    pub url: String,
    pub resource: Resource,
    pub status: u16,
    pub mime_type: String,
    pub headers: Value,
}

/// What a request fetches, and for which frame.
#[derive(Clone, Debug, Default)]
pub struct Resource {
    /// The browser's name for the kind, in lower case, such as `document`, `xhr` or `image`.
    pub kind: String,
    pub frame: String,
}

impl Event {
    /// The parameters, if this is the CDP event with that name.
    pub fn cdp(&self, wanted: &str) -> Option<&Value> {
        match self {
            Self::Cdp { method, params } if method == wanted => Some(params),
            _ => None,
        }
    }
}

impl Resource {
    pub fn is_document(&self) -> bool {
        self.kind == "document"
    }

    /// Whether a script asked for it by `fetch` or `XMLHttpRequest`.
    pub fn is_data(&self) -> bool {
        matches!(self.kind.as_str(), "xhr" | "fetch")
    }

    /// Whether it is a beacon, whose response nothing reads.
    pub fn is_beacon(&self) -> bool {
        self.kind == "ping"
    }

    /// Whether the request can still change what a page shows, or be a write.
    pub(super) fn is_awaited(&self) -> bool {
        let is_code = matches!(self.kind.as_str(), "script" | "stylesheet");
        self.is_document() || self.is_data() || self.is_beacon() || is_code
    }
}

impl Response {
    /// The value of a header, whatever the case of its name.
    pub(super) fn header(&self, wanted: &str) -> Option<&str> {
        let mut headers = self.headers.as_object()?.iter();
        headers.find(|(name, _)| name.eq_ignore_ascii_case(wanted))?.1.as_str()
    }

    /// Whether its head says that no body follows.
    pub(super) fn is_empty(&self) -> bool {
        matches!(self.status, 204 | 205) || self.header("content-length") == Some("0")
    }

    /// Whether it is a stream of server-sent events, which never ends.
    pub(super) fn is_event_stream(&self) -> bool {
        self.mime_type == "text/event-stream"
    }
}

/// A subscription to a window's events. A reader that falls far behind loses the oldest.
pub struct Events(pub(super) Receiver<Arc<Event>>);

impl Events {
    /// Takes the events that have arrived, without waiting for more.
    pub fn so_far(&mut self) -> Vec<Arc<Event>> {
        let mut taken = Vec::new();
        loop {
            match self.0.try_recv() {
                Ok(event) => taken.push(event),
                Err(TryRecvError::Lagged(_)) => {}
                Err(_) => return taken,
            }
        }
    }

    /// Waits for the next event. There is none once the window is gone.
    pub async fn next(&mut self) -> Option<Arc<Event>> {
        loop {
            match self.0.recv().await {
                Err(RecvError::Lagged(_)) => {}
                received => return received.ok(),
            }
        }
    }
}
