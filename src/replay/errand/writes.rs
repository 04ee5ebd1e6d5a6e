//! Following the writes that a page makes to its own site, until each is answered.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

use crate::browser::{BrowserError, Reported};
use crate::page::Tab;

/// A watch on one tab.
pub struct Writes {
    /// None for a browser without CDP.
    events: Option<Receiver<Arc<Reported>>>,
    /// The methods of the unanswered, by request id.
    pending: HashMap<String, String>,
    answers: Answers,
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
        Reported::so_far(&mut events).iter().for_each(|event| self.read(event));
        if self.pending.is_empty() {
            return Ok(self.answers);
        }
        let limit = tab.patience().answer;
        let all_answered = async {
            while !self.pending.is_empty() {
                match events.recv().await {
                    Ok(event) => self.read(&event),
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => break,
                }
            }
        };
        match tokio::time::timeout(limit, all_answered).await {
            Ok(()) => tab.linger().await?,
            Err(_) => self.fail(format!(
                "a write had no answer after {} s more, so it is unknown whether the app took it",
                limit.as_secs()
            )),
        }
        Ok(self.answers)
    }

    fn read(&mut self, Reported { method: event, params }: &Reported) {
        let (id, request) = (params["requestId"].to_string(), &params["request"]);
        let method = request["method"].as_str().unwrap_or("GET");
        match event.as_str() {
            "Network.requestWillBeSent" => {
                let redirected = self.pending.remove(&id).is_some();
                let awaited =
                    ["Document", "XHR", "Fetch"].iter().any(|kind| params["type"] == *kind);
                // Another site's failure, as of analytics, refuses nothing.
                if awaited
                    && !matches!(method, "GET" | "HEAD" | "OPTIONS")
                    && request["isSameSite"] != false
                {
                    self.pending.insert(id, method.to_owned());
                } else if redirected {
                    self.answers.accepted = Some(true);
                }
            }
            "Network.responseReceived" => {
                match (self.pending.remove(&id), params["response"]["status"].as_u64()) {
                    (Some(method), Some(status @ 400..)) => {
                        self.fail(format!("the server answered the {method} with {status}"))
                    }
                    (Some(_), _) => self.answers.accepted = Some(true),
                    (None, _) => {}
                }
            }
            "Network.loadingFailed" => {
                if let Some(method) =
                    self.pending.remove(&id).filter(|_| params["canceled"] != true)
                {
                    self.fail(format!(
                        "the {method} failed: {}",
                        params["errorText"].as_str().unwrap_or_default()
                    ));
                }
            }
            // A page that leaves takes its requests with it, and has usually left because they worked.
            "Page.frameNavigated"
                if params["frame"]["parentId"].is_null() && !self.pending.is_empty() =>
            {
                self.pending.clear();
                self.answers.accepted = Some(true);
            }
            "Network.webSocketFrameSent" => self.answers.accepted = Some(true),
            _ => {}
        }
    }

    fn fail(&mut self, cause: String) {
        self.answers.fault.get_or_insert(cause);
    }
}
