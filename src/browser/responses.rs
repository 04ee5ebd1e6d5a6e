//! The documents, scripts, style sheets and data that a window's present document has received.

use serde_json::Value;
use url::Url;

use super::guard::{PausedRequest, Purpose, Situation};
use super::{Guard, SentRequest, Stage, text};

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
                if !resource.is_awaited() || resource.is_beacon() || is_left_out(guard, request) {
                    return;
                }
                self.is_cut |= self.exchanges.len() == MOST_RESPONSES;
                if !self.is_cut {
                    let (id, request) = (id.to_owned(), SentRequest::clone(request));
                    self.exchanges.push(Exchange { id, request, status: None, is_complete: false });
                }
            }
            (Stage::Answered(response), Some(at)) => {
                self.exchanges[at].status = Some(response.status);
            }
            (Stage::Ended { failure: None, .. }, Some(at)) => self.exchanges[at].is_complete = true,
            _ => {}
        }
    }

    /// Forgets all but the request that has brought a new document.
    pub(super) fn document_replaced(&mut self, own_request: &str) {
        self.exchanges.retain(|exchange| exchange.id == own_request);
        self.is_cut = false;
    }
}

fn is_left_out(guard: &Guard, sent: &SentRequest) -> bool {
    let Some(url) = Url::parse(&sent.url).ok().filter(|url| url.scheme().starts_with("http"))
    else {
        return true;
    };
    let headers = sent.headers.as_object().into_iter().flatten();
    let request = PausedRequest {
        method: &sent.method,
        url,
        headers: headers.map(|(name, value): (_, &Value)| (name.as_str(), text(value))).collect(),
        body: Some(sent.body.clone().unwrap_or_default().into_bytes()),
        purpose: Purpose::Data,
    };
    sent.resource.is_data()
        && guard.is_token_refresh(&request, &Situation { is_loading: true, ..Situation::default() })
}
