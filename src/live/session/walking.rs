//! Entering a site, and walking its graph for `goto` and `perform`.

use url::Url;

use super::{SYNTHETIC_INPUT, Session};
use crate::browser::Phase;
use crate::live::goto::{Arrived, Destination, Goto};
use crate::live::recording::Recording;
use crate::live::tabs::SavedSession;
use crate::live::{Fault, LiveError, Perform, open};
use crate::model::{Provenance, SiteKey};
use crate::page;
use crate::replay::{Performed, start_url};

impl Session {
    pub(super) async fn goto(&mut self, goto: Goto) -> Result<Arrived, LiveError> {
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
    pub(super) async fn begin_walk(&mut self, start: &Url) -> Result<(), LiveError> {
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

    pub(super) async fn perform_goal(&mut self, perform: &Perform) -> Result<Performed, LiveError> {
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

    /// Signs in on the first visit to a site. Returns a login whose web storage the next page needs.
    pub(super) async fn enter(&mut self, url: &Url) -> Result<Option<page::Session>, LiveError> {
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
}
