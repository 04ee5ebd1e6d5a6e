//! The documents, scripts, style sheets and data that a window's present document has received.

use url::Url;

use super::guard::{PausedRequest, Purpose, Situation};
use super::{FailureKind, Guard, SentRequest, Stage, text};

/// The most responses that are listed for one document.
const MOST_RESPONSES: usize = 2000;

/// A request, and what has come of it.
#[derive(Clone)]
pub struct Exchange {
    pub id: String,
    pub request: SentRequest,
    /// None until it is answered.
    pub status: Option<u16>,
    /// Whether the whole body has arrived.
    pub is_complete: bool,
    /// Whether the network failed it, and not the guard or the page.
    pub has_failed: bool,
    /// Whether the user had to allow it, so that it may be a write.
    pub is_allowed_write: bool,
}

#[derive(Clone, Default)]
pub struct Responses {
    /// Oldest first. Token refreshes are left out, since they must never be repeated.
    pub exchanges: Vec<Exchange>,
    /// Whether there were too many to list.
    pub is_cut: bool,
}

impl Responses {
    pub(super) fn note(&mut self, guard: &Guard, id: &str, stage: &Stage) {
        let at = self.exchanges.iter().rposition(|exchange| exchange.id == id);
        match (stage, at) {
            (Stage::Began(request), _) => {
                // A redirect keeps its id.
                at.map(|at| self.exchanges.remove(at));
                let resource = &request.resource;
                let Some(paused) = as_paused(request) else { return };
                let loading = Situation { is_loading: true, ..Situation::default() };
                let is_refresh = resource.is_data() && guard.is_token_refresh(&paused, &loading);
                if !resource.is_awaited() || resource.is_beacon() || is_refresh {
                    return;
                }
                self.is_cut |= self.exchanges.len() == MOST_RESPONSES;
                if !self.is_cut {
                    self.exchanges.push(Exchange {
                        id: id.to_owned(),
                        request: SentRequest::clone(request),
                        status: None,
                        is_complete: false,
                        has_failed: false,
                        is_allowed_write: guard.has_allowance_for(&paused, &loading),
                    });
                }
            }
            (Stage::Answered(response), Some(at)) => {
                self.exchanges[at].status = Some(response.status);
            }
            (Stage::Ended { failure, .. }, Some(at)) => {
                let exchange = &mut self.exchanges[at];
                exchange.is_complete = failure.is_none();
                exchange.has_failed =
                    failure.as_ref().is_some_and(|it| it.kind == FailureKind::Other);
            }
            _ => {}
        }
    }

    /// The requests to the app that failed and were not repeated with success, as `GET /path 500`.
    /// Documents are left out, and so is a rate limit, which the crawl brings about itself.
    pub(super) fn failures(&self, guard: &Guard) -> Vec<String> {
        let has_worked = |request: &SentRequest| {
            self.exchanges.iter().any(|other| {
                (&other.request.method, &other.request.url) == (&request.method, &request.url)
                    && other.status.is_some_and(|status| status < 400)
            })
        };
        let failure = |Exchange { request, status, has_failed, .. }: &Exchange| {
            let result = match status {
                Some(status @ 400..) if *status != 429 => status.to_string(),
                None if *has_failed => "failed".to_owned(),
                _ => return None,
            };
            let name = guard.describe(&request.method, &request.url);
            let is_own = name.is_to_site() || request.is_same_site;
            (is_own && !request.resource.is_document() && !has_worked(request))
                .then(|| format!("{name} {result}"))
        };
        self.exchanges.iter().filter_map(failure).collect()
    }

    /// Forgets all but the request that has brought a new document.
    pub(super) fn document_replaced(&mut self, own_request: &str) {
        self.exchanges.retain(|exchange| exchange.id == own_request);
        self.is_cut = false;
    }
}

/// A request as the guard sees it. None if it is not for HTTP.
fn as_paused(sent: &SentRequest) -> Option<PausedRequest<'_>> {
    let headers = sent.headers.as_object().into_iter().flatten();
    Some(PausedRequest {
        method: &sent.method,
        url: Url::parse(&sent.url).ok().filter(|url| url.scheme().starts_with("http"))?,
        headers: headers.map(|(name, value)| (name.as_str(), text(value))).collect(),
        body: Some(sent.body.clone().unwrap_or_default().into_bytes()),
        purpose: Purpose::Data,
    })
}
