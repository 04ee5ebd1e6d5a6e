//! A running session. It puts the steps of each call in order, and masks every reply.

mod acting;
mod by_person;
mod replaying;
mod signing_in;
mod steps;
mod touring;
mod walking;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::time::timeout;

use super::act::{Trace, TypedPassword};
use super::downloads::Downloads;
use super::journal::Dialog;
use super::notes::Notes;
use super::person::Person;
use super::recording::Recording;
use super::screen::Screen;
use super::secrets::SessionSecrets;
use super::see::Viewer;
use super::tabs::{BRIEFLY, TabSet};
use super::timeline::TimelineRecorder;
use super::{Action, Changed, Fault, LiveError, Options, Request, Running, View};
use crate::auth::HandLogin;
use crate::browser::Phase;
use crate::model::{Provenance, SiteKey};
use crate::record::StateRef;
use crate::replay::SteppedWalk;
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
    screen: Screen,
    /// Set while it is the turn of a person in the web app.
    person: Option<Person>,
    /// Set in a session that is for signing in.
    hand_login: Option<HandLogin>,
    /// The site and the walk of "Show me".
    tour: Option<(String, SteppedWalk)>,
}

impl Session {
    pub async fn start(home: &Home, options: Options, screen: Screen) -> Result<Self, LiveError> {
        let notes = Notes::default();
        let mut session = Self {
            secrets: SessionSecrets::new(home)?,
            tabs: TabSet::start(home, &options, notes.clone(), screen.clone()).await?,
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
            screen,
            person: None,
            hand_login: None,
            tour: None,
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
        if let Some(start) = session.options.sign_in_at.clone() {
            session.begin_hand_login(start).await?;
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

    /// Brings the screen up to date with the current tab.
    pub fn update_screen(&self) {
        let (page, redactor) = (self.tabs.current(), &self.secrets.redactor);
        self.screen.mask_with(redactor);
        self.screen.follow(page.number, &page.cdp);
        self.screen.set(|state| &mut state.tabs, self.tabs.all().count());
        let masked = |it: &Dialog| Dialog { message: redactor.text(&it.message), ..it.clone() };
        self.screen.set(|state| &mut state.dialog, self.open_dialog().map(masked));
    }

    /// The dialog that waits for a person in the web app. In other phases pwg answers it.
    fn open_dialog(&self) -> Option<&Dialog> {
        let page = self.tabs.current();
        let waits =
            !self.options.is_shared() && matches!(page.tab.activity().phase(), Phase::ByHand);
        page.journal.dialog.as_ref().filter(|_| waits)
    }

    /// Who is credited with what has happened in the browser since the last call.
    fn actor_between_calls(&self) -> Provenance {
        if self.person.is_some() { Provenance::Person } else { self.options.actor_between_calls() }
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
            self.follow_input().await;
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
        if matches!(request, Request::Logs) {
            return Ok(self.logs().await);
        }
        let is_input = matches!(request, Request::Input(_));
        if self.hand_login.is_some() && !is_input && !matches!(request, Request::SaveLogin) {
            return Err(Fault::Forbidden
                .because("a person is signing in in this session")
                .hint("Use another session."));
        }
        if !is_input {
            self.decline_dialogs().await;
        }
        self.recover().await?;
        if request.acts() {
            self.take_back().await;
        }
        let by = self.actor_between_calls();
        Ok(match request {
            // These have been answered by now.
            Request::Status
            | Request::Stop
            | Request::About
            | Request::Screen { .. }
            | Request::Logs => json!(self.status()),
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
                let timeline = self.timeline.timeline(&self.secrets.redactor_for_records());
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
            Request::Input(input) => self.take_input(input).await.map(|()| json!({}))?,
            Request::Tour(call) => json!(self.step_tour(call).await?),
            Request::SaveLogin => json!(self.save_hand_login().await?),
        })
    }

    /// Reads every tab that answers, so that their titles and passwords are known.
    async fn read_all_tabs(&mut self) {
        let by = self.actor_between_calls();
        for page in self.tabs.all_mut() {
            let read = self.recording.catch_up(page, &mut self.secrets, by, false);
            if !matches!(timeout(BRIEFLY, read).await, Ok(Ok(()))) {
                self.notes.push(format!("Tab {} could not be read.", page.number));
            }
        }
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
        let by = self.actor_between_calls();
        self.tabs.adopt_new(|opener| self.recording.take_presses(opener, &mut self.secrets, by));
    }

    async fn recover(&mut self) -> Result<(), LiveError> {
        self.adopt_new_tabs();
        self.tabs.recover().await
    }

    fn viewer(&self) -> Viewer<'_> {
        Viewer { page: self.tabs.current(), secrets: &self.secrets, notes: &self.notes }
    }
}
