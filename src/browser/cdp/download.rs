//! Following the download of the next file that a window fetches.
//!
//! The browser saves the file itself, so it has the window's login and any size will do. Meanwhile
//! the answer to each request for a document is looked at first: an error is noted, and a file that
//! the browser would show is marked as one to save.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::file_response::{data_fault, is_html, not_a_file, own_name, refusal, sent_login_page};
use super::text;
use crate::browser::Stage;
use crate::lexicon::{is_html_path, url_says_sign_in};

/// A script that has received this many bytes is fetching a file, and may take its time.
const BULK: u64 = 256 << 10;

/// What starts the download.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DownloadTrigger {
    /// Loading a URL. Getting a page instead of a file is then an error.
    Url,
    /// A click, which may lead through a page.
    Click,
}

/// How a wait for a file ended.
#[derive(Debug)]
pub enum DownloadResult {
    /// The file is in the folder, named `id`. `vouched` says that the server sent it as an attachment.
    File { id: String, url: String, name: String, vouched: bool },
    /// A window shows this blob in place of saving it.
    Shown(String),
    /// No file came. Holds the reason, if one is known.
    Nothing(Option<String>),
}

/// What has happened since a window was allowed to save a file.
pub(super) struct ExpectedDownload {
    trigger: DownloadTrigger,
    /// The requests that may yet bring the file, each with the bytes that it has received.
    pending: HashMap<String, u64>,
    /// When there was last a sign that a file is coming.
    last_progress: Instant,
    /// When a request last ended.
    answered: Instant,
    /// The last document's URL, and whether it was an attachment.
    document: (String, bool),
    /// Why that document is not a file.
    fault: Option<String>,
    /// The URL of a page that was let through, and why it must not be saved.
    page: Option<(String, String)>,
    /// For each answer to a script, what was wrong with it and how long it was.
    data: Vec<Option<(String, Option<u64>)>>,
    shown: Option<String>,
    file: Option<File>,
}

struct File {
    id: String,
    url: String,
    name: String,
    size: u64,
    /// `inProgress`, `completed` or `canceled`.
    state: String,
}

impl ExpectedDownload {
    pub fn new(trigger: DownloadTrigger) -> Self {
        let now = Instant::now();
        Self {
            trigger,
            pending: HashMap::new(),
            last_progress: now,
            answered: now,
            document: (String::new(), false),
            fault: None,
            page: None,
            data: Vec::new(),
            shown: None,
            file: None,
        }
    }

    /// Counts the wait from now, as the action that is to bring the file has just settled.
    pub fn begin_waiting(&mut self) {
        (self.last_progress, self.answered) = (Instant::now(), Instant::now());
    }

    /// The id of a file that is still coming.
    pub fn unfinished(self) -> Option<String> {
        self.file.filter(|file| file.state == "inProgress").map(|file| file.id)
    }

    /// Notes a request for a document, whose answer will come to [`Self::answer`].
    pub fn expect(&mut self, paused: &Value) {
        self.pending.insert(text(&paused["requestId"]).to_owned(), 0);
    }

    /// The command that answers a paused response, with its parameters.
    pub fn answer(&mut self, paused: &Value) -> (&'static str, Value) {
        let (id, url) = (text(&paused["requestId"]), text(&paused["request"]["url"]));
        let go_on = ("Fetch.continueRequest", json!({ "requestId": id }));
        // Aborting the request leaves the current page in place.
        let abort = ("Fetch.failRequest", json!({ "requestId": id, "errorReason": "Aborted" }));
        self.end(id);
        let mut headers = paused["responseHeaders"].as_array().cloned().unwrap_or_default();
        let mut take = |name: &str| {
            let named = |header: &Value| text(&header["name"]).eq_ignore_ascii_case(name);
            let first = headers.extract_if(.., |header| named(header)).reduce(|first, _| first);
            first.map(|header| text(&header["value"]).trim().to_owned()).unwrap_or_default()
        };
        let (disposition, kind) = (take("content-disposition"), take("content-type"));
        let status = match paused["responseStatusCode"].as_u64() {
            None => {
                let reason = text(&paused["responseErrorReason"]);
                self.fault = Some(format!("the connection failed ({reason})"));
                return abort;
            }
            Some(status @ 400..) => {
                self.fault = Some(refusal(status));
                // Let a form's error response through, as it explains what was wrong.
                return if paused["request"]["method"] == "GET" { abort } else { go_on };
            }
            Some(204 | 205 | 300..) => return go_on,
            Some(status) => status,
        };
        let attached = disposition.to_ascii_lowercase().starts_with("attachment");
        (self.document, self.fault) = ((url.to_owned(), attached), None);
        if attached {
            return go_on;
        }
        if is_html(&kind) {
            let redirected = paused.get("redirectedRequestId").is_some();
            let path = url.split('?').next().unwrap_or(url);
            let named = is_html_path(path);
            self.page = (redirected || !named).then(|| (url.to_owned(), not_a_file(url)));
            match (self.trigger, &self.page) {
                (DownloadTrigger::Click, _) if redirected && url_says_sign_in(url) => {
                    self.fault = Some(sent_login_page());
                    return go_on;
                }
                (DownloadTrigger::Click, _) => return go_on,
                (DownloadTrigger::Url, Some((_, cause))) => {
                    self.fault = Some(cause.clone());
                    return abort;
                }
                (DownloadTrigger::Url, None) => {}
            }
        }
        let name = disposition.find("filename").map_or("", |at| &disposition[at..]);
        headers
            .push(json!({ "name": "Content-Disposition", "value": format!("attachment; {name}") }));
        headers
            .extend((!kind.is_empty()).then(|| json!({ "name": "Content-Type", "value": kind })));
        let changed =
            json!({ "requestId": id, "responseCode": status, "responseHeaders": headers });
        ("Fetch.continueResponse", changed)
    }

    /// Follows the requests of scripts, which may be fetching the file.
    pub fn on_network(&mut self, id: &str, stage: &Stage) {
        match stage {
            Stage::Began(sent) if sent.resource.is_data() => {
                self.pending.insert(id.to_owned(), 0);
            }
            Stage::Answered(response) if self.pending.contains_key(id) => {
                self.data.push(data_fault(response));
                if response.is_event_stream() {
                    self.end(id);
                }
            }
            Stage::Received { bytes } => {
                let Some(total) = self.pending.get_mut(id) else { return };
                *total += bytes;
                if *total > BULK {
                    self.last_progress = Instant::now();
                }
            }
            Stage::Ended { .. } => self.end(id),
            _ => {}
        }
    }

    /// Follows downloads, and windows that show a blob.
    pub fn on_event(&mut self, method: &str, params: &Value) {
        match method {
            "Page.windowOpen" | "Page.frameNavigated" => {
                let url = params["url"].as_str().or(params["frame"]["url"].as_str());
                let blob = url.filter(|url| url.starts_with("blob:")).map(str::to_owned);
                self.shown = self.shown.take().or(blob);
            }
            "Browser.downloadWillBegin" if self.file.is_none() => {
                let [id, url, name] =
                    ["guid", "url", "suggestedFilename"].map(|key| text(&params[key]).to_owned());
                self.file = Some(File { id, url, name, size: 0, state: "inProgress".into() });
                self.last_progress = Instant::now();
            }
            "Browser.downloadProgress" => {
                let file = self.file.as_mut().filter(|file| params["guid"] == file.id);
                let Some(file) = file else { return };
                let size = params["receivedBytes"].as_f64().unwrap_or_default() as u64;
                if size > file.size {
                    (file.size, self.last_progress) = (size, Instant::now());
                }
                text(&params["state"]).clone_into(&mut file.state);
            }
            _ => {}
        }
    }

    fn end(&mut self, request: &str) {
        if self.pending.remove(request).is_some() {
            self.answered = Instant::now();
        }
    }

    /// The result if the wait is over, or else the time at which to check again.
    pub fn outcome(&self, silence: Duration, grace: Duration) -> Result<DownloadResult, Instant> {
        let (limit, seconds) = (self.last_progress + silence, silence.as_secs());
        let nothing_at = |time: Instant, cause: Option<String>| {
            if Instant::now() < time { Err(time) } else { Ok(DownloadResult::Nothing(cause)) }
        };
        match &self.file {
            Some(file) if file.state == "completed" => Ok(self.judge(file)),
            Some(file) if file.state == "canceled" => {
                let unknown = "it broke off, or the browser could not write it to the disk";
                Ok(DownloadResult::Nothing(Some(self.fault.clone().unwrap_or(unknown.to_owned()))))
            }
            Some(_) => nothing_at(limit, Some(format!("no more of it came for {seconds} s"))),
            None if self.trigger == DownloadTrigger::Url && self.fault.is_some() => {
                Ok(DownloadResult::Nothing(self.fault.clone()))
            }
            None if !self.pending.is_empty() => {
                let silent = format!("the server did not answer within {seconds} s");
                nothing_at(
                    limit,
                    self.cause().or((self.trigger == DownloadTrigger::Url).then_some(silent)),
                )
            }
            None => match (nothing_at(limit.min(self.answered + grace), self.cause()), &self.shown)
            {
                (Ok(_), Some(blob)) => Ok(DownloadResult::Shown(blob.clone())),
                (outcome, _) => outcome,
            },
        }
    }

    fn cause(&self) -> Option<String> {
        let of_script = || self.data.last()?.as_ref().map(|(cause, _)| cause.clone());
        self.fault.clone().or_else(of_script)
    }

    /// Checks that a saved file is not an error or a login page. A script saves whatever it was sent,
    /// and a link with `download` saves whatever it leads to.
    fn judge(&self, File { id, url, name, size, .. }: &File) -> DownloadResult {
        let page = self.page.iter().filter(|(page, _)| page == url).map(|(_, cause)| cause);
        let alone = self.data.len() == 1;
        let data = self.data.iter().flatten().filter(|_| !url.starts_with("http"));
        let data = data.filter(|(_, length)| length.map_or(alone, |length| length == *size));
        match page.chain(data.map(|(cause, _)| cause)).next() {
            Some(cause) => DownloadResult::Nothing(Some(cause.clone())),
            None => {
                let vouched = self.document.0 == *url && self.document.1;
                let name = match own_name(url, name) {
                    Some(own) if !vouched => own,
                    _ => name.clone(),
                };
                DownloadResult::File { id: id.clone(), url: url.clone(), name, vouched }
            }
        }
    }
}
