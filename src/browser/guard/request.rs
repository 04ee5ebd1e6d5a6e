//! A request that is about to leave the browser, in the same form for every back end.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use url::Url;

use crate::lexicon::pattern;

/// The headers with which browsers and routers mark a request as a prefetch.
const PURPOSE_HEADERS: &[&str] = &["purpose", "sec-purpose", "x-moz", "x-purpose", "x-sec-purpose"];

/// Marks a request to which the browser has added the user's headers, whatever its URL.
pub const ADDED_MARK: &str = "X-Pwg-Handshake";

/// The name of a part of a multipart body, and its value up to the next boundary.
static PART: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?is)content-disposition: *form-data; *name="?([^"\r\n;]*).*?\r?\n\r?\n(.*?)\r?\n--"#,
    )
});

/// A request that is about to leave.
pub struct PausedRequest<'a> {
    pub method: &'a str,
    pub url: Url,
    pub headers: Vec<(&'a str, &'a str)>,
    /// The body: empty if there is none, and `None` if it cannot be read.
    pub body: Option<Vec<u8>>,
    pub purpose: Purpose,
}

/// What a request is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The window's next document.
    Page,
    /// The document of a window that the page opened.
    Popup,
    /// Data for a script.
    Data,
    /// A script or a style sheet.
    Code,
    /// A beacon, frame, image or anything else.
    Other,
}

/// A request's body, parsed once.
pub struct Body {
    pub text: String,
    pub json: Option<Value>,
    /// The names and values of a form, or the strings at any depth of a JSON body with their keys.
    pub fields: Vec<(String, String)>,
}

impl PausedRequest<'_> {
    /// The value of a header, whatever the case of its name.
    pub fn header(&self, wanted: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        found.map(|(_, value)| *value)
    }

    /// Whether its method is defined to change nothing.
    pub fn is_safe_method(&self) -> bool {
        matches!(
            self.method,
            "GET" | "HEAD" | "OPTIONS" | "PROPFIND" | "QUERY" | "REPORT" | "SEARCH"
        )
    }

    /// Whether its body is known and is text.
    pub(super) fn has_readable_body(&self) -> bool {
        self.body.as_deref().is_some_and(|body| str::from_utf8(body).is_ok())
    }

    /// Whether it fetches something in case the user goes there later.
    pub(super) fn is_prefetch(&self) -> bool {
        let says_so = |name: &&str| self.header(name).is_some_and(|it| it.contains("prefetch"));
        PURPOSE_HEADERS.iter().any(says_so) || self.header("next-router-prefetch").is_some()
    }

    /// Whether a script asks for data, and not for a page that its router will show. A service worker's
    /// script also passes on the requests of pictures and videos, which keep their headers.
    pub(super) fn is_for_data(&self) -> bool {
        let is_media = self.header("range").is_some()
            || self.header("accept").is_some_and(|kinds| kinds.starts_with("image/"));
        self.purpose == Purpose::Data
            && !is_media
            && !self.accepts_page()
            && self.header("rsc").is_none()
    }

    /// Whether it asks for HTML, as a navigation does that a service worker passes on.
    pub fn accepts_page(&self) -> bool {
        self.header("accept").is_some_and(|kinds| kinds.starts_with("text/html"))
    }

    /// The names and values of its URL's query.
    pub(super) fn query(&self) -> Vec<(String, String)> {
        self.url.query_pairs().into_owned().collect()
    }
}

impl Body {
    pub fn of(request: &PausedRequest<'_>) -> Self {
        let bytes = request.body.as_deref().unwrap_or_default();
        let text = String::from_utf8_lossy(bytes).into_owned();
        let json: Option<Value> = serde_json::from_str(&text).ok();
        let mut fields = Vec::new();
        match &json {
            Some(json) => add_strings("", json, &mut fields),
            None if text.trim_start().starts_with("--") => fields
                .extend(PART.captures_iter(&text).map(|part| (part[1].into(), part[2].into()))),
            None => fields.extend(url::form_urlencoded::parse(bytes).into_owned()),
        }
        Self { text, json, fields }
    }

    /// The calls in a JSON body: the items of a batch, or the body itself.
    pub fn calls(&self) -> &[Value] {
        match &self.json {
            Some(Value::Array(batch)) => batch,
            other => other.as_slice(),
        }
    }
}

fn add_strings(key: &str, value: &Value, fields: &mut Vec<(String, String)>) {
    match value {
        Value::String(text) => fields.push((key.to_owned(), text.clone())),
        Value::Array(items) => items.iter().for_each(|item| add_strings(key, item, fields)),
        Value::Object(map) => map.iter().for_each(|(key, value)| add_strings(key, value, fields)),
        _ => {}
    }
}
