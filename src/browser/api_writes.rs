//! Telling writes to an app's API on another origin from those to third parties, such as analytics.

use std::collections::HashSet;

use serde_json::Value;
use url::{Origin, Url};

use super::guard::{Body, Guard, PausedRequest, Purpose};
use crate::lexicon::Phrase;
use crate::model::Request;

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

/// The keys under which GraphQL, JSON:API and JSON-RPC put a record's fields.
const ENVELOPES: &[&str] = &["attributes", "data", "input", "params", "variables"];

/// A shorter value, such as `1` or `on`, is in many requests by chance.
const SHORTEST_VALUE: usize = 3;

/// The writes of one window that went to its app, although to another origin than the site's.
#[derive(Default)]
pub(super) struct ApiWrites {
    /// The values that pwg has put into fields.
    typed: HashSet<String>,
    /// The origins of the frames that pwg has given input.
    pub frames: HashSet<Origin>,
    pub requests: HashSet<Request>,
}

/// Whether a URL's host or path says that it collects statistics.
pub(super) fn is_analytics(url: &Url) -> bool {
    let place = format!("{} {}", url.host_str().unwrap_or_default(), url.path());
    Phrase::from_identifier(&place).words().any(|word| ANALYTICS_WORDS.contains(&word))
}

impl ApiWrites {
    pub fn note_typed(&mut self, value: &str) {
        if value.trim().chars().count() >= SHORTEST_VALUE {
            self.typed.insert(value.trim().to_owned());
        }
    }

    /// Remembers a write if it shows signs of going to the app.
    pub fn note(&mut self, guard: &Guard, request: &PausedRequest<'_>) {
        if !guard.is_site(&request.url) && self.is_to_app(request) {
            self.requests.insert(guard.describe(request.method, request.url.as_str()));
        }
    }

    fn is_to_app(&self, request: &PausedRequest<'_>) -> bool {
        // A form that is posted to another origin takes the window with it.
        if matches!(request.purpose, Purpose::Page | Purpose::Popup) {
            return true;
        }
        let url = &request.url;
        let is_analytics = is_analytics(url);
        // Third parties have cookies and API keys too.
        let has_credential = request.headers.iter().any(|(name, _)| {
            let name = name.to_ascii_lowercase();
            name == "authorization" || name.contains("csrf") || name.contains("xsrf")
        });
        if self.frames.contains(&url.origin()) && !is_analytics {
            return true;
        }
        request.purpose == Purpose::Data
            && (matches!(request.method, "PUT" | "PATCH" | "DELETE")
                || (!is_analytics && (has_credential || self.carries_typed_value(request))))
    }

    /// Whether the body holds a typed value as a field of its own. Analytics nest one in an event.
    fn carries_typed_value(&self, request: &PausedRequest<'_>) -> bool {
        let body = Body::of(request);
        match &body.json {
            Some(json) => self.is_field_of(json),
            None => body.fields.iter().any(|(_, value)| self.typed.contains(value)),
        }
    }

    fn is_field_of(&self, json: &Value) -> bool {
        json.as_object().into_iter().flatten().any(|(key, value)| match value.as_str() {
            Some(text) => self.typed.contains(text),
            None => ENVELOPES.contains(&key.as_str()) && self.is_field_of(value),
        })
    }
}
