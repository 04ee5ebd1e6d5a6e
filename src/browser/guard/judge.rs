//! The guard's rules for one request, by what it says and by when it is sent.

use url::Url;

use super::login_check::is_login_check;
use super::operation::{Kind, Operation};
use super::refresh::Refresh;
use super::{Allowance, Guard, PausedRequest, Purpose, is_named_for_sign_in};
use crate::browser::{Phase, lock};
use crate::lexicon::{is_static_file, page_risk, resource_risk, url_risk};
use crate::model::Skip;

/// The most inferred reads that are remembered for the report.
const MOST_INFERRED: usize = 100;

/// What a window is doing when a request leaves it.
#[derive(Default)]
pub struct Situation {
    pub phase: Phase,
    /// The URL of its document.
    pub page: Option<Url>,
    /// Whether that document has had no input yet.
    pub is_loading: bool,
    /// Whether the present action has asked for a page already, so that the next one is a redirect.
    pub page_asked: bool,
    /// Whether the redirects of a page that pwg loads are judged like links.
    pub judges_redirects: bool,
    /// Whether [`Guard::url_filter`] applies.
    pub filters_urls: bool,
    /// Whether the window is known. A token that a refresh brings to any other would be lost.
    pub has_window: bool,
    /// Whether nothing may leave the window any more, not even a read.
    pub is_isolated: bool,
}

/// The guard's decision on a request.
#[derive(Debug, PartialEq, Eq)]
pub enum Decision {
    Pass,
    /// The request may write, and the user has asked for that.
    Send,
    /// A click would load another page. That is cancelled, so that the crawl can judge it as a link.
    Navigation,
    /// The request is a prefetch, so it is stopped and not reported.
    Prefetch,
    Block {
        /// Why its URL may not be requested, if it was stopped for its URL.
        reason: Option<Skip>,
        allowance: Option<Allowance>,
    },
}

impl Guard {
    pub fn decide(&self, request: &PausedRequest<'_>, now: &Situation) -> Decision {
        if self.is_off() {
            return Decision::Pass;
        }
        if request.is_prefetch() && !matches!(now.phase, Phase::ByHand) {
            return Decision::Prefetch;
        }
        let operation = Operation::of(request, now.page.as_ref());
        let is_allowed = self.allows(request, &operation, now);
        let reason = if is_allowed { None } else { self.url_refusal(request, now) };
        let reads = reason.is_none()
            && match operation.kind {
                Kind::Read => true,
                Kind::InferredRead => !self.strict,
                // As with a WebSocket, what a page sends while it loads is taken to fetch its content.
                Kind::SocketMessage => {
                    !self.strict && (now.is_loading || matches!(now.phase, Phase::SigningIn { .. }))
                }
                Kind::Unknown if now.is_loading && is_login_check(request) => !self.strict,
                Kind::Unknown | Kind::Mutation => {
                    !self.strict && now.has_window && self.is_token_refresh(request, now)
                }
            };
        let is_probing = matches!(now.phase, Phase::Probing);
        let leaves =
            request.purpose == Purpose::Popup || (request.purpose == Purpose::Page && is_probing);
        // An allowed request may be the very write that the user has asked for.
        let may_be_the_write =
            is_allowed && !request.is_safe_method() && matches!(now.phase, Phase::Writing);

        if leaves && request.method == "GET" && (reads || is_allowed || is_probing) {
            Decision::Navigation
        } else if is_allowed && !may_be_the_write {
            Decision::Pass
        } else if reads && !leaves && !may_be_the_write {
            if operation.kind != Kind::Read && !now.is_isolated {
                self.note_inferred(request);
            }
            Decision::Pass
        } else if matches!(now.phase, Phase::Writing | Phase::ByHand) {
            Decision::Send
        } else {
            let allowance =
                if reason.is_none() { Allowance::of(&operation, now.is_loading) } else { None };
            Decision::Block { reason, allowance }
        }
    }

    /// Whether a request is the app's own token refresh.
    pub fn is_token_refresh(&self, request: &PausedRequest<'_>, now: &Situation) -> bool {
        let has_passed_before = || {
            let name: String = self.describe(request.method, request.url.as_str()).into();
            // The URL of a GraphQL endpoint says nothing about its operations.
            Operation::of(request, None).kind != Kind::Mutation
                && lock(&self.inferred_reads).contains(&name)
        };
        match Refresh::of(request) {
            Some(Refresh::Certain) => true,
            // What a page sends before any input is not the work of a button.
            Some(Refresh::Ambiguous) => {
                now.is_loading || request.is_safe_method() || has_passed_before()
            }
            None => false,
        }
    }

    /// Whether a request from no known window may leave.
    pub fn permits(&self, request: &PausedRequest<'_>) -> bool {
        self.decide(request, &Situation { filters_urls: true, ..Situation::default() })
            == Decision::Pass
    }

    /// Whether one of the user's allowances covers a request.
    pub fn has_allowance_for(&self, request: &PausedRequest<'_>, now: &Situation) -> bool {
        let has_any = self.allow_websocket || self.allowed.len() + self.allowed_on_load.len() > 0;
        has_any && self.allows(request, &Operation::of(request, None), now)
    }

    fn allows(&self, request: &PausedRequest<'_>, operation: &Operation, now: &Situation) -> bool {
        let place = self.place(&request.url);
        let on_load = if now.is_loading { &self.allowed_on_load[..] } else { &[] };
        let mut patterns = self.allowed.iter().chain(on_load);
        (self.allow_websocket && operation.kind == Kind::SocketMessage)
            || patterns.any(|one| one.matches(request.method, &place, &request.url, operation))
    }

    /// Why a request's URL is to be left alone, whatever its method. Every redirect and every kind
    /// of resource is judged as a link to it would be.
    fn url_refusal(&self, request: &PausedRequest<'_>, now: &Situation) -> Option<Skip> {
        let url = &request.url;
        let is_page = matches!(request.purpose, Purpose::Page | Purpose::Popup);
        let is_after_input = !matches!(now.phase, Phase::Loading) && !now.is_loading;
        let risk = match now.phase {
            Phase::SigningIn { .. } => return None,
            // The URL that pwg itself loads was judged as a link, or chosen by the user.
            Phase::Loading if is_page && !(now.page_asked && now.judges_redirects) => return None,
            _ if is_page => page_risk(url),
            _ if is_after_input && request.purpose == Purpose::Data => url_risk(url),
            // As it loads, a page reads from URLs such as `/repos/7/star`.
            _ if request.is_for_data() => resource_risk(url).filter(|risk| *risk != Skip::Write),
            _ => resource_risk(url),
        };
        // No page works without its scripts and styles, or without asking who is signed in.
        let is_needed = (!is_page && is_static_file(url))
            || (request.is_for_data() && now.is_loading && is_named_for_sign_in(url));
        let filter = self.url_filter.as_ref().filter(|_| now.filters_urls && !is_needed);
        risk.or_else(|| {
            filter?.refusal(url, request.is_for_data() || request.purpose == Purpose::Code)
        })
    }

    fn note_inferred(&self, request: &PausedRequest<'_>) {
        let mut inferred = lock(&self.inferred_reads);
        if inferred.len() < MOST_INFERRED {
            inferred.insert(self.describe(request.method, request.url.as_str()).into());
        }
    }
}
