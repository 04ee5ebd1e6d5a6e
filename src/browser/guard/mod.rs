//! The write guard: what a browser may send. A crawl is harmless because of these rules, not
//! because it guessed right what a button does.

mod pattern;
mod reads;

use url::Url;

pub use self::pattern::RequestPattern;
use crate::lexicon::Phrase;

/// Holds what sockets send, which request interception does not see. It runs in every document and
/// worker, as a function that takes whether to hold from the start.
const SOCKETS: &str = include_str!("sockets.js");

/// An expression that starts to hold sockets, and gives the URLs of those that tried to send.
pub(super) const HOLD_SOCKETS: &str = "globalThis.__pwgHoldSockets?.() ?? []";

/// The same, but it lets them send again.
pub(super) const RELEASE_SOCKETS: &str = "globalThis.__pwgHoldSockets?.(false) ?? []";

/// Words in the URLs that a sign-in goes through.
const SIGN_IN_WORDS: &[&str] = &[
    "acs",
    "auth",
    "authenticate",
    "authn",
    "authorize",
    "callback",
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

/// What may leave the browser. The default lets through only reads.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    /// The site that paths in patterns refer to, and that gets `headers`.
    pub site: Option<Url>,
    /// Writes that the user allows.
    pub allowed: Vec<RequestPattern>,
    /// Whether to block even the POSTs that are plainly reads.
    pub strict: bool,
    pub allow_websocket: bool,
    /// Whether a page that is loaded may not send the window on to a URL that says that it writes.
    pub judge_redirects: bool,
    /// Added to each request to the site.
    pub headers: Vec<(String, String)>,
    /// Whether a person drives the browser, so that nothing is stopped.
    pub by_hand: bool,
}

/// A request that is about to leave.
pub(super) struct Request<'a> {
    pub method: &'a str,
    pub url: Url,
    pub headers: Vec<(&'a str, &'a str)>,
    /// Empty if there is none, and `None` if it cannot be read.
    pub body: Option<Vec<u8>>,
    pub purpose: Purpose,
}

/// What a request is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The window's next document.
    Page,
    /// The document of a window that the page opened.
    Popup,
    /// Data for a script.
    Data,
    /// A beacon, frame, image or anything else.
    Other,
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

impl Request<'_> {
    /// Its headers, with these in place of any that have the same names.
    pub fn headers_with<'a>(
        &'a self,
        added: &'a [(String, String)],
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        let replaced = |name: &str| added.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
        let kept = self.headers.iter().copied().filter(move |(name, _)| !replaced(name));
        kept.chain(added.iter().map(|(name, value)| (name.as_str(), value.as_str())))
    }

    pub fn is_safe_method(&self) -> bool {
        matches!(self.method, "GET" | "HEAD" | "OPTIONS")
    }
}

impl Guard {
    pub(super) fn is_off(&self) -> bool {
        self.by_hand
    }

    /// Whether a request is a read, or allowed.
    pub(super) fn permits(&self, request: &Request<'_>) -> bool {
        if request.is_safe_method() && !reads::is_write_in_disguise(request) {
            return true;
        }
        self.allows(request) || (!self.strict && reads::is_read_by_post(request))
    }

    /// Whether the user has allowed a request.
    pub(super) fn allows(&self, request: &Request<'_>) -> bool {
        let place = self.place(&request.url);
        self.allowed.iter().any(|pattern| pattern.matches(request.method, &place, &request.url))
    }

    /// Whether a write is part of signing in: it carries the secret, goes to an endpoint named for
    /// that, or is the first that the site gets after the form was sent. What the app writes once
    /// it has started is not.
    pub(super) fn is_sign_in(
        &self,
        request: &Request<'_>,
        secret: &str,
        first_due: &mut bool,
    ) -> bool {
        let body = request.body.as_deref().unwrap_or_default();
        let quoted = serde_json::to_string(secret).unwrap_or_default();
        let carries_secret = url::form_urlencoded::parse(body).any(|(_, value)| value == secret)
            || String::from_utf8_lossy(body).contains(&quoted);
        let path = Phrase::from_identifier(request.url.path());
        let named = path.words().any(|word| SIGN_IN_WORDS.contains(&word));
        let plausible = match self.site {
            Some(_) => request.purpose != Purpose::Other && self.is_site(&request.url),
            None => request.purpose == Purpose::Page, // A live session is on no one site.
        };
        let passes = carries_secret || named || (*first_due && plausible);
        *first_due &= !passes;
        passes
    }

    /// Names a request as `POST /path`, with the origin if that is not the site's.
    pub(super) fn describe(&self, method: &str, url: &str) -> String {
        let place = Url::parse(url).map_or_else(|_| url.to_owned(), |url| self.place(&url));
        format!("{method} {place}")
    }

    /// Whether a request that has been [described](Self::describe) goes to the site itself.
    pub fn is_to_site(request: &str) -> bool {
        request.contains(" /")
    }

    /// The user's headers, if this URL is to get them.
    pub fn headers_for(&self, url: &Url) -> &[(String, String)] {
        let downgraded = self.site.as_ref().is_some_and(|site| site.scheme() == "https")
            && url.scheme() != "https";
        if self.is_site(url) && !downgraded { &self.headers } else { &[] }
    }

    /// The script that guards sockets in a new document or worker, if they are guarded.
    pub(super) fn socket_script(&self, held: bool) -> Option<String> {
        let guarded = !self.allow_websocket && !self.by_hand;
        guarded.then(|| format!("(() => {{{SOCKETS}\nguardSockets({held});}})();"))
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

#[cfg(test)]
mod tests;
