//! A running session. It puts the steps of each call in order, and masks every reply.

mod replaying;
mod steps;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use super::act::{Actor, Before, Trace, TypedPassword, report};
use super::downloads::Downloads;
use super::goto::{Arrived, Destination, Goto};
use super::notes::Notes;
use super::recording::Recording;
use super::secrets::SessionSecrets;
use super::see::Viewer;
use super::tabs::{BRIEFLY, SavedSession, TabSet};
use super::timeline::TimelineRecorder;
use super::{Action, Changed, Fault, LiveError, Options, Perform, Request, Running, View, open};
use crate::browser::Phase;
use crate::model::{Provenance, SiteKey};
use crate::page;
use crate::record::StateRef;
use crate::replay::{Performed, start_url};
use crate::store::Home;

const SYNTHETIC_INPUT: &str =
    "In Firefox pwg's input is synthetic: a page may ignore it, and it opens no CSS hover menu.";

pub struct Session {
    options: Options,
    home: Home,
    tabs: TabSet,
    secrets: SessionSecrets,
    recording: Recording,
    timeline: TimelineRecorder,
    /// What the present action has used.
    trace: Trace,
    /// Set in a headless session. A person's browser saves files as it always does.
    downloads: Option<Downloads>,
    notes: Notes,
    /// The sites on which it has tried to sign in.
    entered: HashSet<SiteKey>,
    typed_password: TypedPassword,
    /// When a caller or a person last used it.
    used: Instant,
}

impl Session {
    pub async fn start(home: &Home, options: Options) -> Result<Self, LiveError> {
        let notes = Notes::default();
        let mut session = Self {
            secrets: SessionSecrets::new(home)?,
            tabs: TabSet::start(home, &options, notes.clone()).await?,
            recording: Recording::new(home, options.stores_states(), notes.clone()),
            timeline: TimelineRecorder::new(notes.clone()),
            trace: Trace::default(),
            downloads: None,
            home: home.clone(),
            notes,
            entered: HashSet::new(),
            typed_password: TypedPassword::default(),
            used: Instant::now(),
            options,
        };
        if !session.options.is_shared() {
            let downloads = Downloads::new(home, &session.options.name, session.notes.clone())?;
            session.tabs.save_downloads(downloads.transfers());
            session.downloads = Some(downloads);
        }
        if let Some(url) = session.options.url.clone() {
            let action = Action::Open { url, new_tab: false };
            let opened = session.answer(Request::Act { action, may_write: true }).await?;
            let opened: Changed = serde_json::from_value(opened)?;
            opened.notes.into_iter().for_each(|note| session.notes.push(note));
        }
        if session.options.extension {
            session.adopt_new_tabs();
            session.read_all_tabs().await;
        }
        session.end_call().await;
        Ok(session)
    }

    pub fn status(&self) -> Running {
        let Options { name, allow_writes, allow_eval, idle, .. } = self.options.clone();
        let mode = match (&self.options.attach, self.options.headed) {
            _ if self.options.extension => "extension",
            (Some(_), _) => "attached",
            (None, true) => "headed",
            (None, false) => "headless",
        };
        Running {
            name,
            process: std::process::id(),
            browser: self.tabs.browser().version().to_owned(),
            mode: mode.to_owned(),
            allow_writes,
            allow_eval,
            idle_seconds: idle,
            url: self.viewer().masked_url(),
            tabs: self.tabs.all().filter(|page| !page.journal.is_closed).count(),
            new_states: self.recording.count_added(),
        }
    }

    /// How long neither a caller nor a person has used it.
    pub fn idle_time(&self) -> Duration {
        self.used.elapsed()
    }

    /// The states that were added to a graph since the last call.
    pub fn take_added(&mut self) -> &[StateRef] {
        self.recording.take_added()
    }

    /// Does what a caller asks. Whatever it returns has had its secrets replaced.
    pub async fn answer(&mut self, request: Request) -> Result<Value, LiveError> {
        let only_looks =
            matches!(request, Request::Look(_) | Request::Inspect(_) | Request::Screenshot(_));
        let again = only_looks.then(|| request.clone());
        let mut reply = self.dispatch(request).await;
        // A crash can be reported after the call has begun. A read-only call is safe to retry.
        let is_lost =
            self.tabs.current().tab.activity().has_crashed() || !self.tabs.browser().is_alive();
        if let Some(request) = again
            && reply.is_err()
            && is_lost
        {
            reply = self.dispatch(request).await;
        }
        self.redact(reply)
    }

    /// A reply as it may leave the session. A picture has been masked where it was drawn.
    fn redact(&self, reply: Result<Value, LiveError>) -> Result<Value, LiveError> {
        let redactor = &self.secrets.redactor;
        let mut value = reply.map_err(|LiveError { fault, message, hint }| LiveError {
            fault,
            message: redactor.text(&message),
            hint: hint.map(|hint| redactor.text(&hint)),
        })?;
        let image = value.get_mut("image").map(Value::take);
        redactor.texts_and_urls(&mut value);
        if let Some(image) = image {
            value["image"] = image;
        }
        Ok(value)
    }

    /// Cleans up after each call, even an abandoned one.
    pub async fn end_call(&mut self) {
        self.used = Instant::now();
        self.tabs.release().await;
    }

    /// Between calls: takes in what the browser has reported, and records what a person does.
    /// Returns false once the person has closed the browser.
    pub async fn watch(&mut self) -> bool {
        self.recording.recorder().close_stale_graphs();
        self.adopt_new_tabs();
        self.tabs.drain_journals();
        if !self.options.is_shared() {
            return true;
        }
        if self.tabs.browser().is_alive() && !self.tabs.drop_closed() {
            return self.options.extension; // The person may share another tab.
        }
        if !self.tabs.browser().is_alive() || self.secrets.refresh().is_err() {
            return !self.options.is_attached() && !self.tabs.current().journal.is_closed;
        }
        // A person who lends several tabs must not send an agent's next key to another by a click.
        if let Some(number) = self.tabs.pressed_elsewhere().filter(|_| !self.options.extension) {
            self.follow_person().await;
            self.tabs.make_current(number);
        }
        if !self.tabs.current().journal.presses.is_empty() {
            self.used = Instant::now();
        }
        if timeout(BRIEFLY, self.tabs.current_mut().has_change_ended()).await == Ok(true) {
            self.follow_person().await;
            let _ = timeout(BRIEFLY, self.tabs.current().cdp.release_sockets()).await;
            self.tabs.save_login().await;
        }
        true
    }

    /// Records the last thing that a person did, and ends a browser that pwg started.
    pub async fn end(&mut self) {
        let is_open = self.tabs.browser().is_alive() && !self.tabs.current().journal.is_closed;
        if self.options.is_shared() && is_open {
            self.follow_person().await;
        }
        if is_open && !self.tabs.saved_sessions.is_empty() {
            self.tabs.save_login().await; // A timer may have renewed a token since the last call.
        }
        self.tabs.browser().close().await;
        self.downloads.iter().for_each(|downloads| downloads.finish(&self.secrets.redactor));
    }

    async fn dispatch(&mut self, request: Request) -> Result<Value, LiveError> {
        self.secrets.refresh()?;
        self.recover().await?;
        let by = self.options.actor_between_calls();
        Ok(match request {
            Request::Status | Request::Stop => json!(self.status()),
            Request::Look(look) => {
                self.tabs.current_mut().position.clear_new_marks();
                self.catch_up(by, look.is_whole_page()).await?;
                json!(self.viewer().look(look).await?)
            }
            Request::Inspect(view) => {
                if self.tabs.lacks_devtools() && view.needs_devtools() {
                    return Err(Fault::Unusable
                        .because("Firefox does not give that view to an extension")
                        .hint("Share the page in Chrome, or open it in a session of pwg's own."));
                }
                if matches!(view, View::Search { .. }) {
                    self.read_all_tabs().await;
                }
                self.catch_up(by, false).await?;
                let tabs: Vec<_> = self.tabs.all().collect();
                json!(self.viewer().inspect(view, &tabs).await?)
            }
            Request::Screenshot(shot) => {
                self.catch_up(by, false).await?;
                json!(self.viewer().screenshot(shot).await?)
            }
            Request::Act { action, may_write } => {
                self.catch_up(by, false).await?;
                json!(self.act_and_record(action, may_write && self.options.allow_writes).await?)
            }
            Request::Goto(goto) => json!(self.goto(goto).await?),
            Request::Perform(perform) => json!(self.perform_goal(&perform).await?),
            Request::Timeline { clear } => {
                self.record_late_writes();
                let timeline = self.timeline.timeline(&self.secrets.redactor);
                if clear {
                    self.timeline.clear();
                }
                json!(timeline)
            }
            Request::ReplayStep(step) => {
                self.catch_up(by, false).await?;
                json!(self.replay_step(*step).await?)
            }
            Request::NetworkLog => json!(self.network_log().await?),
        })
    }

    /// Performs an action, waits for what follows, and reports what changed.
    async fn act(&mut self, action: Action, writes: bool) -> Result<Changed, LiveError> {
        let page = self.tabs.current_mut();
        page.position.clear_new_marks();
        if !matches!(action, Action::Wait { .. }) {
            page.position.forget_used_control();
        }
        let phase = match action {
            _ if writes => Phase::Writing,
            Action::Click { .. } | Action::Press { .. } => {
                self.typed_password.sign_in_phase(page).unwrap_or(Phase::Walking)
            }
            _ => Phase::Walking,
        };
        let before = Before::of(page);
        page.tab.activity().take_effects();
        self.tabs.take_control(&phase).await?;
        self.tabs.current_mut().tab.begin_input(&phase).await;

        let lists_tabs = matches!(action, Action::Tabs { .. });
        let settles = !lists_tabs && !matches!(action, Action::Open { .. });
        if settles && self.tabs.lacks_devtools() {
            self.notes.push(SYNTHETIC_INPUT);
        }
        let mut done = self.perform(action, phase.clone()).await;
        let page = self.tabs.current_mut();
        if settles && done.is_ok() {
            done = page.settle().await.map_err(LiveError::from).and(done);
        }
        page.journal.drain();
        if done.is_err() && !writes {
            page.tab.activity().begin(Phase::Walking);
        }
        if page.journal.is_closed && self.options.extension && !lists_tabs {
            let sent = page.tab.activity().take_effects().sent_names();
            let sent = if sent.is_empty() { "no write".to_owned() } else { sent.join(", ") };
            let cause =
                format!("the tab stopped being shared during the action, after it had sent {sent}");
            return Err(Fault::Forbidden
                .because(cause)
                .hint("Ask the person before you repeat it."));
        }
        // A button may close its own tab, which is not a failure.
        let value = if page.journal.is_closed { done.unwrap_or(None) } else { done? };
        self.recover().await?;
        if self.tabs.current().number != before.tab && settles {
            self.tabs.take_control(&phase).await?;
            self.tabs.current_mut().settle().await?;
        }
        if !writes {
            let phase = self.tabs.current().tab.activity().phase();
            self.trace.signed_in = matches!(phase, Phase::SigningIn { .. });
            // This ends the permission that a login had for its one write.
            self.tabs.current().tab.activity().begin(Phase::Walking);
        }
        // A menu that CSS opens or closes changes nothing in the DOM.
        self.tabs.current_mut().mark_stale();
        self.catch_up(Provenance::Agent, false).await?;

        if lists_tabs && self.options.is_shared() {
            self.read_all_tabs().await;
        }
        let (downloads, begun) = match &mut self.downloads {
            Some(downloads) => downloads.collect(&self.secrets.redactor).await,
            None => (Vec::new(), 0),
        };
        // A browser with windows closes a tab that was opened only for a download.
        let page = self.tabs.current();
        if settles && begun > 0 && page.number > before.tab && !page.now.url.starts_with("http") {
            self.tabs.switch_or_close(None, true).await?;
            self.catch_up(Provenance::Agent, false).await?;
        }
        let acted = self.tabs.all().find(|page| page.number == before.tab);
        let viewer =
            Viewer { page: self.tabs.current(), secrets: &self.secrets, notes: &self.notes };
        let trace = &mut self.trace;
        let changed = report(viewer, &self.options, acted, &before, writes, value, trace).await?;
        if self.downloads.is_some() {
            trace.downloads = begun;
        }
        let tabs = if lists_tabs { self.tabs.list(&self.secrets.redactor) } else { Vec::new() };
        Ok(Changed { tabs, downloads, ..changed })
    }

    /// Passes an action to the part that performs it. Only a script has a result.
    async fn perform(&mut self, action: Action, phase: Phase) -> Result<Option<Value>, LiveError> {
        match action {
            Action::Open { url, new_tab } => {
                let url = open::parse_url(self.tabs.current(), &url)?;
                if new_tab {
                    self.tabs.open().await?;
                    self.tabs.take_control(&phase).await?;
                }
                let login = self.enter(&url).await?;
                let page = self.tabs.current_mut();
                let loaded = open::load(page, &self.options, &url, phase, login.as_ref()).await;
                // Going to a file counts as a navigation that failed.
                match (&loaded, &self.downloads) {
                    (Err(error), Some(downloads))
                        if error.fault == Fault::Unreachable && downloads.has_begun().await => {}
                    _ => loaded?,
                }
            }
            Action::Tabs { tab, close } => self.tabs.switch_or_close(tab, close).await?,
            Action::Hover { target } => {
                let path = self.actor(phase).hover(&target).await?;
                self.recording.hovered(self.tabs.current_mut(), &self.secrets, path);
            }
            Action::Eval { script } => return self.actor(phase).eval(&script).await.map(Some),
            action => self.actor(phase).perform(action).await?,
        }
        Ok(None)
    }

    async fn goto(&mut self, goto: Goto) -> Result<Arrived, LiveError> {
        if goto.allow_writes && !self.options.allow_writes {
            return Err(self.options.refuse_write("this session may not write"));
        }
        self.recording.recorder().close_graphs();
        self.catch_up(self.options.actor_between_calls(), false).await?;
        let mut destination = Destination::find(&self.home, self.tabs.current(), goto)?;
        if destination.needs_walk(self.tabs.current())? {
            self.begin_walk(&destination.start_url()?).await?;
            let store = (!self.options.forgetful).then_some(&self.home);
            destination.walk(self.tabs.current_mut(), &self.secrets.redactor, store).await?;
            self.recording.recorder().close_graphs();
            Recording::restart(self.tabs.current_mut(), &mut self.secrets);
            self.catch_up(Provenance::Agent, true).await?;
            self.record_walk();
            destination.note_arrival(self.tabs.current_mut())?;
        }
        Ok(destination.report(self.viewer()))
    }

    /// Readies the current tab for the route walker, on the site that has this start page.
    async fn begin_walk(&mut self, start: &Url) -> Result<(), LiveError> {
        self.record_late_writes();
        self.timeline.is_displaced = true;
        self.tabs.take_control(&Phase::Walking).await?;
        if let Some(login) = self.enter(start).await? {
            self.tabs.current_mut().go(start.as_str(), Phase::Walking, Some(&login)).await?;
        }
        self.catch_up(Provenance::Agent, false).await?;
        // The walker stays in one tab, and loads a popup's page there.
        self.tabs.browser().hold_popups(true);
        Ok(())
    }

    async fn perform_goal(&mut self, perform: &Perform) -> Result<Performed, LiveError> {
        if perform.writes() && !self.options.allow_writes {
            return Err(self.options.refuse_write("this session may not write"));
        }
        self.catch_up(self.options.actor_between_calls(), false).await?;
        let (graph, plan) = perform.resolve(&self.home)?;
        self.begin_walk(&start_url(&graph).map_err(|error| Fault::Unreachable.of(&error))?).await?;
        self.timeline.push_gap("a goal that perform did");
        let (page, learns) = (self.tabs.current_mut(), !self.options.forgetful);
        let done =
            perform.run(&self.home, (&graph, &plan), page, &self.secrets.redactor, learns).await;
        page.tab.activity().begin(Phase::Walking);
        self.secrets.learn_passwords(&page.tab.redactor.credentials());
        Recording::restart(page, &mut self.secrets);
        self.recording.recorder().close_graphs();
        let mut done = done?;
        done.warnings.extend(self.notes.take());
        done.warnings.extend(self.tabs.lacks_devtools().then(|| SYNTHETIC_INPUT.to_owned()));
        Ok(done)
    }

    /// Reads every tab that answers, so that their titles and passwords are known.
    async fn read_all_tabs(&mut self) {
        let by = self.options.actor_between_calls();
        for page in self.tabs.all_mut() {
            let read = self.recording.catch_up(page, &mut self.secrets, by, false);
            if !matches!(timeout(BRIEFLY, read).await, Ok(Ok(()))) {
                self.notes.push(format!("Tab {} could not be read.", page.number));
            }
        }
    }

    /// Signs in on the first visit to a site. Returns a login whose web storage the next page needs.
    async fn enter(&mut self, url: &Url) -> Result<Option<page::Session>, LiveError> {
        let site = SiteKey::of(url);
        self.recording.recorder().admit(&site);
        if self.entered.contains(&site) || self.options.is_attached() {
            return Ok(None);
        }
        self.tabs.drop_changed_logins();
        let page = self.tabs.current_mut();
        let before = page.tab.cookies().await?;
        let login = open::sign_in(page, &self.home, &self.options, url, &self.notes).await;
        // The saved sessions so far are for other sites, whose users have not changed.
        page.tab.activity().refreshes(|it| it.login_changed = false);
        self.secrets.learn_passwords(&page.tab.redactor.credentials());
        Recording::restart(page, &mut self.secrets);
        let login = login?;
        let mut set = page.tab.cookies().await?;
        set.retain(|cookie| !before.contains(cookie));
        self.entered.insert(site);
        let saved = &mut self.tabs.saved_sessions;
        saved.iter_mut().for_each(|earlier| earlier.foreign.extend(set.iter().cloned()));
        if let Some(shared) = login.clone() {
            let (own, mut foreign) = (shared.current(), before);
            foreign.retain(|cookie| !own.cookies.iter().any(|it| it.is_same(cookie)));
            saved.push(SavedSession { shared, foreign });
        }
        Ok(login.map(|saved| page::Session::clone(&saved.current())))
    }

    async fn catch_up(&mut self, by: Provenance, fresh: bool) -> Result<(), LiveError> {
        self.tabs.drain_journals();
        if by == Provenance::Person && !self.tabs.current().journal.presses.is_empty() {
            self.timeline.push_gap("what a person did");
        }
        self.recording.catch_up(self.tabs.current_mut(), &mut self.secrets, by, fresh).await
    }

    /// Records what a person has done. This fails while they are between two pages, and the next
    /// tick tries again.
    async fn follow_person(&mut self) {
        if let Ok(Err(error)) = timeout(BRIEFLY, self.catch_up(Provenance::Person, false)).await {
            tracing::debug!(fault = ?error.fault, "the page that a person is on could not be read");
        }
    }

    fn adopt_new_tabs(&mut self) {
        let by = self.options.actor_between_calls();
        self.tabs.adopt_new(|opener| self.recording.take_presses(opener, &mut self.secrets, by));
    }

    async fn recover(&mut self) -> Result<(), LiveError> {
        self.adopt_new_tabs();
        self.tabs.recover().await
    }

    fn viewer(&self) -> Viewer<'_> {
        Viewer { page: self.tabs.current(), secrets: &self.secrets, notes: &self.notes }
    }

    fn actor(&mut self, phase: Phase) -> Actor<'_> {
        let (page, password) = (self.tabs.current_mut(), &mut self.typed_password);
        Actor::new(
            page,
            &mut self.secrets,
            &self.notes,
            &self.options,
            password,
            &mut self.trace,
            phase,
        )
    }
}
