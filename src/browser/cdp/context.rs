//! What pwg knows of one window, and where its events go.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::Value;
use tokio::sync::{broadcast, mpsc, watch};

use super::download::ExpectedDownload;
use super::events;
use super::handshakes::Turns;
use crate::browser::rpc::Notification;
use crate::browser::{Activity, Document, Event, Guard, Resource, Responses, Stage, lock};

/// How many events wait for a slow reader.
const UNREAD_EVENTS: usize = 4096;

/// A window's browser context: its page, and the frames, workers and popups that came of it.
pub(super) struct Context {
    pub activity: Activity,
    /// The first page of the context.
    pub page: watch::Sender<Option<Target>>,
    /// Its frames, workers and popups, by CDP session.
    pub others: Mutex<HashMap<String, Target>>,
    /// The script that runs in each of its documents.
    pub script: OnceLock<String>,
    /// The frames from other origins that pwg has entered and that have no session of their own. By
    /// frame id, the session and the object id of each one's document.
    pub inner_frames: Mutex<HashMap<String, (String, Value)>>,
    pub sockets_held: AtomicBool,
    pub turns: Turns,
    pub events: broadcast::Sender<Arc<Event>>,
    /// What the page has received, once [`Devtools::keep_responses`](super::Devtools::keep_responses) is called.
    pub responses: Mutex<Option<Responses>>,
    /// Set while the window is to save a file.
    pub download: watch::Sender<Option<ExpectedDownload>>,
    /// Where the frames of a screencast go. They are too large to wait among the events.
    pub screencast: Mutex<Option<mpsc::UnboundedSender<Value>>>,
}

#[derive(Clone)]
pub(super) struct Target {
    pub id: String,
    pub session: String,
    pub is_page: bool,
}

impl Context {
    pub fn new(guard: Guard) -> Self {
        Self {
            activity: Activity::new(guard),
            page: watch::Sender::new(None),
            others: Mutex::default(),
            script: OnceLock::new(),
            inner_frames: Mutex::default(),
            sockets_held: AtomicBool::new(false),
            turns: Turns::default(),
            events: broadcast::Sender::new(UNREAD_EVENTS),
            responses: Mutex::default(),
            download: watch::Sender::new(None),
            screencast: Mutex::default(),
        }
    }

    /// Updates the expected download, if there is one.
    pub fn update_download<T>(&self, change: impl FnOnce(&mut ExpectedDownload) -> T) -> Option<T> {
        let mut result = None;
        self.download.send_if_modified(|download| {
            result = download.as_mut().map(change);
            result.is_some()
        });
        result
    }

    /// Parses an event, and passes it to the activity, the download watcher and any subscribers.
    pub fn publish(&self, &Notification { method, params, session }: &Notification<'_>) {
        if method == "Page.screencastFrame" {
            lock(&self.screencast).as_ref().map(|frames| frames.send(params.clone()));
            return;
        }
        let parsed = events::parse(method, params);
        if let Some(Event::Network(id, stage)) = &parsed {
            self.track_request(id, stage);
            let is_own = self.page.borrow().as_ref().is_some_and(|page| page.session == session);
            if let Some(responses) = lock(&self.responses).as_mut().filter(|_| is_own) {
                responses.note(self.activity.guard(), id, stage);
            }
            self.update_download(|download| download.on_network(id, stage));
        } else {
            self.update_download(|download| download.on_event(method, params));
        }
        if self.events.receiver_count() > 0 {
            let raw = || Event::Cdp { method: method.to_owned(), params: params.clone() };
            let _ = self.events.send(Arc::new(parsed.unwrap_or_else(raw))); // The reader may have left.
        }
    }

    /// Tells the activity which requests the page is waiting for.
    fn track_request(&self, id: &str, stage: &Stage) {
        let is_page = |resource: &Resource| resource.is_document() && self.is_main(&resource.frame);
        if let Stage::Answered(response) = stage
            && response.resource.is_awaited()
            && !is_page(&response.resource)
        {
            let retry_after = response.header("retry-after");
            self.activity.part_answered(&response.url, response.status, retry_after);
        }
        match stage {
            Stage::Began(sent) if sent.resource.is_awaited() && sent.url.starts_with("http") => {
                self.activity.request_began(id, &sent.url, is_page(&sent.resource));
            }
            Stage::Answered(response) if is_page(&response.resource) => {
                self.activity.document_answered(Document {
                    status: response.status,
                    is_html: response.mime_type.contains("html"),
                    retry_after: response.header("retry-after").map(str::to_owned),
                });
            }
            Stage::Answered(response)
                if response.resource.is_document()
                    || response.is_event_stream()
                    || (response.resource.is_data() && response.is_empty()) =>
            {
                self.activity.request_ended(id);
            }
            Stage::Ended { .. } => self.activity.request_ended(id),
            _ => {}
        }
    }

    /// Whether a frame is the top frame of the window's own page.
    pub fn is_main(&self, frame: &str) -> bool {
        self.page.borrow().as_ref().is_some_and(|page| page.id == frame)
    }

    /// Whether a frame is the top frame of a popup.
    pub fn is_popup(&self, frame: &str) -> bool {
        lock(&self.others).values().any(|target| target.is_page && target.id == frame)
    }
}
