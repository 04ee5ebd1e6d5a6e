//! The short name of an HTTP request, as reports give it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A request's method and where it goes. It is shown and stored as `POST /path`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Request {
    /// An HTTP method, or `WS` for a WebSocket message.
    pub method: String,
    /// The URL without its query. For a request to the site, only the path.
    pub place: String,
}

impl Request {
    /// Whether it goes to the site itself, and not to another origin.
    pub fn is_to_site(&self) -> bool {
        self.place.starts_with('/')
    }

    pub fn is_get(&self) -> bool {
        self.method == "GET"
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.place)
    }
}

impl From<String> for Request {
    fn from(stored: String) -> Self {
        let (method, place) = stored.split_once(' ').unwrap_or((&stored, ""));
        Self { method: method.to_owned(), place: place.to_owned() }
    }
}

impl From<Request> for String {
    fn from(request: Request) -> Self {
        request.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::Request;

    #[test]
    fn a_request_is_stored_as_one_string() {
        for (json, is_to_site) in [(r#""POST /a""#, true), (r#""PUT https://b.test/a""#, false)] {
            let request: Request = serde_json::from_str(json).unwrap();
            assert_eq!(request.is_to_site(), is_to_site);
            assert_eq!(serde_json::to_string(&request).unwrap(), json);
        }
    }
}
