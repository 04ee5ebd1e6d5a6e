//! URL identity: which spellings of a URL are the same place.

use std::borrow::Cow;
use std::fmt;

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use super::without_session_ids;

/// Parameters that only tell analytics where a visitor came from.
const TRACKING: &[&str] = &[
    "_ga", "_gl", "_hsenc", "_hsmi", "dclid", "fbclid", "gbraid", "gclid", "igshid", "mc_cid",
    "mc_eid", "mkt_tok", "msclkid", "ttclid", "twclid", "wbraid", "yclid",
];

/// Parameters that carry a session id, which must be neither stored nor compared.
const SESSION: &[&str] = &["aspsessionid", "cfid", "cftoken", "jsessionid", "phpsessid"];

/// A URL in the one spelling that pwg compares: no credentials, anchor, trailing slash, session or
/// tracking parameters, and a sorted query. A hash route (`#/…`, `#!…`) is kept.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Address(String);

impl Address {
    /// The address of a URL.
    pub fn of(url: &Url) -> Self {
        Self::without(url, Self::is_tracking)
    }

    /// The address of a URL given as text, if it is an absolute URL.
    pub fn parse(url: &str) -> Option<Self> {
        Url::parse(url).ok().map(|url| Self::of(&url))
    }

    /// The address of a URL less the parameters that `noise` picks by name.
    pub fn without(url: &Url, noise: impl Fn(&str) -> bool) -> Self {
        if !url.origin().is_tuple() || url.cannot_be_a_base() {
            return Self(url.to_string());
        }
        if let Cow::Owned(plain) = without_session_ids(url.as_str())
            && let Ok(plain) = Url::parse(&plain)
        {
            return Self::without(&plain, noise);
        }
        let mut text = url.origin().ascii_serialization();
        push_route(&mut text, url.path(), url.query(), &noise);
        if let Some((path, query)) = hash_route(url) {
            let mut route = String::new();
            push_route(&mut route, path, Some(query), &noise);
            if !matches!(route.as_str(), "/" | "!") {
                text.push('#');
                text.push_str(&route);
            }
        }
        Self(text)
    }

    /// Whether a parameter of this name only serves analytics.
    pub fn is_tracking(name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        name.starts_with("utm_") || TRACKING.contains(&name.as_str())
    }

    /// Whether a parameter of this name carries a session id.
    pub fn is_session(name: &str) -> bool {
        SESSION.contains(&name.to_ascii_lowercase().as_str())
    }

    /// The address as a URL's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Whether a fragment is a route, as in `#/orders`, and not an anchor within a page.
pub fn is_route_fragment(fragment: &str) -> bool {
    fragment.starts_with(['/', '!'])
}

/// The path and the query of a URL's hash route, as in `#/orders?page=2`.
pub fn hash_route(url: &Url) -> Option<(&str, &str)> {
    let route = url.fragment().filter(|fragment| is_route_fragment(fragment))?;
    Some(route.split_once('?').unwrap_or((route, "")))
}

/// The names and values in a query. Any that are not UTF-8 stay escaped, to keep them distinct.
pub fn parameters(query: &str) -> impl Iterator<Item = (String, String)> {
    let decoded = |raw: &str| {
        let spaced = raw.replace('+', " ");
        percent_decode_str(&spaced).decode_utf8().map_or_else(|_| raw.to_owned(), Into::into)
    };
    let pairs = query.split('&').filter(|pair| !pair.is_empty());
    let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.map(move |(name, value)| (decoded(name), decoded(value)))
}

/// Removes the query parameters that `unwanted` picks by name and value, and leaves the others as
/// they are spelled.
pub fn drop_parameters(url: &mut Url, unwanted: impl Fn(&str, &str) -> bool) {
    let is_kept = |pair: &&str| !parameters(pair).any(|(name, value)| unwanted(&name, &value));
    if let Some(query) = url.query() {
        let kept = query.split('&').filter(is_kept).collect::<Vec<_>>().join("&");
        url.set_query(Some(kept.as_str()).filter(|kept| !kept.is_empty()));
    }
}

fn push_route(text: &mut String, path: &str, query: Option<&str>, noise: &impl Fn(&str) -> bool) {
    match path.trim_end_matches('/') {
        "" => text.push('/'),
        path => text.push_str(path),
    }
    let mut pairs: Vec<_> = url::form_urlencoded::parse(query.unwrap_or_default().as_bytes())
        .zip(query.unwrap_or_default().split('&').filter(|raw| !raw.is_empty()))
        .filter(|((name, _), _)| !noise(name) && !Address::is_session(name))
        .collect();
    // The sort is stable, because the order of a repeated parameter can matter.
    pairs.sort_by(|((a, _), _), ((b, _), _)| a.cmp(b));
    for (index, ((name, value), raw)) in pairs.iter().enumerate() {
        text.push(if index == 0 { '?' } else { '&' });
        if name.contains('\u{fffd}') || value.contains('\u{fffd}') {
            text.push_str(raw); // Not UTF-8: decoding would merge different values.
        } else {
            let mut pair = url::form_urlencoded::Serializer::new(String::new());
            text.push_str(&pair.append_pair(name, value).finish());
        }
    }
}

/// A URL from its path on.
pub fn from_path(url: &str) -> String {
    Url::parse(url).map_or_else(|_| url.to_owned(), |url| url[Position::BeforePath..].to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn address(url: &str) -> String {
        Address::parse(url).unwrap().0
    }

    #[test]
    fn spellings_of_one_place_agree() {
        for url in [
            "HTTP://Example.COM:80/a/?b=2&a=x%20y#top",
            "http://user:secret@example.com/a?a=x+y&utm_source=mail&b=2",
            "http://example.com/a;jsessionid=F00?a=x+y&b=2&PHPSESSID=1#/",
        ] {
            assert_eq!(address(url), "http://example.com/a?a=x+y&b=2");
        }
    }

    #[test]
    fn hash_routes_are_kept() {
        assert_eq!(address("http://h/#/runs/?b=1&a=2"), "http://h/#/runs?a=2&b=1");
        assert_eq!(address("http://h/#!/runs"), "http://h/#!/runs");
    }

    #[test]
    fn values_in_other_encodings_stay_apart() {
        assert_ne!(address("http://h/?q=%82%A0"), address("http://h/?q=%82%A2"));
    }

    proptest! {
        #[test]
        fn an_address_is_its_own_address(rest in "(/[a-c%2é ]{0,3}){0,3}(\\?[a-c=&+%20]{0,12})?(#[/!a-c?=&]{0,8})?") {
            let once = address(&format!("http://h{rest}"));
            prop_assert_eq!(address(&once), once);
        }

        #[test]
        fn parameter_order_and_anchors_do_not_matter(
            pairs in prop::collection::btree_map("[a-z]{1,4}", "[a-z0-9]{0,4}", 0..5),
            anchor in "[a-z]{0,5}",
        ) {
            let forward: Vec<_> = pairs.iter().map(|(k, v)| format!("{k}={v}")).collect();
            let backward: Vec<_> = forward.iter().rev().cloned().collect();
            prop_assert_eq!(
                address(&format!("http://h/p?{}", forward.join("&"))),
                address(&format!("http://h/p/?{}#{anchor}", backward.join("&")))
            );
        }
    }
}
