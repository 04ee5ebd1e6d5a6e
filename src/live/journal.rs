//! What a tab has reported: its latest requests and messages, and what was pressed in it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::broadcast::Receiver;

use crate::browser::{Reported, TAB_CLOSED, text};
use crate::model::cut_to;
use crate::page::{Observation, Ref};
use crate::secrets::mask_url;

/// How many requests, and how many messages, a tab keeps.
pub const KEPT: usize = 500;

/// The most that is kept of a URL or a message, in characters.
const LONGEST_TEXT: usize = 1000;
/// The same for a request's body.
const LONGEST_BODY: usize = 8000;

/// How many presses wait to be remembered.
const MOST_PRESSES: usize = 50;

/// A request and its answer.
#[derive(Clone, Default, Serialize)]
pub struct Exchange {
    pub number: u64,
    pub method: String,
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<u64>,
    #[serde(skip)]
    pub detail: Detail,
}

/// What is shown only of a request that is asked for by its number.
#[derive(Clone, Default)]
pub struct Detail {
    pub id: String,
    pub request_headers: Value,
    pub response_headers: Value,
    pub body: Option<String>,
    began: f64,
}

/// A line of the console.
#[derive(Serialize)]
pub struct Message {
    pub number: u64,
    pub level: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// A press of the pointer, or a click by the keyboard, as `js/live/main.js` reports it.
#[derive(Deserialize)]
pub struct Press {
    /// The elements under it, the innermost first.
    pub path: Vec<Ref>,
    /// The page just before, if that had changed since it was last observed.
    pub seen: Option<Observation>,
    pub passwords: Vec<String>,
    /// The journal's count at that moment.
    #[serde(skip)]
    pub count: u64,
    #[serde(skip, default = "Instant::now")]
    pub at: Instant,
}

pub struct Journal {
    events: Receiver<Arc<Reported>>,
    pub requests: VecDeque<Exchange>,
    pub messages: VecDeque<Message>,
    pub presses: Vec<Press>,
    /// The number of the last request or message.
    pub count: u64,
    pub is_closed: bool,
}

impl Journal {
    pub fn new(events: Receiver<Arc<Reported>>) -> Self {
        let (requests, messages, presses) = Default::default();
        Self { events, requests, messages, presses, count: 0, is_closed: false }
    }

    /// Takes in all that has been reported so far.
    pub fn drain(&mut self) {
        for event in Reported::so_far(&mut self.events) {
            self.take(&event.method, &event.params);
        }
    }

    /// The requests that began after the journal had this count.
    pub fn since(&self, count: u64) -> impl Iterator<Item = &Exchange> {
        self.requests.iter().filter(move |request| request.number > count)
    }

    fn take(&mut self, method: &str, params: &Value) {
        match method {
            "Network.requestWillBeSent" => self.begin(params),
            "Network.responseReceived" => self.answered(params, &params["response"]),
            "Network.loadingFinished" | "Network.loadingFailed" => {
                let Some(request) = self.request(params) else { return };
                let seconds =
                    params["timestamp"].as_f64().unwrap_or_default() - request.detail.began;
                request.ms = Some((seconds * 1000.0) as u64);
                request.bytes = params["encodedDataLength"].as_f64().map(|bytes| bytes as u64);
                request.failure = params["errorText"].as_str().map(|why| why.replace("net::", ""));
            }
            "Page.frameNavigated" if params["frame"].get("unreachableUrl").is_some() => {
                let asked =
                    self.request(&serde_json::json!({ "requestId": params["frame"]["loaderId"] }));
                asked
                    .into_iter()
                    .for_each(|asked| _ = asked.failure.get_or_insert("FAILED".to_owned()));
            }
            "Runtime.consoleAPICalled" => {
                let said = params["args"].as_array().into_iter().flatten().map(describe);
                let said = said.collect::<Vec<_>>().join(" ");
                self.say(text(&params["type"]), &said, &params["stackTrace"]["callFrames"][0]);
            }
            "Runtime.exceptionThrown" => {
                let details = &params["exceptionDetails"];
                let thrown = describe(&details["exception"]);
                let first = thrown.lines().next().unwrap_or_default();
                self.say("error", &format!("{} {first}", text(&details["text"])), details);
            }
            // A request that fails is in the list of requests.
            "Log.entryAdded" if params["entry"]["source"] != "network" => {
                let entry = &params["entry"];
                self.say(text(&entry["level"]), text(&entry["text"]), entry);
            }
            "Runtime.bindingCalled" if self.presses.len() < MOST_PRESSES => {
                let press = serde_json::from_str(text(&params["payload"]));
                self.presses.extend(press.map(|press| Press { count: self.count, ..press }));
            }
            TAB_CLOSED => self.is_closed = true,
            _ => {}
        }
    }

    fn begin(&mut self, params: &Value) {
        if let Some(redirect) = params.get("redirectResponse") {
            self.answered(params, redirect);
        }
        let sent = &params["request"];
        if !text(&sent["url"]).starts_with("http") {
            return;
        }
        self.count += 1;
        let request = Exchange {
            number: self.count,
            method: text(&sent["method"]).to_owned(),
            url: cut_to(&mask_url(text(&sent["url"])), LONGEST_TEXT),
            kind: text(&params["type"]).to_lowercase(),
            detail: Detail {
                id: text(&params["requestId"]).to_owned(),
                request_headers: sent["headers"].clone(),
                response_headers: Value::Null,
                body: sent["postData"]
                    .as_str()
                    .map(|body| cut_to(&crate::secrets::mask_body(body), LONGEST_BODY)),
                began: params["timestamp"].as_f64().unwrap_or_default(),
            },
            ..Exchange::default()
        };
        push(&mut self.requests, request);
    }

    fn answered(&mut self, params: &Value, response: &Value) {
        if let Some(request) = self.request(params) {
            request.status = response["status"].as_u64();
            request.detail.response_headers = response["headers"].clone();
        }
    }

    fn request(&mut self, params: &Value) -> Option<&mut Exchange> {
        self.requests.iter_mut().rfind(|request| request.detail.id == text(&params["requestId"]))
    }

    fn say(&mut self, level: &str, said: &str, place: &Value) {
        self.count += 1;
        let line = place["lineNumber"].as_u64().unwrap_or_default() + 1;
        let url = place["url"].as_str().filter(|url| !url.is_empty());
        let source = url.map(|url| format!("{}:{line}", cut_to(&mask_url(url), LONGEST_TEXT)));
        let level = if level == "assert" { "error" } else { level }.to_owned();
        push(
            &mut self.messages,
            Message { number: self.count, level, text: cut_to(said, LONGEST_TEXT), source },
        );
    }
}

fn push<T>(buffer: &mut VecDeque<T>, item: T) {
    if buffer.len() == KEPT {
        buffer.pop_front();
    }
    buffer.push_back(item);
}

/// A value of the page's, as the console would show it.
fn describe(object: &Value) -> String {
    let properties =
        object["preview"]["properties"].as_array().filter(|_| object["subtype"] != "error");
    match (&object["value"], properties) {
        (Value::String(said), _) => said.clone(),
        (Value::Null, Some(properties)) => {
            let pairs =
                properties.iter().map(|one| (text(&one["name"]).to_owned(), one["value"].clone()));
            let mut shown = Value::Object(pairs.collect());
            crate::secrets::mask_named(&mut shown);
            shown.to_string()
        }
        (Value::Null, None) => [&object["description"], &object["subtype"], &object["type"]]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or_default()
            .to_owned(),
        (value, _) => value.to_string(),
    }
}
