//! Performing one action: its phase of the guard, the wait for what follows, and its report.

use serde_json::Value;

use super::{SYNTHETIC_INPUT, Session};
use crate::browser::Phase;
use crate::live::act::{Actor, Before, report};
use crate::live::see::Viewer;
use crate::live::{Action, Changed, Fault, LiveError, open};
use crate::model::Provenance;

impl Session {
    /// Performs an action, waits for what follows, and reports what changed.
    pub(super) async fn act(&mut self, action: Action, writes: bool) -> Result<Changed, LiveError> {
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

    pub(super) fn actor(&mut self, phase: Phase) -> Actor<'_> {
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
