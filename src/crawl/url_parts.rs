//! A URL as parts that can be compared.

use url::Url;

use crate::model::{Address, digest, hash_route, parameters};

/// An address's path and query, with a hash route taken as more of both.
#[derive(Clone, Default)]
pub(super) struct UrlParts {
    /// The origin, then each segment.
    pub path: Vec<String>,
    /// The query's parameters, except those that have no value.
    pub query: Vec<(String, String)>,
}

impl UrlParts {
    pub fn of(address: &Address) -> Self {
        let Ok(url) = Url::parse(address.as_str()) else { return Self::default() };
        let (route, route_query) = hash_route(&url).unwrap_or_default();
        let segments =
            url.path().split('/').chain(route.split('/')).filter(|segment| !segment.is_empty());
        let pairs = parameters(url.query().unwrap_or_default()).chain(parameters(route_query));
        Self {
            path: std::iter::once(url.origin().ascii_serialization())
                .chain(segments.map(str::to_owned))
                .collect(),
            query: pairs.filter(|(_, value)| !value.is_empty()).collect(),
        }
    }

    /// The path with ids blanked.
    pub fn shape(&self) -> Vec<&str> {
        self.path
            .iter()
            .enumerate()
            .map(|(at, segment)| if at > 0 && is_id(segment) { "*" } else { segment })
            .collect()
    }

    /// Hashes of the shape with each segment blanked in turn. Pages that share one are of a kind.
    pub fn patterns(&self) -> Vec<u64> {
        let shape = self.shape();
        let blanked = |blank| {
            shape
                .iter()
                .enumerate()
                .map(move |(at, segment)| if at == blank { "*" } else { segment })
        };
        (1..shape.len()).map(|blank| digest(blanked(blank))).collect()
    }

    /// The first segment and the query.
    pub fn section(&self) -> u64 {
        digest(
            self.path
                .iter()
                .take(2)
                .chain(self.query.iter().flat_map(|(name, value)| [name, value])),
        )
    }
}

/// Whether a segment names one record: `42`, `item-7.html`, `9f3ab2c`.
pub(super) fn is_id(segment: &str) -> bool {
    let stem = segment.split('.').next().unwrap_or(segment);
    let number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    stem.rsplit(['-', '_']).next().is_some_and(number) || looks_random(stem)
}

/// Whether a value looks drawn at random or read off a clock.
pub(super) fn looks_random(value: &str) -> bool {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let plain = value
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'));
    let switches = value
        .as_bytes()
        .windows(2)
        .filter(|pair| {
            pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
                && pair.iter().all(u8::is_ascii_alphanumeric)
        })
        .count();
    plain && value.len() >= 6 && (digits >= 9 || switches >= 2)
}
