//! A page's requests in a form that can be stored and repeated, and the digests of their responses.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::browser::{Exchange, SentRequest, text};
use crate::crawl::assets::digest_code;
use crate::lexicon::pattern;
use crate::model::digest;
use crate::page::{Tab, looks_like_token};
use crate::secrets::{MASK, mask_body, mask_url, names_credential};

/// The longest body of a request that is stored.
const LONGEST_BODY: usize = 16 << 10;

/// The longest value of a header that is stored.
const LONGEST_HEADER: usize = 100;

/// The headers that the browser sets by itself.
static BROWSER_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    pattern("^(sec-.*|user-agent|referer|origin|cookie|upgrade-insecure-requests)$")
});

/// What a server writes anew for each response: a time to the second, or a quoted word that may be a token.
static CHANGING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"[0-9]{1,2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?|["'](?<token>[A-Za-z0-9+/=_-]{20,})["']"#)
});

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::crawl) struct StoredRequest {
    method: String,
    pub(super) url: String,
    /// The value of a header is None if it may be a credential, or an id of the request.
    headers: BTreeMap<String, Option<String>>,
    body: Option<String>,
    /// Whether it fetches a script or a style sheet.
    pub(super) is_code: bool,
}

/// Whether a refresh checks a response. Another site's scripts and frames cannot be read, and their
/// URLs stand for them.
pub(super) fn is_checked(exchange: &Exchange) -> bool {
    let request = &exchange.request;
    exchange.is_complete && (request.is_same_site || request.resource.is_data())
}

/// Whether a later crawl could not tell that an exchange would go the same way.
pub(super) fn is_unrepeatable(exchange: &Exchange) -> bool {
    let request = &exchange.request;
    let is_redirected_part = request.redirect.is_some() && !request.resource.is_document();
    (exchange.has_failed && request.is_same_site)
        || (is_checked(exchange) && (exchange.is_allowed_write || is_redirected_part))
}

fn headers_of(sent: &SentRequest) -> impl Iterator<Item = (String, &str)> {
    let all = sent.headers.as_object().into_iter().flatten();
    all.map(|(name, value)| (name.to_ascii_lowercase(), text(value)))
}

impl StoredRequest {
    pub(super) fn of(sent: &SentRequest) -> Self {
        let own = headers_of(sent).filter(|(name, _)| !BROWSER_HEADER.is_match(name));
        let mut headers: BTreeMap<_, _> = own
            .map(|(name, value)| {
                // Any other value may choose the response.
                let is_private = names_credential(&name)
                    || value.len() > LONGEST_HEADER
                    || value.split([' ', '=', ',', ';']).any(looks_like_token);
                let value = (!is_private).then(|| value.to_owned());
                (name, value)
            })
            .collect();
        if sent.resource.is_document() {
            headers.insert("accept".to_owned(), Some("text/html,*/*;q=0.8".to_owned()));
        }
        Self {
            method: sent.method.clone(),
            url: sent.url.clone(),
            headers,
            body: sent.body.clone(),
            is_code: !sent.resource.is_document() && !sent.resource.is_data(),
        }
    }

    pub(super) fn key(&self) -> u64 {
        digest([serde_json::to_string(self).unwrap_or_default()])
    }

    /// Whether all of it is known, and no part is named as a credential.
    pub(super) fn can_be_stored(&self) -> bool {
        let is_whole = match &self.body {
            Some(body) => body.len() <= LONGEST_BODY && !mask_body(body).contains(MASK),
            // The browser withholds a body that is a file or a blob.
            None => self.method == "GET" || !self.headers.contains_key("content-type"),
        };
        is_whole && mask_url(&self.url) == self.url
    }

    /// Makes the request from a page, and gives it with the digest of its response. A header that was
    /// not stored gets its value from the page's `recent` requests to the same origin.
    pub(super) async fn repeat(&self, tab: &Tab, recent: &[Exchange]) -> (&Self, Option<u64>) {
        let origin = |url: &str| url::Url::parse(url).ok().map(|url| url.origin());
        let related = recent.iter().filter(|it| origin(&it.request.url) == origin(&self.url));
        let newest: BTreeMap<_, _> = related.flat_map(|it| headers_of(&it.request)).collect();
        let headers: BTreeMap<_, _> = (self.headers.iter())
            .filter_map(|(name, value)| {
                Some((name, value.as_deref().or(newest.get(name).copied())?))
            })
            .collect();
        let request = json!({ "url": self.url, "method": self.method, "headers": headers, "body": self.body });
        let answer: Option<(u16, String)> =
            tab.call_in(None, "fetchText", &request).await.ok().flatten();
        (self, answer.map(|(status, body)| digest_response(self, status, &body)))
    }
}

/// A hash of a response. In a document or in data, clocks and tokens do not count.
pub(super) fn digest_response(request: &StoredRequest, status: u16, body: &str) -> u64 {
    let body = body.trim_start_matches('\u{feff}');
    // With a 304, the browser has taken the body from its cache.
    let status = if status == 304 { 200 } else { status }.to_string();
    if request.is_code {
        return digest_code(&status, body);
    }
    // A long name seldom has a letter after a digit, or two capitals in a row.
    let is_token = |word: &str| {
        let switches = word.as_bytes().windows(2).filter(|pair| {
            (pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic())
                || (pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase())
        });
        switches.count() >= 3
            && word.contains(|c: char| c.is_ascii_lowercase())
            && !word.starts_with('/')
    };
    let masked = CHANGING.replace_all(body, |found: &Captures<'_>| match found.name("token") {
        Some(word) if !is_token(word.as_str()) => found[0].to_owned(),
        _ => String::new(),
    });
    digest([&status, &*masked])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_and_clocks_do_not_count_and_names_and_script_urls_do() {
        let (method, url, headers) = Default::default();
        let page = StoredRequest { method, url, headers, body: None, is_code: false };
        let same =
            |one, other| digest_response(&page, 200, one) == digest_response(&page, 200, other);
        assert!(same(
            "value='k3J9xQ7LmP2vZ8RTb4Yc' 10:42:07",
            "value='Zp0QW8e7rT6yU5iO4aSd' 11:00:01"
        ));
        assert_eq!(digest_response(&page, 304, "ok"), digest_response(&page, 200, "ok"));
        assert!(!same("name='shipping_address_line_2'", "name='shipping_address_line_3'"));
        assert!(!same("href='/a/k3J9xQ7LmP2vZ8RTb4Yc'", "href='/a/Zp0QW8e7rT6yU5iO4aSd'"));
        assert!(!same("src='k3J9xQ7LmP2vZ8RTb4Yc.js'", "src='Zp0QW8e7rT6yU5iO4aSd.js'"));
    }
}
