//! Telling writes to an app's API on another origin from those to third parties, such as analytics.

use std::collections::HashSet;

use serde_json::Value;

use super::guard::{Guard, Purpose, Request};
use crate::lexicon::Phrase;
use crate::secrets::names_credential;

/// Words in the URLs of endpoints that collect statistics.
const ANALYTICS_WORDS: &[&str] = &[
    "analytics",
    "beacon",
    "collect",
    "identify",
    "ingest",
    "metrics",
    "pixel",
    "rum",
    "stats",
    "telemetry",
    "track",
    "tracking",
];

/// A shorter value, such as `1` or `on`, is in many requests by chance.
const SHORTEST_VALUE: usize = 3;

/// The writes of one window that went to its app, although to another origin than the site's.
#[derive(Default)]
pub(super) struct ApiWrites {
    /// The values that pwg has put into fields.
    typed: HashSet<String>,
    /// As `POST https://api.example/path`.
    pub requests: HashSet<String>,
}

impl ApiWrites {
    pub fn note_typed(&mut self, value: &str) {
        if value.trim().chars().count() >= SHORTEST_VALUE {
            self.typed.insert(value.trim().to_owned());
        }
    }

    /// Remembers a write if it shows signs of going to the app.
    pub fn note(&mut self, guard: &Guard, request: &Request<'_>) {
        if !guard.is_site(&request.url) && self.is_to_app(request) {
            self.requests.insert(guard.describe(request.method, request.url.as_str()));
        }
    }

    fn is_to_app(&self, request: &Request<'_>) -> bool {
        // A form that is posted to another origin takes the window with it.
        if matches!(request.purpose, Purpose::Page | Purpose::Popup) {
            return true;
        }
        let url = &request.url;
        let place = format!("{} {}", url.host_str().unwrap_or_default(), url.path());
        let is_analytics =
            Phrase::from_identifier(&place).words().any(|word| ANALYTICS_WORDS.contains(&word));
        // Trackers have cookies too.
        let has_credential = request
            .headers
            .iter()
            .any(|(name, _)| names_credential(name) && !name.eq_ignore_ascii_case("cookie"));
        request.purpose == Purpose::Data
            && (matches!(request.method, "PUT" | "PATCH" | "DELETE")
                || (!is_analytics && (has_credential || self.carries_typed_value(request))))
    }

    /// Whether the body holds a typed value as a whole field of a form, of JSON or of a multipart.
    fn carries_typed_value(&self, request: &Request<'_>) -> bool {
        let body = request.body.as_deref().unwrap_or_default();
        let text = String::from_utf8_lossy(body);
        url::form_urlencoded::parse(body).any(|(_, value)| self.typed.contains(&*value))
            || self.typed.iter().any(|value| {
                text.contains(&Value::from(value.as_str()).to_string())
                    || text.contains(&format!("\r\n\r\n{value}\r\n"))
            })
    }
}
