//! Sending a request to a model's server, and putting its refusals into words.

use std::time::{Duration, SystemTime};

use reqwest::Response;
use reqwest::header::{CONTENT_TYPE, HeaderName, RETRY_AFTER};
use serde_json::Value;
use url::Url;

use super::events::{Events, unless_silent};
use super::format::Format;
use crate::chat::reply::{Reply, unfinished};
use crate::http;
use crate::model::{SiteKey, cut_to};
use crate::secrets::MASK;
use crate::tools::Failure;

/// The statuses of a server that is busy or limits its rate.
const BUSY: [u16; 3] = [429, 503, 529];
const RETRIES: u64 = 2;

/// A server that asks for a longer wait is not tried again.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

const ERROR_BYTES: usize = 64 << 10;

/// A model's server. It has no `Debug`, so that the key cannot be logged.
pub struct Endpoint {
    pub base: Url,
    pub key: Option<String>,
    pub model: String,
}

impl Endpoint {
    /// Starts a streamed message. A busy server is tried again, and the caller is told so.
    pub(super) async fn post<F: Format>(
        &self,
        body: &Value,
        reply: &Reply,
    ) -> Result<Events, Failure> {
        let mut retries = 0;
        loop {
            let response = self.request::<F>(body).await?;
            if response.status().is_success() {
                if !header(&response, &CONTENT_TYPE).contains("text/event-stream") {
                    return Err(unfinished("the model's server did not answer with a stream")
                        .hint("The operator should check its URL."));
                }
                return Ok(Events::new(response));
            }
            retries += 1;
            let wait = asked_wait(&response).unwrap_or(Duration::from_secs(retries));
            let is_busy = BUSY.contains(&response.status().as_u16());
            if !is_busy || retries > RETRIES || wait > LONGEST_WAIT {
                return Err(self.refusal(response).await);
            }
            reply.announce(format!("The model is busy. Trying again in {} s…", wait.as_secs()));
            tokio::time::sleep(wait).await;
            reply.announce("Working…");
        }
    }

    /// The client follows no redirect, so the key goes to this server only.
    async fn request<F: Format>(&self, body: &Value) -> Result<Response, Failure> {
        let unreachable = |error: reqwest::Error| {
            let (origin, cause) = (self.base.origin(), http::root_cause(&error.without_url()));
            unfinished(format!("cannot reach {}: {cause}", origin.ascii_serialization()))
        };
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(F::PATH);
        }
        let client = if SiteKey::is_local(&url) { http::direct() } else { http::client(|it| it) };
        let mut request = client.map_err(unreachable)?.post(url);
        for (name, value) in F::headers(self.key.as_deref()) {
            request = request.header(name, value);
        }
        let request = request.header(CONTENT_TYPE, "application/json").body(body.to_string());
        unless_silent(request.send()).await?.map_err(unreachable)
    }

    async fn refusal(&self, response: Response) -> Failure {
        let (status, wait) = (response.status().as_u16(), asked_wait(&response));
        let body = unless_silent(http::read_body(response, ERROR_BYTES)).await;
        let body = body.ok().and_then(Result::ok).unwrap_or_default();
        let said = serde_json::from_slice(&body).ok().and_then(|body| self.quote(&body));
        let said = said.unwrap_or_default();
        let later = match wait.map(|wait| wait.as_secs()) {
            Some(seconds @ 1..) => format!("Try again in {seconds} s."),
            _ => "Try again later.".to_owned(),
        };
        match status {
            // The server's own message often quotes a part of the key.
            401 | 403 => unfinished(format!("the model's server refused access ({status})"))
                .hint("The operator should check the key, and that it may use this model."),
            429 => unfinished(format!("the model's rate limit was reached{said}")).hint(later),
            500.. => unfinished(format!("the model's server failed ({status}){said}")).hint(later),
            _ => unfinished(format!("the model's server refused the request ({status}){said}"))
                .hint("The operator should check its URL and the model's name."),
        }
    }

    /// The message in an error's JSON, after a colon and without the key.
    pub(super) fn quote(&self, body: &Value) -> Option<String> {
        let places = [&body["error"]["message"], &body["error"], &body["message"]];
        let said = places.into_iter().find_map(Value::as_str)?;
        let said = self.key.iter().fold(said.to_owned(), |said, key| said.replace(key, MASK));
        Some(format!(": {}", cut_to(&said, 300)))
    }
}

fn header<'a>(response: &'a Response, name: &HeaderName) -> &'a str {
    response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// The wait that `Retry-After` asks for, in seconds or by a date.
fn asked_wait(response: &Response) -> Option<Duration> {
    let value = header(response, &RETRY_AFTER);
    let until = || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.parse().ok().map(Duration::from_secs).or_else(until)
}
