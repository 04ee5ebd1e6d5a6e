//! Which window each page and frame belongs to, and what they report.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use serde_json::Value;

use super::intercept::{self, header};
use crate::browser::guard::Purpose;
use crate::browser::rpc::{Connection, Listener, Notification};
use crate::browser::{Activity, Document, Guard, lock, text};

/// The destinations of requests that can still change what a page shows, or be a write.
const AWAITED: &[&str] = &["", "document", "frame", "iframe", "script", "style"];

/// A window's user context: its page, and the frames and popups that came of it.
pub(super) struct Context {
    pub id: String,
    pub activity: Activity,
    /// The first page of the context.
    pub page: OnceLock<String>,
    /// The context's other pages and frames, each with whether it is a popup.
    pub others: Mutex<HashMap<String, bool>>,
    /// What the next document's request names as its referrer.
    pub referrer: Mutex<Option<String>>,
    /// The request for the latest document.
    document_request: Mutex<String>,
}

impl Context {
    fn is_main(&self, frame: &str) -> bool {
        self.page.get().is_some_and(|page| page == frame)
    }

    /// What the request in a network event is for.
    pub fn purpose(&self, params: &Value) -> Purpose {
        let (frame, request) = (text(&params["context"]), &params["request"]);
        let navigates = !params["navigation"].is_null() || request["destination"] == "document";
        if navigates && self.is_main(frame) {
            Purpose::Page
        } else if navigates && lock(&self.others).get(frame) == Some(&true) {
            Purpose::Popup
        } else if matches!(text(&request["initiatorType"]), "fetch" | "xmlhttprequest") {
            Purpose::Data
        } else if matches!(text(&request["destination"]), "script" | "style") {
            Purpose::Code
        } else {
            Purpose::Other
        }
    }

    fn event(&self, method: &str, params: &Value) {
        let (activity, frame) = (&self.activity, text(&params["context"]));
        let (request, response) = (&params["request"], &params["response"]);
        let (id, url) = (text(&request["request"]), text(&request["url"]));
        let is_page = || self.purpose(params) == Purpose::Page;
        if method == "network.responseStarted"
            && AWAITED.contains(&text(&request["destination"]))
            && !is_page()
        {
            let Document { status, retry_after, .. } = document(response);
            activity.part_answered(url, status, retry_after.as_deref());
        }
        match method {
            "network.beforeRequestSent" => {
                if is_page() {
                    *lock(&self.document_request) = id.to_owned();
                }
                if AWAITED.contains(&text(&request["destination"])) && url.starts_with("http") {
                    activity.request_began(id, url, is_page());
                }
            }
            "network.responseStarted" if is_page() && !is_redirect(response) => {
                activity.document_answered(document(response));
            }
            "network.responseStarted" if response["mimeType"] == "text/event-stream" => {
                activity.request_ended(id);
            }
            "network.responseCompleted" if is_redirect(response) => {} // It goes on under its id.
            "network.responseCompleted" | "network.fetchError" => activity.request_ended(id),
            "browsingContext.navigationCommitted" if self.is_main(frame) => {
                activity.document_replaced(&lock(&self.document_request));
            }
            "browsingContext.downloadWillBegin" => {
                activity.note(|effects| effects.downloads.push(text(&params["url"]).to_owned()));
                activity.announce_navigation(false);
            }
            "browsingContext.userPromptOpened" if params["type"] != "beforeunload" => {
                activity.note(|effects| effects.dialogs.push(text(&params["message"]).to_owned()));
            }
            "input.fileDialogOpened" => activity.note(|effects| effects.file_chooser = true),
            "browsingContext.contextDestroyed" if self.is_main(frame) => activity.note_crash(),
            _ => {}
        }
    }
}

/// Listens to one browser.
pub struct Contexts {
    pub(super) guard: Guard,
    /// The context that owns each user context, page or frame, by id.
    owners: Mutex<HashMap<String, Arc<Context>>>,
    /// The connection, for verdicts that must first fetch a request's body.
    connection: OnceLock<Weak<Connection>>,
}

impl Contexts {
    pub fn new(guard: Guard) -> Self {
        Self { guard, owners: Mutex::default(), connection: OnceLock::new() }
    }

    pub(super) fn answer_on(&self, connection: &Arc<Connection>) {
        self.connection.get_or_init(|| Arc::downgrade(connection));
    }

    /// Starts to follow a user context.
    pub(super) fn follow(&self, id: &str) -> Arc<Context> {
        let context = Arc::new(Context {
            id: id.to_owned(),
            activity: Activity::new(self.guard.clone()),
            page: OnceLock::new(),
            others: Mutex::default(),
            referrer: Mutex::default(),
            document_request: Mutex::default(),
        });
        lock(&self.owners).insert(id.to_owned(), context.clone());
        context
    }

    pub(super) fn forget(&self, context: &Context) {
        lock(&self.owners).retain(|_, owner| owner.id != context.id);
    }

    pub(super) fn user_contexts(&self) -> Vec<String> {
        let owners = lock(&self.owners);
        owners.iter().filter(|(id, owner)| **id == owner.id).map(|(id, _)| id.clone()).collect()
    }

    fn owner(&self, id: &Value) -> Option<Arc<Context>> {
        lock(&self.owners).get(text(id)).cloned()
    }

    fn created(&self, params: &Value) {
        let Some(context) = self.owner(&params["userContext"]) else { return };
        let (id, is_page) = (text(&params["context"]).to_owned(), params["parent"].is_null());
        lock(&self.owners).insert(id.clone(), context.clone());
        if context.page.get_or_init(|| id.clone()) != &id {
            lock(&context.others).insert(id, is_page);
            if is_page {
                context.activity.announce_navigation(true);
            }
        }
    }
}

impl Listener for Contexts {
    fn event(
        &self,
        connection: &Connection,
        Notification { method, params, .. }: Notification<'_>,
    ) {
        let context = self.owner(&params["context"]);
        if let Some(context) = &context {
            context.event(method, params);
        }
        let paused = params["isBlocked"] == true;
        match method {
            "browsingContext.contextCreated" => self.created(params),
            "browsingContext.contextDestroyed" => {
                let id = text(&params["context"]);
                lock(&self.owners).remove(id);
                context.map(|context| lock(&context.others).remove(id));
            }
            "network.beforeRequestSent" if paused => {
                if let Some(connection) = self.connection.get().and_then(Weak::upgrade) {
                    intercept::answer(connection, &self.guard, context, params);
                }
            }
            "network.authRequired" if paused => {
                intercept::answer_challenge(connection, context.as_deref(), params);
            }
            _ => {}
        }
    }
}

fn is_redirect(response: &Value) -> bool {
    matches!(response["status"].as_u64(), Some(301..=303 | 307 | 308))
        && header(response, "location").is_some()
}

fn document(response: &Value) -> Document {
    let saved =
        header(response, "content-disposition").is_some_and(|how| how.starts_with("attach"));
    Document {
        status: serde_json::from_value(response["status"].clone()).unwrap_or_default(),
        is_html: text(&response["mimeType"]).contains("html") && !saved,
        retry_after: header(response, "retry-after").map(str::to_owned),
    }
}
