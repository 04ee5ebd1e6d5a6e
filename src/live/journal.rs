//! What a tab has reported: its latest requests and messages, and what was pressed in it.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::async_stack::{AsyncStack, STACK_MARK};
use super::code_place::CodePlace;
use crate::browser::{
    Event, Events, FailureKind, Resource, Response, SentRequest, Stage, lock, text,
};
use crate::model::{Request, cut_to};
use crate::page::{Observation, Ref};
use crate::secrets::{MASK, mask_body, mask_url};

/// How many requests, and how many messages, a tab keeps.
pub const KEPT: usize = 500;

/// The most that is kept of a URL or a message, in characters.
const LONGEST_TEXT: usize = 1000;
/// The most that is kept of a request's body, in characters.
const LONGEST_BODY: usize = 8000;

/// How many frames are kept of the stack of an error or a warning.
const MOST_FRAMES: usize = 8;

/// How many of the writes that the guard let through are kept.
const MOST_WRITES: usize = 100;

/// How many presses can wait to be recorded.
const MOST_PRESSES: usize = 50;

/// A request and its answer.
#[derive(Clone, Default, Serialize)]
pub struct Exchange {
    pub number: u64,
    pub method: String,
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<u64>,
    #[serde(skip)]
    pub detail: ExchangeDetail,
}

impl Exchange {
    pub fn is_for(&self, method: &str, url: &str) -> bool {
        self.method == method && self.url == cut_to(&mask_url(url), LONGEST_TEXT)
    }

    /// Its method, URL and outcome.
    pub fn summary(&self) -> String {
        let outcome = self.status.map(|status| status.to_string()).or(self.failure.clone());
        let outcome = outcome.as_deref().unwrap_or("pending");
        format!("{} {} {outcome}", self.method, cut_to(&self.url, 200))
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some() || self.status.is_some_and(|status| status >= 400)
    }
}

/// The details that are shown only when a request is asked for by its number.
#[derive(Clone, Default)]
pub struct ExchangeDetail {
    pub id: String,
    pub request_headers: Value,
    pub response_headers: Value,
    pub body: Option<String>,
    pub resource: Resource,
    /// Whether the guard or the page itself stopped the request.
    pub is_stopped: bool,
    /// Whether its headers and bodies are not kept, as they may hold what a person typed.
    pub is_withheld: bool,
    /// When it began, in seconds since 1970.
    pub wall_time: f64,
    began: f64,
}

/// A line of the console.
#[derive(Serialize)]
pub struct ConsoleMessage {
    pub number: u64,
    pub level: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The place of `source`, if its column is known.
    #[serde(skip)]
    pub place: Option<CodePlace>,
    /// The stack of an error, a warning or a trace, the innermost place first.
    #[serde(skip)]
    pub stack: Vec<CodePlace>,
}

/// An alert, confirmation or prompt that a page has opened.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
}

/// A press of the pointer, or a click by the keyboard, as `js/live/main.js` reports it.
#[derive(Deserialize)]
pub struct Press {
    /// The elements under it, the innermost first.
    pub path: Vec<Ref>,
    /// The page just before the press, if it had changed since it was last observed.
    pub seen: Option<Observation>,
    pub passwords: Vec<String>,
    /// The journal's count at that moment.
    #[serde(skip)]
    pub count: u64,
    #[serde(skip, default = "Instant::now")]
    pub at: Instant,
}

pub struct Journal {
    events: Events,
    pub requests: VecDeque<Exchange>,
    pub messages: VecDeque<ConsoleMessage>,
    pub presses: Vec<Press>,
    /// The stacks of the latest changes to the DOM.
    pub stacks: VecDeque<AsyncStack>,
    /// The number of the last request or message.
    pub count: u64,
    pub is_closed: bool,
    pub dialog: Option<Dialog>,
    /// Whether requests are kept without their parameters' values, their headers and their bodies.
    pub hides_values: bool,
    /// The latest writes that the guard has let through.
    pub writes: Vec<Request>,
    /// The `count` at the time when a control was last used.
    pub last_use: u64,
    /// The `count` at the time when the present document came.
    pub document_start: u64,
    /// The URLs that pwg itself has had the page fetch since the last drain.
    own_fetches: Mutex<Vec<String>>,
}

impl Journal {
    pub fn new(events: Events) -> Self {
        Self {
            events,
            requests: VecDeque::new(),
            messages: VecDeque::new(),
            presses: Vec::new(),
            stacks: VecDeque::new(),
            count: 0,
            is_closed: false,
            dialog: None,
            hides_values: false,
            writes: Vec::new(),
            last_use: 0,
            document_start: 0,
            own_fetches: Mutex::default(),
        }
    }

    /// Adds all pending browser events to the journal.
    pub fn drain(&mut self) {
        for event in self.events.so_far() {
            match &*event {
                Event::Network(id, stage) => self.on_network(id, stage),
                Event::Navigated { failed_request: Some(id), .. } => {
                    if let Some(request) = self.request(id) {
                        request.failure.get_or_insert("FAILED".to_owned());
                    }
                }
                Event::Navigated { is_top_frame: true, .. } => self.document_start = self.count,
                Event::Closed => self.is_closed = true,
                Event::Cdp { method, params } => self.on_cdp(method, params),
                _ => {}
            }
        }
        lock(&self.own_fetches).clear();
    }

    /// Keeps a fetch of pwg's own, and the browser's complaints about it, out of the journal.
    pub fn leave_out(&self, url: &str) {
        lock(&self.own_fetches).push(url.to_owned());
    }

    /// The requests that began after the journal had this count.
    pub fn since(&self, count: u64) -> impl Iterator<Item = &Exchange> {
        self.requests.iter().filter(move |request| request.number > count)
    }

    /// Whether the present document is the answer to a form that was posted.
    pub fn came_by_write(&self) -> bool {
        let mut earlier = self.requests.iter().filter(|one| one.number <= self.document_start);
        earlier
            .rfind(|one| one.detail.resource.is_document())
            .is_some_and(|one| one.method != "GET")
    }

    /// Adds to the requests that are known to be writes.
    pub fn note_writes(&mut self, sent: Vec<Request>) {
        self.writes.extend(sent);
        self.writes.drain(..self.writes.len().saturating_sub(MOST_WRITES));
    }

    /// The method and URL of each write between the last use of a control and the count `until`.
    /// `sent` adds to the requests that are known to be writes.
    pub fn writes_until(&mut self, until: u64, sent: Vec<Request>) -> Vec<(String, Url)> {
        self.note_writes(sent);
        let as_write = |one: &Exchange| {
            let url = Url::parse(&one.url).ok()?;
            let place = url.origin().ascii_serialization() + url.path();
            let request = Request { method: one.method.clone(), place };
            self.writes.contains(&request).then_some((request.method, url))
        };
        self.since(self.last_use)
            .filter(|one| one.number <= until && !one.detail.resource.is_beacon())
            .filter_map(as_write)
            .collect()
    }

    fn on_network(&mut self, id: &str, stage: &Stage) {
        match stage {
            Stage::Began(sent) => self.begin(id, sent),
            Stage::Answered(response) => self.answered(id, response),
            Stage::Received { .. } => {}
            Stage::Ended { time, bytes, failure } => {
                let Some(request) = self.request(id) else { return };
                request.ms = Some(((time - request.detail.began) * 1000.0) as u64);
                request.bytes = *bytes;
                request.failure = failure.as_ref().map(|failure| failure.code.replace("net::", ""));
                request.detail.is_stopped =
                    failure.as_ref().is_some_and(|failure| failure.kind != FailureKind::Other);
            }
        }
    }

    fn on_cdp(&mut self, method: &str, params: &Value) {
        match method {
            "Runtime.consoleAPICalled" if params["args"][0]["value"] == STACK_MARK => {
                push(&mut self.stacks, AsyncStack::read(params));
            }
            "Runtime.consoleAPICalled" => {
                let said = params["args"].as_array().into_iter().flatten().map(describe);
                let said = said.collect::<Vec<_>>().join(" ");
                let mut args = params["args"].as_array().into_iter().flatten();
                let error = args.find(|one| one["subtype"] == "error").unwrap_or(&Value::Null);
                let place = &params["stackTrace"]["callFrames"][0];
                self.log(text(&params["type"]), &said, place, stack_of(error, params));
            }
            "Runtime.exceptionThrown" => {
                let details = &params["exceptionDetails"];
                let thrown = describe(&details["exception"]);
                let first = thrown.lines().next().unwrap_or_default();
                let stack = stack_of(&details["exception"], details);
                self.log("error", &format!("{} {first}", text(&details["text"])), details, stack);
            }
            // A request that fails is in the list of requests.
            "Log.entryAdded" if params["entry"]["source"] != "network" => {
                let entry = &params["entry"];
                let said = text(&entry["text"]);
                if !lock(&self.own_fetches).iter().any(|url| said.contains(url.as_str())) {
                    self.log(text(&entry["level"]), said, entry, stack_of(&Value::Null, entry));
                }
            }
            "Page.javascriptDialogOpening" => self.dialog = Dialog::deserialize(params).ok(),
            "Page.javascriptDialogClosed" => self.dialog = None,
            "Runtime.bindingCalled" if self.presses.len() < MOST_PRESSES => {
                let press = serde_json::from_str(text(&params["payload"]));
                self.presses.extend(press.map(|press| Press { count: self.count, ..press }));
            }
            _ => {}
        }
    }

    fn begin(&mut self, id: &str, sent: &SentRequest) {
        if let Some(redirect) = &sent.redirect {
            self.answered(id, redirect);
        }
        let is_own = sent.method == "GET" && lock(&self.own_fetches).contains(&sent.url);
        if is_own || !sent.url.starts_with("http") {
            return;
        }
        self.count += 1;
        let mut request = Exchange {
            number: self.count,
            method: sent.method.clone(),
            url: cut_to(&mask_url(&sent.url), LONGEST_TEXT),
            kind: sent.resource.kind.clone(),
            detail: ExchangeDetail {
                id: id.to_owned(),
                request_headers: sent.headers.clone(),
                body: sent.body.as_ref().map(|body| cut_to(&mask_body(body), LONGEST_BODY)),
                resource: sent.resource.clone(),
                began: sent.time,
                wall_time: sent.wall_time,
                ..ExchangeDetail::default()
            },
            ..Exchange::default()
        };
        if self.hides_values {
            request.url = cut_to(&without_values(&sent.url), LONGEST_TEXT);
            let detail = &mut request.detail;
            (detail.is_withheld, detail.request_headers, detail.body) = (true, Value::Null, None);
        }
        push(&mut self.requests, request);
    }

    fn answered(&mut self, id: &str, response: &Response) {
        if let Some(request) = self.request(id) {
            request.status = Some(response.status);
            if !request.detail.is_withheld {
                request.detail.response_headers = response.headers.clone();
            }
        }
    }

    fn request(&mut self, id: &str) -> Option<&mut Exchange> {
        self.requests.iter_mut().rfind(|request| request.detail.id == id)
    }

    fn log(&mut self, level: &str, said: &str, frame: &Value, mut stack: Vec<CodePlace>) {
        self.count += 1;
        let level = if level == "assert" { "error" } else { level }.to_owned();
        let keeps_stack = matches!(level.as_str(), "error" | "warning" | "trace");
        stack.truncate(if keeps_stack { MOST_FRAMES } else { 0 });
        let mut place = CodePlace::of_frame(frame);
        for place in stack.iter_mut().chain(&mut place) {
            place.url = cut_to(&mask_url(&place.url), LONGEST_TEXT);
            place.function = place.function.as_ref().map(|name| cut_to(name, LONGEST_TEXT));
        }
        let source = place.as_ref().map(|place| format!("{}:{}", place.url, place.line));
        let place = place.filter(|_| frame["columnNumber"].is_number());
        let (number, text) = (self.count, cut_to(said, LONGEST_TEXT));
        push(&mut self.messages, ConsoleMessage { number, level, text, source, place, stack });
    }
}

/// A URL with only the names of its parameters.
fn without_values(url: &str) -> String {
    let url = url.split('#').next().unwrap_or(url);
    let Some((page, query)) = url.split_once('?') else { return mask_url(url) };
    let names =
        query.split('&').filter_map(|pair| Some(format!("{}={MASK}", pair.split_once('=')?.0)));
    format!("{}?{}", mask_url(page), names.collect::<Vec<_>>().join("&"))
}

/// The stack of an error, else that of the event which reports it.
fn stack_of(error: &Value, event: &Value) -> Vec<CodePlace> {
    let mut stack = CodePlace::in_stack(text(&error["description"]));
    if stack.is_empty() {
        let frames = event["stackTrace"]["callFrames"].as_array().into_iter().flatten();
        stack.extend(frames.filter_map(CodePlace::of_frame));
    }
    stack
}

fn push<T>(buffer: &mut VecDeque<T>, item: T) {
    if buffer.len() == KEPT {
        buffer.pop_front();
    }
    buffer.push_back(item);
}

/// A value of the page's, as the console would show it.
fn describe(object: &Value) -> String {
    match (&object["value"], object["preview"]["properties"].as_array()) {
        (Value::String(said), _) => said.clone(),
        (Value::Null, Some(properties)) if object["subtype"] != "error" => {
            let pairs =
                properties.iter().map(|one| (text(&one["name"]).to_owned(), one["value"].clone()));
            let mut shown = Value::Object(pairs.collect());
            crate::secrets::mask_named(&mut shown);
            shown.to_string()
        }
        (Value::Null, _) => [&object["description"], &object["subtype"], &object["type"]]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or_default()
            .to_owned(),
        (value, _) => value.to_string(),
    }
}
