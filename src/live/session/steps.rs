//! Performing an action as a step: watching what follows it, and adding it to the timeline.

use std::time::{Instant, SystemTime};

use url::Url;

use super::Session;
use crate::browser::{Event, Events};
use crate::live::act::Trace;
use crate::live::journal::Exchange;
use crate::live::page::Page;
use crate::live::timeline::{NetworkLog, Outcome, OutlineChange, Step, parts, recorded_url};
use crate::live::{Action, Changed, LiveError, open};
use crate::model::{cut_to, first_few};
use crate::page::PageMessage;
use crate::secrets::Redactor;

/// The shortest text by which an export checks a step, in bytes.
const SHORTEST_CHECK: usize = 4;

/// The current tab just before a step, and the writes since.
pub(super) struct Watch {
    began: Instant,
    time: SystemTime,
    tab: usize,
    url: String,
    document: String,
    parts: Vec<String>,
    /// The journal's count.
    count: u64,
    /// The tab's events, if it may send on WebSockets.
    socket_events: Option<Events>,
    pub wrote: Vec<String>,
    blocked: Vec<String>,
}

impl Session {
    /// Performs a caller's action, and adds it to the timeline.
    pub(super) async fn act_and_record(
        &mut self,
        mut action: Action,
        writes: bool,
    ) -> Result<Changed, LiveError> {
        self.record_late_writes();
        if let Action::Open { url, .. } = &mut action {
            *url = open::parse_url(self.tabs.current(), url)?.into();
        } else if self.timeline.is_displaced {
            self.record_arrival();
        }
        let mut watch = self.watch_step(writes);
        let done = self.act(action.clone(), writes).await;
        let is_listing = matches!(action, Action::Tabs { tab: None, close: false });
        let mut changed = match done {
            Ok(changed) if !is_listing => changed,
            done => {
                self.note_writes(&mut watch);
                if !watch.wrote.is_empty() {
                    let sent = first_few(&watch.wrote, 3);
                    self.timeline.push_gap(&format!("an action that failed after it sent {sent}"));
                }
                self.timeline.is_displaced |= self.tabs.current().now.url != watch.url;
                return done;
            }
        };
        let mut elements = std::mem::take(&mut self.trace.elements).into_iter();
        let (element, drop_on) = (elements.next(), elements.next());
        let mut step = Step { action: Some(action), element, drop_on, ..self.blank_step(&watch) };
        step.outcome = self.outcome(&step, &mut watch, writes);
        self.add_evidence(&mut step, watch).await;
        self.timeline.push(step, self.trace.is_private, &self.secrets.redactor);
        changed.notes.extend(self.notes.take());
        Ok(changed)
    }

    /// Records where `goto` has led. Only a walk to a page, with no write, can be repeated by a URL.
    pub(super) fn record_walk(&mut self) {
        let (wrote, _) = self.take_writes();
        let first_line = self.tabs.current().now.lines.first();
        if !wrote.is_empty() || first_line.is_some_and(|line| line.0.starts_with("dialog \"")) {
            self.timeline.push_gap("a walk of goto that wrote or opened a dialog");
        } else {
            self.record_arrival();
        }
    }

    /// Adds a step that opens the current page, if the last step did not end there.
    fn record_arrival(&mut self) {
        let watch = self.watch_step(false);
        let (step, url) = (self.blank_step(&watch), watch.url);
        if url.starts_with("http") && self.timeline.last_url() != Some(step.page.as_str()) {
            let outcome =
                Outcome { tab: step.tab, url: step.page.clone(), navigated: true, ..step.outcome };
            let action = Some(Action::Open { url, new_tab: false });
            self.timeline.push(Step { action, outcome, ..step }, false, &self.secrets.redactor);
        }
    }

    /// Gives the last step the writes that its page has made since it ended.
    pub(super) fn record_late_writes(&mut self) {
        let (wrote, blocked) = self.take_writes();
        // In a shared browser they may be a person's.
        if !self.options.is_shared() {
            self.timeline.add_late_writes(wrote, blocked);
        }
    }

    /// The requests of all tabs.
    pub(super) async fn network_log(&mut self) -> Result<NetworkLog, LiveError> {
        self.read_all_tabs().await;
        let mut cookies = Vec::new();
        for page in self.tabs.all() {
            cookies.extend(page.cookies().await?);
        }
        let redactor = self.timeline.redactor(&self.secrets.redactor_with(&cookies));
        let mut log = NetworkLog::default();
        for page in self.tabs.all() {
            log.add(page, &redactor).await;
        }
        if self.tabs.has_closed_any() {
            log.cut.push("The requests of closed tabs are not kept.".to_owned());
        }
        Ok(log)
    }

    /// The redactor for steps, which also knows the values of inputs.
    pub(super) fn step_redactor(&self) -> Redactor {
        self.timeline.redactor(&self.secrets.redactor_for_records())
    }

    pub(super) fn watch_step(&mut self, writes: bool) -> Watch {
        self.trace = Trace::default();
        let page = self.tabs.current();
        Watch {
            began: Instant::now(),
            time: SystemTime::now(),
            tab: page.number,
            url: page.now.url.clone(),
            document: page.now.document.clone(),
            parts: parts(&page.now.lines, &self.step_redactor()),
            count: page.journal.count,
            socket_events: writes.then(|| page.cdp.events()),
            wrote: Vec::new(),
            blocked: Vec::new(),
        }
    }

    fn blank_step(&self, watch: &Watch) -> Step {
        Step {
            time: humantime::format_rfc3339_millis(watch.time).to_string(),
            ms: watch.began.elapsed().as_millis() as u64,
            tab: watch.tab,
            page: recorded_url(&watch.url, &self.step_redactor()),
            ..Step::default()
        }
    }

    /// The writes to the app that any tab has sent, and those that were stopped, since the last call.
    pub(super) fn take_writes(&mut self) -> (Vec<String>, Vec<String>) {
        let (mut wrote, mut blocked, redactor) = (Vec::new(), Vec::new(), self.step_redactor());
        for (request, is_sent) in self.tabs.take_app_writes() {
            let list = if is_sent { &mut wrote } else { &mut blocked };
            list.push(recorded_url(&request.to_string(), &redactor));
        }
        (wrote, blocked)
    }

    pub(super) fn note_writes(&mut self, watch: &mut Watch) {
        let (wrote, blocked) = self.take_writes();
        for (known, new) in [(&mut watch.wrote, wrote), (&mut watch.blocked, blocked)] {
            for request in new {
                if !known.contains(&request) {
                    known.push(request);
                }
            }
        }
    }

    /// What has followed a step so far, but for the changes to the outline.
    pub(super) fn outcome(&mut self, step: &Step, watch: &mut Watch, writes: bool) -> Outcome {
        self.note_writes(watch);
        let (page, redactor) = (self.tabs.current(), self.step_redactor());
        let navigated = page.now.document != watch.document;
        // What a page sends as it loads is taken to fetch its content.
        let events = watch.socket_events.as_mut().map(Events::so_far).unwrap_or_default();
        if !navigated && events.iter().any(|event| matches!(**event, Event::SocketMessage)) {
            watch.socket_events = None;
            watch.wrote.push("WS message".to_owned());
        }
        let acted = self.tabs.all().find(|page| page.number == watch.tab).unwrap_or(page);
        let failed = acted.journal.since(watch.count).filter_map(|one| failure(one, acted));
        let mut outcome = Outcome {
            tab: page.number,
            url: recorded_url(&page.now.url, &redactor),
            navigated,
            values: self.trace.values.iter().map(|value| redactor.text(value)).collect(),
            wrote: watch.wrote.clone(),
            failed: failed.map(|line| redactor.text(&line)).collect(),
            confirmed: writes && self.trace.dialogs > 0,
            risky_link: self.trace.risky_link,
            signed_in: self.trace.signed_in,
            downloads: self.trace.downloads,
            ..Outcome::default()
        };
        if !step.only_loads(navigated) {
            outcome.blocked.clone_from(&watch.blocked);
        }
        outcome
    }

    /// Whether a write of a step still waits for its response.
    pub(super) fn awaits_response(&self, watch: &Watch) -> bool {
        let is_open = |one: &Exchange| {
            one.status.is_none() && one.failure.is_none() && !one.detail.resource.is_beacon()
        };
        let page = self.tabs.current();
        let mut open = page.journal.since(watch.count).filter(|one| is_open(one));
        !watch.wrote.is_empty()
            && page.number == watch.tab
            && open.any(|one| page.tab.activity().is_write(&one.method, &one.url))
    }

    /// The alerts and error messages of the current page, masked. One that is leaving has none.
    pub(super) async fn messages(&self) -> Vec<PageMessage> {
        let mut messages = self.tabs.current().tab.messages(None).await.unwrap_or_default();
        let redactor = self.step_redactor();
        messages.iter_mut().for_each(|message| message.text = redactor.text(&message.text));
        messages
    }

    /// Adds the parts of the outline that show what a step did.
    async fn add_evidence(&self, step: &mut Step, watch: Watch) {
        let (page, only_loads) = (self.tabs.current(), step.only_loads(step.outcome.navigated));
        let outcome = &mut step.outcome;
        let after = parts(&page.now.lines, &self.step_redactor());
        let change = OutlineChange { before: watch.parts, after };
        outcome.appeared = change.appeared();
        let sent = !outcome.wrote.is_empty() || outcome.signed_in;
        // A page is known by its headings, else by its first controls. Its data may change daily.
        let is_heading = |part: &String| part.starts_with("# ");
        let is_control = |part: &String| part.starts_with('[');
        if (only_loads || (sent && outcome.navigated)) && outcome.appeared.iter().any(is_heading) {
            outcome.appeared.retain(is_heading);
        } else if only_loads && outcome.appeared.iter().any(is_control) {
            outcome.appeared.retain(is_control);
        }
        if sent {
            let messages = self.messages().await;
            outcome.error = first_error(&messages);
            let said = change.appeared_in(&messages);
            outcome.appeared.retain(|part| !said.contains(part));
            outcome.appeared.splice(..0, said);
        }
        if !outcome.navigated && page.now.url == watch.url {
            outcome.went = change.went();
        }
        // Numbers are often counts or ids, which an export cannot judge.
        let texts: Vec<_> = (outcome.appeared.iter())
            .map(|part| part.trim_start_matches("# ").trim_end_matches('…'))
            .filter(|text| text.len() >= SHORTEST_CHECK && !text.contains(char::is_numeric))
            .collect();
        if !texts.is_empty() {
            // A page that is leaving cannot be asked, and then no text is checked.
            outcome.text = page.tab.call_in(None, "firstPageText", &texts).await.unwrap_or(None);
        }
    }
}

/// The first error among a page's messages.
pub(super) fn first_error(messages: &[PageMessage]) -> Option<String> {
    messages.iter().find(|message| message.is_error).map(|message| cut_to(&message.text, 200))
}

/// A line for a request for a page, for the app's data or to write, if it failed by itself.
fn failure(one: &Exchange, page: &Page) -> Option<String> {
    let (url, resource) = (Url::parse(&one.url).ok()?, &one.detail.resource);
    let is_own = Url::parse(&page.now.url).is_ok_and(|shown| shown.host() == url.host());
    let matters = (is_own && (resource.is_document() || resource.is_data()))
        || page.tab.activity().is_api_write(&one.method, &one.url);
    let status = match one.status {
        Some(status @ 400..) => status.to_string(),
        _ => one.failure.clone().filter(|_| !one.detail.is_stopped)?,
    };
    let place = url.origin().ascii_serialization() + url.path();
    matters.then(|| format!("{} {place} {status}", one.method))
}
