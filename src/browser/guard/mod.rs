//! The write guard: what a browser may send.
//!
//! A request that could write is stopped unless it shows that it only reads, or the user allows it.
//! A GET is stopped only if its URL says that it writes. [`judge`] has the rules in order.

mod form_command;
mod graphql;
mod headers;
mod judge;
mod login_check;
mod names;
mod operation;
mod pattern;
mod refresh;
mod request;
mod sockets;
mod statement;

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use url::Url;

pub(super) use self::judge::{Decision, Situation};
pub use self::pattern::{Allowance, RequestPattern};
pub(super) use self::request::{ADDED_MARK, Body, PausedRequest, Purpose};
pub(super) use self::sockets::{
    HOLD_SOCKETS, HOLD_TIME, ISOLATE_SOCKETS, RELEASE_SOCKETS, is_control_frame,
};
use crate::browser::HttpAuth;
use crate::lexicon::Phrase;
use crate::model::{Request, Skip};

/// Words in the URLs that a sign-in goes through.
const SIGN_IN_WORDS: &[&str] = &[
    "acs",
    "auth",
    "authenticate",
    "authn",
    "authorize",
    "callback",
    "idp",
    "login",
    "logon",
    "oauth",
    "oidc",
    "saml",
    "session",
    "sessions",
    "signin",
    "sso",
    "token",
];

/// The fields in which SAML, OpenID Connect and WS-Federation post a login from one site to another.
const HANDOVER_FIELDS: &[&str] = &["SAMLRequest", "SAMLResponse", "id_token", "wresult"];

/// What may leave the browser. The default lets through only reads.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    /// The site that paths in patterns refer to, and that gets `headers`.
    pub site: Option<Url>,
    /// Writes that the user allows.
    pub allowed: Vec<RequestPattern>,
    /// Requests that the user allows only while a page loads, before any input.
    pub allowed_on_load: Vec<RequestPattern>,
    /// Whether to block even the POSTs that are plainly reads.
    pub strict: bool,
    pub allow_websocket: bool,
    /// Whether to block a loaded page's redirects to URLs that look like writes.
    pub judge_redirects: bool,
    /// Added to each request to the site.
    pub headers: Vec<(String, String)>,
    /// The accounts that answer HTTP Basic and Digest challenges.
    pub http_auth: HttpAuth,
    /// Whether a person drives the browser, so that nothing is stopped.
    pub by_hand: bool,
    /// Whether the log gives only the method of a request, as its path may hold what a person typed.
    pub hides_paths: Arc<AtomicBool>,
    pub url_filter: Option<Arc<dyn UrlFilter>>,
    /// The POSTs that have passed as reads, as `POST /path`. Clones of a guard add to the same set.
    pub inferred_reads: Arc<Mutex<BTreeSet<String>>>,
}

/// The URLs that a crawl leaves alone for reasons of its own, such as `--exclude` and robots.txt.
pub trait UrlFilter: Debug + Send + Sync {
    /// Why a URL may not be requested, if it may not. `is_part` says that it is a script, a style
    /// sheet or a script's data, without which the page that asks for it would not work.
    fn refusal(&self, url: &Url, is_part: bool) -> Option<Skip>;
}

/// What becomes of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Pass,
    /// It fails, as if the network were down.
    Block,
    /// It is cancelled, so that the present document stays.
    Hold,
}

impl Guard {
    pub(super) fn is_off(&self) -> bool {
        self.by_hand
    }

    /// Whether a write is part of signing in: it carries the secret, goes to an endpoint named for
    /// that, hands the login from one site to another, or is the first that the site or the origin of
    /// the `page` gets after a step. What the app writes once it has started is not.
    pub(super) fn is_sign_in(
        &self,
        request: &PausedRequest<'_>,
        page: Option<&Url>,
        secret: &str,
        first_due: &mut bool,
    ) -> bool {
        let body = request.body.as_deref().unwrap_or_default();
        let quoted = serde_json::to_string(secret).unwrap_or_default();
        let mut fields = url::form_urlencoded::parse(body);
        let carries_secret = fields.clone().any(|(_, value)| value == secret)
            || String::from_utf8_lossy(body).contains(&quoted);
        let is_page = request.purpose == Purpose::Page;
        let is_own_origin = page.is_some_and(|page| page.origin() == request.url.origin());
        let returns = self.is_site(&request.url) && page.is_some_and(|page| !self.is_site(page));
        let hands_over =
            is_page && (returns || fields.any(|(name, _)| HANDOVER_FIELDS.contains(&&*name)));
        let plausible = match request.purpose {
            Purpose::Code | Purpose::Other => false,
            Purpose::Page => true,
            Purpose::Data | Purpose::Popup => is_own_origin || self.is_site(&request.url),
        };
        let passes = carries_secret
            || hands_over
            || is_named_for_sign_in(&request.url)
            || (*first_due && plausible);
        *first_due &= !passes;
        passes
    }

    /// Names a request as `POST /path`, with the origin if that is not the site's.
    pub(super) fn describe(&self, method: &str, url: &str) -> Request {
        let place = Url::parse(url).map_or_else(|_| url.to_owned(), |url| self.place(&url));
        Request { method: method.to_owned(), place }
    }

    /// The script that guards sockets in a new document or worker, if they are guarded.
    pub fn socket_script(&self, held: bool) -> Option<String> {
        let guarded = !self.allow_websocket && !self.by_hand;
        guarded.then(|| sockets::script(held))
    }

    /// Whether a URL is on the site, give or take its scheme and `www.`.
    pub fn is_site(&self, url: &Url) -> bool {
        fn host(url: &Url) -> (Option<&str>, Option<u16>) {
            (url.host_str().map(|host| host.trim_start_matches("www.")), url.port())
        }
        self.site.as_ref().is_some_and(|site| host(site) == host(url))
    }

    fn place(&self, url: &Url) -> String {
        let origin =
            if self.is_site(url) { String::new() } else { url.origin().ascii_serialization() };
        origin + url.path()
    }
}

fn is_named_for_sign_in(url: &Url) -> bool {
    Phrase::from_identifier(url.path()).words().any(|word| SIGN_IN_WORDS.contains(&word))
}

#[cfg(test)]
mod tests;
