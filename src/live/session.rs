//! A running session: its browser, its tabs, and the one way by which replies leave it.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::time::timeout;

use super::masks::Masks;
use super::memory::Memory;
use super::page::Page;
use super::{Action, LiveError, Options, Request, Running};
use crate::browser::{Phase, Tabs};
use crate::model::{Provenance, SiteKey};
use crate::page::{self, live_script};
use crate::store::Home;

/// How long the browser may take over what is done between calls. A page whose dialog waits for a
/// person answers nothing.
const BRIEFLY: Duration = Duration::from_secs(2);

pub struct Session {
    pub options: Options,
    pub home: Home,
    pub browser: Tabs,
    /// The current tab.
    pub page: Page,
    pub others: Vec<Page>,
    pub masks: Masks,
    pub memory: Memory,
    /// The sites that it has been told to open.
    pub entered: HashSet<SiteKey>,
    /// The cookies and storage to put back after a crash.
    pub keepsake: Option<page::Session>,
    /// A registered password that has been typed, after the document that it was typed in.
    pub signing_in: Option<(String, String)>,
    /// What the next reply should mention.
    pub notes: Vec<String>,
    /// When a caller or a person last used it.
    pub used: Instant,
    /// The number of the newest tab. None is used twice, as refs are numbered by it.
    pub last_tab: usize,
    /// Whether a call has driven the browser since it last rested.
    driven: bool,
}

impl Session {
    pub async fn start(home: &Home, options: Options) -> Result<Self, LiveError> {
        let masks = Masks::new(home)?;
        let mut browser = Self::launch(&options).await?;
        let page = Page::new(browser.open().await?, 1, 1);
        let mut session = Self {
            memory: Memory::new(home, !options.forgetful),
            home: home.clone(),
            browser,
            page,
            others: Vec::new(),
            masks,
            entered: HashSet::new(),
            keepsake: None,
            signing_in: None,
            notes: Vec::new(),
            used: Instant::now(),
            last_tab: 1,
            driven: true,
            options,
        };
        if let Some(url) = session.options.url.clone() {
            let action = Action::Open { url, new_tab: false };
            let opened = session.answer(Request::Act { action, may_write: true }).await?;
            session.notes = serde_json::from_value(opened["notes"].clone()).unwrap_or_default();
        }
        session.rest().await;
        Ok(session)
    }

    pub async fn launch(options: &Options) -> Result<Tabs, LiveError> {
        Ok(Tabs::start(&options.launch(), options.attach.as_deref(), live_script()).await?)
    }

    pub fn status(&self) -> Running {
        let Options { name, allow_writes, allow_eval, idle, .. } = self.options.clone();
        let mode = match (&self.options.attach, self.options.headed) {
            (Some(_), _) => "attached",
            (None, true) => "headed",
            (None, false) => "headless",
        };
        Running {
            name,
            process: std::process::id(),
            browser: self.browser.version().to_owned(),
            mode: mode.to_owned(),
            allow_writes,
            allow_eval,
            idle_seconds: idle,
            url: self.shown_url(),
            tabs: self.others.len() + 1,
            new_states: self.memory.new_states,
        }
    }

    /// The current tab's URL, as a reply may give it.
    pub fn shown_url(&self) -> String {
        self.masks.url(&self.page.now.url)
    }

    /// Does what a caller asks. Whatever it returns has had its secrets replaced.
    pub async fn answer(&mut self, request: Request) -> Result<Value, LiveError> {
        let only_looks =
            matches!(request, Request::Look(_) | Request::Inspect(_) | Request::Screenshot(_));
        let again = only_looks.then(|| request.clone());
        let mut reply = self.dispatch(request).await;
        // The news of a crash can come after the call has begun. Looking twice does no harm.
        let is_lost = self.page.tab.activity().has_crashed() || !self.browser.is_alive();
        if let Some(request) = again.filter(|_| reply.is_err() && is_lost) {
            reply = self.dispatch(request).await;
        }
        self.masks.reply(reply)
    }

    async fn dispatch(&mut self, request: Request) -> Result<Value, LiveError> {
        self.masks.refresh()?;
        self.revive().await?;
        Ok(match request {
            Request::Status | Request::Stop => json!(self.status()),
            Request::Look(look) => json!(self.look(look).await?),
            Request::Inspect(view) => json!(self.inspect(view).await?),
            Request::Screenshot(shot) => json!(self.screenshot(shot).await?),
            Request::Act { action, may_write } => json!(self.act(action, may_write).await?),
            Request::Goto(goto) => json!(self.goto(goto).await?),
        })
    }

    /// Who has been using the browser, if it was not a call that is still running.
    pub fn bystander(&self) -> Provenance {
        if self.options.is_shared() { Provenance::Person } else { Provenance::Agent }
    }

    /// Puts the current tab behind the guard, or lets it write, until the session rests again.
    pub async fn drive(&mut self, phase: &Phase) -> Result<(), LiveError> {
        self.driven = true;
        self.page.tab.activity().begin(phase.clone());
        if self.options.is_shared() {
            self.page.seize(true, !matches!(phase, Phase::Writing)).await?;
        } else {
            // Leave to write is for the tab that a call uses.
            self.others.iter().for_each(|page| page.tab.activity().begin(Phase::Walking));
        }
        Ok(())
    }

    /// After a call: hands the tabs back to the person, if there is one, and keeps the login.
    pub async fn rest(&mut self) {
        if !std::mem::take(&mut self.driven) {
            return;
        }
        self.browser.hold_popups(false);
        if self.options.is_shared() {
            for page in std::iter::once(&self.page).chain(&self.others) {
                page.tab.activity().begin(Phase::ByHand);
                let _ = timeout(BRIEFLY, page.seize(false, false)).await; // It may have been closed.
            }
        }
        self.keep_login().await;
    }

    async fn keep_login(&mut self) {
        if self.options.attach.is_none()
            && let Ok(Ok(kept)) = timeout(BRIEFLY, self.page.tab.session()).await
        {
            self.keepsake = Some(kept);
        }
    }

    /// Between calls: takes in what the browser has reported, and follows what a person does. It
    /// says whether there is still a session to speak of.
    pub async fn watch(&mut self) -> bool {
        self.memory.tidy();
        self.take_new_tabs();
        self.others.iter_mut().chain([&mut self.page]).for_each(|page| page.journal.drain());
        if !self.options.is_shared() {
            return true;
        }
        if self.browser.is_alive() && !self.drop_closed_tabs() {
            return false;
        }
        if !self.browser.is_alive() || self.masks.refresh().is_err() {
            return self.options.attach.is_none() && !self.page.journal.is_closed;
        }
        if let Some(at) = self.others.iter().position(|page| !page.journal.presses.is_empty()) {
            let _ = timeout(BRIEFLY, self.catch_up(Provenance::Person)).await; // As below.
            std::mem::swap(&mut self.page, &mut self.others[at]);
        }
        if !self.page.journal.presses.is_empty() {
            self.used = Instant::now();
        }
        if timeout(BRIEFLY, self.page.has_come_to_rest()).await == Ok(true) {
            // The person may be between two pages. The next tick looks again.
            let _ = timeout(BRIEFLY, self.catch_up(Provenance::Person)).await;
            let _ = timeout(BRIEFLY, self.page.cdp.release_sockets()).await;
            self.keep_login().await;
        }
        true
    }

    /// Notes the last thing that a person did, and ends a browser that pwg started.
    pub async fn end(&mut self) {
        if self.options.is_shared() && self.browser.is_alive() && !self.page.journal.is_closed {
            let _ = timeout(BRIEFLY, self.catch_up(Provenance::Person)).await; // It ends either way.
        }
        self.browser.close().await;
    }
}
