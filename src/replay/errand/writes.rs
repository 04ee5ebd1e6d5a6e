//! Following the writes that a page makes to its app, until each is answered.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

use crate::browser::{Activity, BrowserError, Reported, is_control_frame, text};
use crate::page::Tab;

/// A watch on one tab.
pub struct Writes {
    /// None for a browser without CDP.
    events: Option<Receiver<Arc<Reported>>>,
    /// The unanswered, by request id.
    pending: HashMap<String, Write>,
    answers: Answers,
}

struct Write {
    method: String,
    url: String,
    same_site: bool,
}

impl Write {
    /// A third party, such as analytics, neither accepts nor refuses anything, and nor does a POST that
    /// only reads. This is asked late, because the browser reports a request before the guard has judged it.
    fn is_to_app(&self, activity: &Activity) -> bool {
        (self.same_site && activity.is_write(&self.method, &self.url))
            || activity.is_api_write(&self.method, &self.url)
    }
}

/// What became of the writes.
#[derive(Default)]
pub struct Answers {
    /// Whether any was answered without an error. None if that cannot be seen.
    pub accepted: Option<bool>,
    /// Why the first that failed did.
    pub fault: Option<String>,
}

impl Writes {
    pub fn watch(tab: &Tab) -> Self {
        let events = tab.devtools().map(|devtools| devtools.events());
        let answers = Answers { accepted: events.as_ref().map(|_| false), fault: None };
        Self { events, pending: HashMap::new(), answers }
    }

    /// Waits for the answers for as long as a server may stay silent, and then for the page.
    pub async fn finish(mut self, tab: &mut Tab) -> Result<Answers, BrowserError> {
        let Some(mut events) = self.events.take() else { return Ok(self.answers) };
        Reported::so_far(&mut events).iter().for_each(|event| self.read(event, tab.activity()));
        if !self.is_waiting(tab.activity()) {
            return Ok(self.answers);
        }
        let limit = tab.timeouts().answer;
        let all_answered = async {
            while self.is_waiting(tab.activity()) {
                match events.recv().await {
                    Ok(event) => self.read(&event, tab.activity()),
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => break,
                }
            }
        };
        match tokio::time::timeout(limit, all_answered).await {
            Ok(()) => tab.wait_for_idle().await?,
            Err(_) => self.fail(format!(
                "a write had no answer after {} s more, so it is unknown whether the app took it",
                limit.as_secs()
            )),
        }
        Ok(self.answers)
    }

    fn is_waiting(&self, activity: &Activity) -> bool {
        self.pending.values().any(|write| write.is_to_app(activity))
    }

    /// Stops following a request, and gives its method if it was a write to the app.
    fn take(&mut self, id: &str, activity: &Activity) -> Option<String> {
        self.pending.remove(id).filter(|write| write.is_to_app(activity)).map(|write| write.method)
    }

    fn read(&mut self, Reported { method: event, params }: &Reported, activity: &Activity) {
        let (id, request) = (params["requestId"].to_string(), &params["request"]);
        let method = request["method"].as_str().unwrap_or("GET");
        match event.as_str() {
            "Network.requestWillBeSent" => {
                let redirected = self.take(&id, activity).is_some();
                let awaited =
                    ["Document", "XHR", "Fetch"].iter().any(|kind| params["type"] == *kind);
                if awaited && !matches!(method, "GET" | "HEAD" | "OPTIONS") {
                    let (method, url) = (method.to_owned(), text(&request["url"]).to_owned());
                    let same_site = request["isSameSite"] != false;
                    self.pending.insert(id, Write { method, url, same_site });
                } else if redirected {
                    self.answers.accepted = Some(true);
                }
            }
            "Network.responseReceived" => {
                match (self.take(&id, activity), params["response"]["status"].as_u64()) {
                    (Some(method), Some(status @ 400..)) => {
                        self.fail(format!("the server answered the {method} with {status}"))
                    }
                    (Some(_), _) => self.answers.accepted = Some(true),
                    (None, _) => {}
                }
            }
            "Network.loadingFailed" => {
                if let Some(method) =
                    self.take(&id, activity).filter(|_| params["canceled"] != true)
                {
                    self.fail(format!(
                        "the {method} failed: {}",
                        params["errorText"].as_str().unwrap_or_default()
                    ));
                }
            }
            // A page that leaves takes its requests with it, and has usually left because they worked.
            "Page.frameNavigated"
                if params["frame"]["parentId"].is_null() && self.is_waiting(activity) =>
            {
                self.pending.clear();
                self.answers.accepted = Some(true);
            }
            "Network.webSocketFrameSent"
                if !is_control_frame(text(&params["response"]["payloadData"])) =>
            {
                self.answers.accepted = Some(true)
            }
            _ => {}
        }
    }

    fn fail(&mut self, cause: String) {
        self.answers.fault.get_or_insert(cause);
    }
}
