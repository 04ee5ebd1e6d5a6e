//! The requests that a user lets through, and the flag to suggest for one that was blocked.

use std::collections::BTreeSet;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::Url;
use wildmatch::WildMatchPattern;

use super::operation::{Kind, Operation};

/// A wildcard pattern with only `*`. A question mark is literal, as it starts a query.
type Glob = WildMatchPattern<'*', '\0'>;

/// A method, a path of the site or a whole URL, and optionally the names of operations with commas
/// between them. `*` stands for any text: `POST /api/*`, `POST /graphql Orders,Customer*`.
#[derive(Clone, Debug)]
pub struct RequestPattern {
    method: String,
    place: Glob,
    /// The operation names to match. If empty, every operation but a GraphQL mutation matches.
    operations: Vec<Glob>,
}

impl RequestPattern {
    /// `place` is the URL's path if it is on the site, else its origin and path.
    pub(super) fn matches(&self, method: &str, place: &str, url: &Url, sent: &Operation) -> bool {
        let with_query = format!("{place}?{}", url.query().unwrap_or_default());
        let is_listed = |name: &str| self.operations.iter().any(|glob| glob.matches(name));
        let covers_operation = match &sent.names[..] {
            _ if self.operations.is_empty() => sent.kind != Kind::Mutation,
            [] => is_listed(""),
            names => names.iter().all(|name| is_listed(name)),
        };
        covers_operation
            && (self.method == "*" || self.method == method)
            && [place, &with_query, url.as_str()].iter().any(|text| self.place.matches(text))
    }
}

impl FromStr for RequestPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_method = |word: &str| word == "*" || word.chars().all(|c| c.is_ascii_alphabetic());
        let is_place = |word: &str| word.starts_with('/') || word.starts_with("http");
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            [method, place, ref names @ ..]
                if is_method(method) && is_place(place) && names.len() <= 1 =>
            {
                let names = names.iter().flat_map(|names| names.split(','));
                Ok(Self {
                    method: method.to_ascii_uppercase(),
                    place: Glob::new(place),
                    operations: names.filter(|name| !name.is_empty()).map(Glob::new).collect(),
                })
            }
            _ => Err("give a method, a path or URL, and optionally operations, such as \
                      'POST /api/search/*' or 'POST /graphql Orders,Customers'"
                .to_owned()),
        }
    }
}

/// The narrowest permission under which a blocked request would have passed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Allowance {
    WebSocket,
    Request {
        /// Whether it was sent only while a page loaded.
        on_load: bool,
        /// The operation names to allow. Empty if the request must be allowed whatever its
        /// operation.
        operations: BTreeSet<String>,
    },
}

impl Allowance {
    /// The permission for an operation. There is none to suggest for one that says that it writes.
    pub(super) fn of(operation: &Operation, on_load: bool) -> Option<Self> {
        let fits_pattern = |name: &String| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-.:/$".contains(c))
        };
        let mut operations: BTreeSet<_> = operation.names.iter().cloned().collect();
        if !operations.iter().all(fits_pattern) {
            operations.clear();
        }
        match operation.kind {
            _ if operation.says_write() => None,
            Kind::SocketMessage if !on_load => Some(Self::WebSocket),
            _ => Some(Self::Request { on_load, operations }),
        }
    }

    /// Widens it to cover another request to the same endpoint too.
    pub fn widen(&mut self, other: &Self) {
        if let (
            Self::Request { on_load, operations },
            Self::Request { on_load: other_on_load, operations: others },
        ) = (self, other)
        {
            *on_load &= other_on_load;
            if operations.is_empty() || others.is_empty() {
                operations.clear();
            } else {
                operations.extend(others.iter().cloned());
            }
        }
    }

    /// The flag that grants it for a request such as `POST /path`, quoted for a shell.
    pub fn flag(&self, request: &str) -> String {
        let Self::Request { on_load, operations } = self else {
            return "--allow-websocket".to_owned();
        };
        let names: Vec<_> = operations.iter().map(String::as_str).collect();
        let pattern = format!("{request} {}", names.join(",")).trim_end().replace('\'', r"'\''");
        format!("{} '{pattern}'", if *on_load { "--allow-on-load" } else { "--allow-request" })
    }
}
