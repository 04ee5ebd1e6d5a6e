//! One window's activity: the requests that it waits for, and those that the guard stopped.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use url::Url;

use super::api_writes::{ApiWrites, is_analytics};
use super::guard::{Allowance, Decision, Guard, PausedRequest, Purpose, Situation, Verdict};
use super::http_auth::{Challenge, Challenges};
use super::rate_limits::{RateLimit, RateLimits};
use super::refreshes::Refreshes;
use super::{ChallengeOutcome, HttpAccount, HttpAuth, Phase, lock};
use crate::lexicon::{is_static_file, url_risk};
use crate::model::{Request, Skip};

/// How often a URL may be asked for, between two actions, before it counts as polled.
const POLL_AFTER: u32 = 3;

/// How long a navigation that a page has announced may take to become a request.
const ANNOUNCED: Duration = Duration::from_millis(1000);

/// The most pages of one action that are remembered. Browsers follow 20 redirects.
const MOST_PAGES: usize = 50;

/// The most writes to the app that wait to be taken.
const MOST_APP_WRITES: usize = 50;

/// The response that brought the window's document.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub status: u16,
    /// Whether it is a page, as opposed to a file or data.
    pub is_html: bool,
    pub retry_after: Option<String>,
}

/// A request that the guard stopped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blocked {
    pub request: Request,
    /// Whether a script was waiting for its answer.
    pub awaited: bool,
    /// Why its URL may not be requested, if it was stopped for its URL.
    pub reason: Option<Skip>,
    /// The allowance that would let it through. There is none if it is plainly a write.
    pub allowance: Option<Allowance>,
}

impl Blocked {
    /// Whether it may be a write, and was not merely out of the crawl's scope.
    pub fn may_write(&self) -> bool {
        !matches!(self.reason, Some(Skip::Excluded | Skip::Robots))
    }

    /// The names of those blocked requests that may be writes, sorted and without duplicates.
    pub fn names<'a>(all: impl IntoIterator<Item = &'a Self>) -> Vec<String> {
        let writes = all.into_iter().filter(|blocked| blocked.may_write());
        let names: BTreeSet<_> = writes.map(|blocked| &blocked.request).collect();
        names.into_iter().map(Request::to_string).collect()
    }
}

/// The side effects that a window's pages attempted, such as writes, navigations and downloads.
#[derive(Debug, Default)]
pub struct Effects {
    pub blocked: Vec<Blocked>,
    /// How many reads of data were stopped because the window is isolated.
    pub held_reads: usize,
    /// The writes that were sent in [`Phase::Writing`].
    pub sent: Vec<Request>,
    /// The URLs that the window or a popup would have gone to.
    pub navigations: Vec<String>,
    /// The URLs of files that it would have saved.
    pub downloads: Vec<String>,
    /// Whether the page opened a file dialog.
    pub file_chooser: bool,
    /// The texts of alerts and confirmations.
    pub dialogs: Vec<String>,
    /// The writes so far that were for the app's API on another origin.
    api_writes: HashSet<Request>,
}

impl Effects {
    /// Whether a sent or blocked request was for the app, and not for a third party.
    pub fn is_to_app(&self, request: &Request) -> bool {
        request.is_to_site() || self.api_writes.contains(request)
    }

    /// The writes that were sent, as `POST /path`.
    pub fn sent_names(&self) -> Vec<String> {
        self.sent.iter().map(Request::to_string).collect()
    }
}

/// A page that a window has asked for.
#[derive(Clone, Debug)]
pub struct PageRequest {
    pub url: Url,
    /// Why the guard stopped it, if it was stopped for its URL.
    pub refused: Option<Skip>,
}

#[derive(Default)]
struct Log {
    now: Situation,
    /// Whether the sign-in has yet to make its first write.
    submit_due: bool,
    /// Whether this step of a sign-in has been seen to send its secret.
    secret_sent: bool,
    challenges: Challenges,
    /// The pages that this action has asked for, redirects included.
    pages: Vec<PageRequest>,
    /// Whether a page has been let through that has not yet replaced the document.
    page_due: bool,
    /// Whether a write has been stopped after input. The page may keep it for another try.
    held_write: bool,
    /// The running requests by id: each one's URL without its query, and when it began.
    running: HashMap<String, (String, Instant)>,
    /// The ids of the running requests that are not waited for, because they seem to be polls.
    polls: HashSet<String>,
    announced: Option<Instant>,
    asked: HashMap<String, u32>,
    /// URLs that once outlasted a wait, as long polls and streams do.
    endless: HashSet<String>,
    begun: u64,
    document: Option<Document>,
    loads: usize,
    effects: Effects,
    crashed: bool,
    /// The requests that were sent or blocked as writes.
    writes: HashSet<Request>,
    api_writes: ApiWrites,
    /// The writes to the app since they were last taken, each with whether it was sent.
    app_writes: Vec<(Request, bool)>,
    rate_limits: RateLimits,
    refreshes: Refreshes,
}

impl Log {
    fn note_app_write(&mut self, request: Request, is_sent: bool) {
        let write = (request, is_sent);
        if self.app_writes.len() < MOST_APP_WRITES && !self.app_writes.contains(&write) {
            self.app_writes.push(write);
        }
    }

    fn note_page(&mut self, url: &Url, decision: &Decision) {
        self.now.page_asked = true;
        let refused = if let Decision::Block { reason, .. } = decision { *reason } else { None };
        if self.pages.len() < MOST_PAGES {
            self.pages.push(PageRequest { url: url.clone(), refused });
        }
        if matches!(decision, Decision::Pass | Decision::Send) {
            self.now.page = Some(url.clone());
            self.page_due = true;
        }
    }
}

/// The log of one window. A back end writes it and a tab reads it.
pub struct Activity {
    guard: Guard,
    log: Mutex<Log>,
    changed: Notify,
}

impl Activity {
    pub(super) fn new(guard: Guard) -> Self {
        let judges_redirects = guard.judge_redirects;
        let now = Situation {
            judges_redirects,
            filters_urls: true,
            has_window: true,
            is_loading: true,
            ..Situation::default()
        };
        Self { guard, log: Mutex::new(Log { now, ..Log::default() }), changed: Notify::new() }
    }

    pub fn guard(&self) -> &Guard {
        &self.guard
    }

    /// Starts a new action: requests that are already running are no longer waited for.
    pub fn begin(&self, phase: Phase) {
        let mut log = lock(&self.log);
        log.submit_due = matches!(phase, Phase::SigningIn { .. });
        log.refreshes.login_changed |= matches!(phase, Phase::SigningIn { .. });
        log.secret_sent = false;
        log.now.is_loading &= matches!(phase, Phase::Loading);
        log.now.phase = phase;
        log.now.page_asked = false;
        log.pages.clear();
        log.running.clear();
        log.polls.clear();
        log.asked.clear();
    }

    /// Like [`Self::begin`], for an action in which pwg asks for no page. Any that the app asks for is judged.
    pub fn begin_move(&self, phase: Phase) {
        self.begin(phase);
        let now = &mut lock(&self.log).now;
        (now.page_asked, now.judges_redirects) = (true, true);
    }

    /// Ends the permission that a step of a sign-in has for one write of any name.
    pub fn end_submit(&self) {
        lock(&self.log).submit_due = false;
    }

    /// Whether the present step of a sign-in has been seen to send its secret.
    pub fn has_sent_secret(&self) -> bool {
        lock(&self.log).secret_sent
    }

    /// Notes a WebSocket's message. One that signs in takes the place of the sign-in's first write.
    pub(super) fn socket_sent(&self, message: &str) {
        let log = &mut *lock(&self.log);
        if let Phase::SigningIn { secret } = &log.now.phase {
            let quoted = serde_json::to_string(secret).unwrap_or_default();
            if message.contains(secret) || message.contains(&quoted) {
                (log.submit_due, log.secret_sent) = (false, true);
            }
        }
    }

    /// The browser's accounts for HTTP authentication.
    pub fn http_auth(&self) -> &HttpAuth {
        &self.guard.http_auth
    }

    /// What became of the last HTTP challenge since [`Self::forget_document`]. The page's own counts
    /// before one to a frame or a script.
    pub fn challenge(&self) -> Option<ChallengeOutcome> {
        let challenges = &lock(&self.log).challenges;
        challenges.to_page.clone().or(challenges.to_part.clone())
    }

    /// The account to answer an HTTP challenge with, if it is to be answered.
    pub(super) fn answer_challenge(&self, challenge: &Challenge<'_>) -> Option<HttpAccount> {
        self.guard.http_auth.answer(challenge, &mut lock(&self.log).challenges)
    }

    /// Sets whether the redirects of the pages that pwg loads are judged like links.
    pub fn judge_redirects(&self, judged: bool) {
        lock(&self.log).now.judges_redirects = judged;
    }

    /// Stops every request of the window from now on, reads and allowed ones too. It cannot be undone.
    pub fn isolate(&self) {
        lock(&self.log).now.is_isolated = true;
    }

    /// Whether [`Self::isolate`] was called.
    pub fn is_isolated(&self) -> bool {
        lock(&self.log).now.is_isolated
    }

    /// Turns off the crawl's URL filter for this window.
    pub fn ignore_url_filter(&self) {
        lock(&self.log).now.filters_urls = false;
    }

    /// The pages that the present action has asked for, redirects included.
    pub fn pages(&self) -> Vec<PageRequest> {
        lock(&self.log).pages.clone()
    }

    /// Whether the guard has ever stopped a write that followed input.
    pub fn has_held_write(&self) -> bool {
        lock(&self.log).held_write
    }

    /// Whether the user allows some requests only while a page loads.
    pub fn has_load_allowance(&self) -> bool {
        !self.guard.allowed_on_load.is_empty()
    }

    /// Waits until no request runs that the page may still need. One that is older than `limit`
    /// is given up, now and whenever it is made again.
    pub async fn idle(&self, limit: Duration) {
        loop {
            let changed = self.changed.notified();
            let until = {
                let log = &mut *lock(&self.log);
                let late = log.running.extract_if(|_, (_, since)| since.elapsed() >= limit);
                log.endless.extend(late.map(|(_, (url, _))| url));
                let requests = log.running.values().map(|(_, since)| *since + limit);
                let announced = log.announced.map(|since| since + ANNOUNCED);
                requests.chain(announced.filter(|end| *end > Instant::now())).min()
            };
            let Some(until) = until else { return };
            let _ = tokio::time::timeout_at(until.into(), changed).await; // Either way, look again.
        }
    }

    /// Reads or changes the state of the window's token refreshes.
    pub fn refreshes<T>(&self, with: impl FnOnce(&mut Refreshes) -> T) -> T {
        with(&mut lock(&self.log).refreshes)
    }

    /// Waits until no token refresh is running. One that takes longer than `limit` is given up.
    pub async fn until_refreshed(&self, limit: Duration) {
        let began = Instant::now();
        while self.refreshes(|it| it.is_running()) {
            if began.elapsed() > limit || self.has_crashed() {
                return self.refreshes(Refreshes::forget_requests);
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// What pwg is doing with the window.
    pub fn phase(&self) -> Phase {
        lock(&self.log).now.phase.clone()
    }

    /// The writes that were sent since the last call, or since effects were last taken.
    pub fn take_sent(&self) -> Vec<Request> {
        std::mem::take(&mut lock(&self.log).effects.sent)
    }

    /// The writes to the app since the last call, each with whether it was sent or stopped.
    /// Taking the effects leaves them alone.
    pub fn take_app_writes(&self) -> Vec<(Request, bool)> {
        std::mem::take(&mut lock(&self.log).app_writes)
    }

    /// Whether the page's process has ended.
    pub fn has_crashed(&self) -> bool {
        lock(&self.log).crashed
    }

    /// Whether the user has allowed the present action to write.
    pub(super) fn is_writing(&self) -> bool {
        matches!(lock(&self.log).now.phase, Phase::Writing)
    }

    /// Whether a request runs that is worth waiting for.
    pub fn is_busy(&self) -> bool {
        !lock(&self.log).running.is_empty()
    }

    /// Whether a request of the present action runs that seems to be a poll.
    pub fn is_polling(&self) -> bool {
        !lock(&self.log).polls.is_empty()
    }

    /// A number that grows with each request that is worth waiting for.
    pub fn requests_begun(&self) -> u64 {
        lock(&self.log).begun
    }

    /// The response that brought the last document.
    pub fn document(&self) -> Option<Document> {
        lock(&self.log).document.clone()
    }

    /// The status of the last document's response, if it is an error.
    pub fn error_status(&self) -> Option<u16> {
        self.document().map(|document| document.status).filter(|status| *status >= 400)
    }

    /// A request of the document that has been answered with 429 since the last call.
    pub fn take_rate_limit(&self) -> Option<RateLimit> {
        lock(&self.log).rate_limits.take()
    }

    /// Forgets the last document's response, so that it is not mistaken for the next one's.
    pub fn forget_document(&self) {
        let log = &mut *lock(&self.log);
        (log.document, log.challenges.to_page, log.challenges.to_part) = (None, None, None);
    }

    /// A number that grows with each document, until [`Self::take_loads`].
    pub fn documents(&self) -> usize {
        lock(&self.log).loads
    }

    /// How many documents were asked for since the last call.
    pub fn take_loads(&self) -> usize {
        std::mem::take(&mut lock(&self.log).loads)
    }

    /// Carries over the document count and the known long polls of a window that this one replaces.
    pub fn take_over(&self, old: &Self) {
        let (loads, endless) = (old.take_loads(), lock(&old.log).endless.clone());
        let log = &mut *lock(&self.log);
        log.loads += loads;
        log.endless.extend(endless);
    }

    /// Takes what the pages have tried since the last call.
    pub fn take_effects(&self) -> Effects {
        let log = &mut *lock(&self.log);
        Effects { api_writes: log.api_writes.requests.clone(), ..std::mem::take(&mut log.effects) }
    }

    /// Notes a value that is put into a field. A write that carries it is for the app.
    pub fn note_typed(&self, value: &str) {
        lock(&self.log).api_writes.note_typed(value);
    }

    /// Notes that a frame at this URL gets input. Writes to its origin are then for the app.
    pub fn note_used_frame(&self, url: &Url) {
        lock(&self.log).api_writes.frames.insert(url.origin());
    }

    /// Whether the guard has taken a request with this method and URL for a write.
    pub fn is_write(&self, method: &str, url: &str) -> bool {
        lock(&self.log).writes.contains(&self.guard.describe(method, url))
    }

    /// Whether a request was a write for the app's API on another origin.
    pub fn is_api_write(&self, method: &str, url: &str) -> bool {
        lock(&self.log).api_writes.requests.contains(&self.guard.describe(method, url))
    }

    /// Notes that a socket was kept from sending.
    pub fn socket_held(&self, url: &str) {
        let request = self.guard.describe("WS", url);
        let allowance = Some(Allowance::WebSocket);
        let log = &mut *lock(&self.log);
        log.held_write = true;
        log.note_app_write(Request { method: "WS".into(), place: "message".into() }, false);
        log.effects.blocked.push(Blocked { request, awaited: true, reason: None, allowance });
    }

    /// Resolves if the page's process ends.
    pub async fn until_crash(&self) {
        loop {
            let changed = self.changed.notified();
            if lock(&self.log).crashed {
                return;
            }
            changed.await;
        }
    }

    /// Decides whether a request may leave, and notes it if not.
    pub(super) fn judge(&self, request: &PausedRequest<'_>) -> Verdict {
        let log = &mut *lock(&self.log);
        let signs_in = match &log.now.phase {
            Phase::SigningIn { secret } if !request.is_safe_method() => {
                let body = String::from_utf8_lossy(request.body.as_deref().unwrap_or_default());
                log.secret_sent |= body.contains(secret);
                self.guard.is_sign_in(request, log.now.page.as_ref(), secret, &mut log.submit_due)
            }
            _ => false,
        };
        let decision = if signs_in { Decision::Pass } else { self.guard.decide(request, &log.now) };
        log.rate_limits.note_request(request);
        let is_page = request.purpose == Purpose::Page;
        if log.now.is_isolated && matches!(decision, Decision::Pass | Decision::Send) {
            let is_file = request.purpose == Purpose::Code || is_static_file(&request.url);
            log.effects.held_reads += usize::from(!is_file);
            return if is_page { Verdict::Hold } else { Verdict::Block };
        }
        if matches!(decision, Decision::Pass | Decision::Send)
            && self.guard.is_token_refresh(request, &log.now)
            && !log.refreshes.admit(request.url.as_str())
        {
            return Verdict::Block;
        }
        log.refreshes.login_changed |=
            decision == Decision::Send && url_risk(&request.url) == Some(Skip::SignOut);
        // A service worker that passes a navigation on makes a request of its own for it.
        let is_refused_page = request.accepts_page() && matches!(decision, Decision::Block { .. });
        if is_page || (is_refused_page && request.purpose == Purpose::Data) {
            log.note_page(&request.url, &decision);
        }
        if matches!(decision, Decision::Send | Decision::Block { .. }) {
            log.writes.insert(self.guard.describe(request.method, request.url.as_str()));
            log.api_writes.note(&self.guard, request);
            let write = self.guard.describe(request.method, request.url.as_str());
            let is_own = log.now.page.as_ref().is_some_and(|it| it.host() == request.url.host());
            let is_statistics = request.purpose == Purpose::Other && is_analytics(&request.url);
            if (is_own && !is_statistics) || log.api_writes.requests.contains(&write) {
                log.note_app_write(write, decision == Decision::Send);
            }
        }
        let label = || self.guard.describe(request.method, request.url.as_str());
        let hides_path = self.guard.hides_paths.load(Ordering::SeqCst);
        let logged = || if hides_path { request.method.to_owned() } else { label().to_string() };
        match decision {
            Decision::Pass => return Verdict::Pass,
            Decision::Send => {
                tracing::info!(request = %logged(), "sent a write");
                log.effects.sent.push(label());
                return Verdict::Pass;
            }
            Decision::Navigation => {
                log.effects.navigations.push(request.url.to_string());
                return Verdict::Hold;
            }
            Decision::Prefetch => {}
            Decision::Block { reason, allowance } => {
                tracing::info!(request = %logged(), ?reason, "blocked");
                let awaited = request.purpose == Purpose::Data;
                let blocked = Blocked { request: label(), awaited, reason, allowance };
                let follows_input = !log.now.is_loading && !matches!(log.now.phase, Phase::Loading);
                log.held_write |= follows_input && blocked.may_write();
                log.effects.blocked.push(blocked);
            }
        }
        if is_page { Verdict::Hold } else { Verdict::Block }
    }

    /// Notes a request that the page will wait for.
    pub(super) fn request_began(&self, id: &str, url: &str, is_page: bool) {
        let log = &mut *lock(&self.log);
        log.refreshes.request_began(id, url);
        let endpoint = url.split('?').next().unwrap_or(url);
        // Polls differ only in a counter or a time in their query.
        let query = url[endpoint.len()..].replace(|c: char| c.is_ascii_digit(), "");
        let asked = log.asked.entry(format!("{endpoint}{query}")).or_default();
        *asked += u32::from(!log.running.values().any(|(other, _)| other == endpoint));
        let polled = *asked > POLL_AFTER;
        if is_page || !(polled || log.endless.contains(endpoint)) {
            log.running.insert(id.to_owned(), (endpoint.to_owned(), Instant::now()));
            log.begun += 1;
        } else if !log.endless.contains(endpoint) {
            log.polls.insert(id.to_owned());
        }
    }

    pub(super) fn request_ended(&self, id: &str) {
        self.update(|log| {
            log.running.remove(id);
            log.polls.remove(id);
            log.refreshes.request_ended(id);
        });
    }

    /// Notes that the page is about to navigate or open a window, or with `false` that it has.
    pub fn announce_navigation(&self, due: bool) {
        self.update(|log| {
            log.announced = due.then(Instant::now);
            log.begun += u64::from(due);
        });
    }

    pub(super) fn document_answered(&self, document: Document) {
        self.update(|log| {
            log.document = Some(document);
            log.loads += 1;
        });
    }

    /// Notes the response for a script, a style sheet, a frame or a script's data.
    pub(super) fn part_answered(&self, url: &str, status: u16, retry_after: Option<&str>) {
        let log = &mut *lock(&self.log);
        log.rate_limits.note_answer(&self.guard, url, status, retry_after);
        log.refreshes.request_answered(url, status);
    }

    /// Notes that a new document has replaced the last, whose requests no longer matter.
    pub(super) fn document_replaced(&self, own_request: &str) {
        self.update(|log| {
            log.running.retain(|id, _| id == own_request);
            log.refreshes.forget_requests();
            log.effects.blocked.clear(); // These are what the last document sent as it unloaded.
            log.asked.clear();
            log.polls.clear();
            log.submit_due = false;
            log.rate_limits.take();
            log.now.is_loading |= std::mem::take(&mut log.page_due);
        });
    }

    /// Notes that the document has changed its own URL, as a client-side router does.
    pub(super) fn document_moved(&self, url: &str) {
        lock(&self.log).now.page = Url::parse(url).ok();
    }

    pub(super) fn note(&self, add: impl FnOnce(&mut Effects)) {
        add(&mut lock(&self.log).effects);
    }

    pub(super) fn note_crash(&self) {
        self.update(|log| log.crashed = true);
    }

    fn update(&self, change: impl FnOnce(&mut Log)) {
        change(&mut lock(&self.log));
        self.changed.notify_waiters();
    }
}
