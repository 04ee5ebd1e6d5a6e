//! Following the writes that a page makes to its app, until each is answered.

use std::collections::HashMap;

use crate::browser::{Activity, BrowserError, Event, Events, FailureKind, NetworkFailure, Stage};
use crate::page::Tab;

/// Watches one tab's writes, from before an action until the app has answered them.
pub struct Writes {
    /// `None` if the back end reports no events.
    events: Option<Events>,
    /// The unanswered requests that may be writes, by request id.
    pending: HashMap<String, Write>,
    answers: Answers,
}

struct Write {
    method: String,
    url: String,
    same_site: bool,
}

impl Write {
    /// Whether this is a write to the app, and not to a third party or a POST that only reads. It
    /// is checked late, because the browser reports a request before the guard has judged it.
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
    /// The first failure.
    pub fault: Option<WriteFault>,
}

/// Why a write to the app did not succeed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum WriteFault {
    #[error("the server answered the {method} with {status}")]
    Status { method: String, status: u16 },
    #[error("the {method} failed: {}", .failure.code)]
    Network { method: String, failure: NetworkFailure },
    #[error(
        "a write had no answer after {seconds} s more, so it is unknown whether the app took it"
    )]
    Unanswered { seconds: u64 },
}

impl WriteFault {
    /// Whether it was the guard that stopped the write.
    pub fn is_blocked(&self) -> bool {
        matches!(self, Self::Network { failure, .. } if failure.kind == FailureKind::Blocked)
    }
}

impl Writes {
    pub fn watch(tab: &Tab) -> Self {
        let events = tab.events();
        let answers = Answers { accepted: events.as_ref().map(|_| false), fault: None };
        Self { events, pending: HashMap::new(), answers }
    }

    /// Waits for the answers for as long as a server may stay silent, and then for the page.
    pub async fn finish(mut self, tab: &mut Tab) -> Result<Answers, BrowserError> {
        let Some(mut events) = self.events.take() else { return Ok(self.answers) };
        events.so_far().iter().for_each(|event| self.read(event, tab.activity()));
        if !self.is_waiting(tab.activity()) {
            return Ok(self.answers);
        }
        let limit = tab.timeouts().answer;
        let all_answered = async {
            while self.is_waiting(tab.activity())
                && let Some(event) = events.next().await
            {
                self.read(&event, tab.activity());
            }
        };
        match tokio::time::timeout(limit, all_answered).await {
            Ok(()) => tab.wait_for_idle().await?,
            Err(_) => self.fail(WriteFault::Unanswered { seconds: limit.as_secs() }),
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

    fn read(&mut self, event: &Event, activity: &Activity) {
        match event {
            Event::Network(id, stage) => self.follow(id, stage, activity),
            // Navigating away drops a page's requests, and usually means that they succeeded.
            Event::Navigated { is_top_frame: true, .. } if self.is_waiting(activity) => {
                self.pending.clear();
                self.answers.accepted = Some(true);
            }
            Event::SocketMessage => self.answers.accepted = Some(true),
            _ => {}
        }
    }

    fn follow(&mut self, id: &str, stage: &Stage, activity: &Activity) {
        match stage {
            Stage::Began(sent) => {
                let redirected = self.take(id, activity).is_some();
                let awaited = sent.resource.is_document() || sent.resource.is_data();
                if awaited && !matches!(sent.method.as_str(), "GET" | "HEAD" | "OPTIONS") {
                    let (method, url) = (sent.method.clone(), sent.url.clone());
                    let write = Write { method, url, same_site: sent.is_same_site };
                    self.pending.insert(id.to_owned(), write);
                } else if redirected {
                    self.answers.accepted = Some(true);
                }
            }
            Stage::Answered(response) => match (self.take(id, activity), response.status) {
                (Some(method), status @ 400..) => self.fail(WriteFault::Status { method, status }),
                (Some(_), _) => self.answers.accepted = Some(true),
                (None, _) => {}
            },
            Stage::Ended { failure: Some(failure), .. } => {
                if let Some(method) = self.take(id, activity)
                    && failure.kind != FailureKind::Cancelled
                {
                    self.fail(WriteFault::Network { method, failure: failure.clone() });
                }
            }
            _ => {}
        }
    }

    fn fail(&mut self, fault: WriteFault) {
        self.answers.fault.get_or_insert(fault);
    }
}
