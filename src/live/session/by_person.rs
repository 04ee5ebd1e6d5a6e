//! Giving a person's input to the current tab, behind the guard, and following what it does.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::time::timeout;

use super::Session;
use crate::browser::{Blocked, Events, Key, Phase, Pointer, PointerChange};
use crate::live::person::{Person, PersonEvent, PersonInput};
use crate::live::tabs::BRIEFLY;
use crate::live::{Action, Fault, LiveError, open};
use crate::model::{Provenance, cut_to};

/// How long after a person's input the page is watched for its effects.
const FOLLOWED: Duration = Duration::from_secs(10);

/// How long a page is given to answer a press with a socket message.
const SOCKET_TIME: Duration = Duration::from_millis(300);

/// How many blocked requests, and how many remarks, the screen lists.
const MOST_LISTED: usize = 5;

impl Session {
    pub(super) async fn take_input(&mut self, input: PersonInput) -> Result<(), LiveError> {
        if self.options.is_shared() {
            return Err(Fault::Forbidden
                .because("this session has a window of its own")
                .hint("Click and type there."));
        }
        let may_write = input.may_write && self.options.allow_writes;
        for event in &input.events {
            self.adopt_new_tabs();
            self.tabs.drop_closed();
            if self.tabs.current().number == input.tab {
                self.take_event(event, may_write).await?;
            } else if event.is_deliberate() {
                return Err(Fault::Unusable
                    .because("another tab has come to the front")
                    .hint("Your input was not sent to it."));
            }
        }
        self.report_effects(false).await;
        Ok(())
    }

    async fn take_event(&mut self, event: &PersonEvent, may_write: bool) -> Result<(), LiveError> {
        let keys = event.keys()?;
        if self.open_dialog().is_some() {
            let PersonEvent::Answer { accept, text } = event else { return Ok(()) };
            // A dialog that a person with permission has opened is not for one without.
            let accept = *accept && self.person.as_ref().is_none_or(|it| it.may_write == may_write);
            self.note_typed(text.as_deref().unwrap_or_default());
            return self.answer_dialog(accept, text.as_deref()).await;
        }
        let is_new = self.person.as_ref().is_none_or(|person| person.may_write != may_write);
        if is_new {
            self.record_late_writes();
            self.timeline.push_gap("what a person did");
            self.tabs.all().for_each(|page| drop(page.tab.activity().take_effects()));
        }
        let mut unreported_press = self.person.take().and_then(|person| person.unreported_press);
        if event.is_deliberate() {
            unreported_press = Some(self.tabs.current().tab.activity().documents());
            self.screen.set(|state| &mut state.blocked, Vec::new());
            self.screen.set(|state| &mut state.remarks, Vec::new());
        }
        self.person = Some(Person { may_write, active: Instant::now(), unreported_press });

        let pressed_at = match event {
            PersonEvent::Pointer(Pointer { change: PointerChange::Press, at, .. }) => Some(*at),
            _ => None,
        };
        let may_follow_link = pressed_at.is_some() || keys.last() == Some(&Key::Enter);
        if may_follow_link {
            self.catch_up(Provenance::Person, false).await?;
        } else if matches!(event, PersonEvent::Open { .. }) {
            self.follow_person().await; // A path is on the present page's site, which may be new.
        }
        if is_new || event.is_deliberate() {
            self.tabs.hand_over(self.phase_for_person(may_write)).await;
        }
        let phase = self.tabs.current().tab.activity().phase();
        if may_follow_link
            && !matches!(phase, Phase::ByHand)
            && let Some(link) = self.actor(phase.clone()).risky_link_at(pressed_at).await?
        {
            self.list_effects(vec![format!("GET {link}")], Vec::new());
            return Ok(());
        }
        if let Some(at) = pressed_at {
            // A page without pwg's scripts has no list to draw.
            let _ = self.tabs.current().tab.call::<()>("drawOptionsInPage", &at).await;
        }
        self.note_keys(event, &keys);
        self.send_event(event, &keys, phase).await
    }

    /// A person may write if both their server and the session allow it, or in order to sign in.
    fn phase_for_person(&self, may_write: bool) -> Phase {
        let page = self.tabs.current().position.page();
        let is_signing_in = self.hand_login.as_ref().is_some_and(|login| !login.is_over(page));
        if may_write || is_signing_in { Phase::ByHand } else { Phase::Walking }
    }

    async fn send_event(
        &mut self,
        event: &PersonEvent,
        keys: &[Key],
        phase: Phase,
    ) -> Result<(), LiveError> {
        let mut destination = None;
        if let PersonEvent::Open { url } = event {
            let url = open::parse_url(self.tabs.current(), url)?;
            let login = self.enter(&url).await?;
            destination = Some((url, login));
        }
        let dialogs = matches!(phase, Phase::ByHand).then(|| self.tabs.current().cdp.events());
        let send = async {
            match (event, event.as_input(keys), destination) {
                (_, Some(input), _) => Ok(self.tabs.current().tab.input(input).await?),
                (_, _, Some((url, login))) => {
                    let page = self.tabs.current_mut();
                    open::load(page, &self.options, &url, phase, login.as_ref()).await
                }
                (PersonEvent::Back, ..) => self.actor(phase).perform(Action::Back).await,
                (PersonEvent::Reload, ..) if self.tabs.current().journal.came_by_write() => {
                    Err(Fault::Unusable
                        .because("this page came from a form, which a reload would send again")
                        .hint("Press Enter in the address line to load it without that."))
                }
                (PersonEvent::Reload, ..) => self.actor(phase).perform(Action::Reload).await,
                (PersonEvent::CloseTab, ..) => self.tabs.switch_or_close(None, true).await,
                _ => Ok(()),
            }
        };
        // The browser does not confirm input until the dialog that it opened has been answered.
        let sent = tokio::select! {
            sent = send => sent,
            () = until_dialog(dialogs) => Ok(()),
        };
        self.tabs.drain_journals();
        // A button may close its own tab, which is not a failure.
        if self.tabs.current().journal.is_closed { Ok(()) } else { sent }
    }

    fn note_keys(&mut self, event: &PersonEvent, keys: &[Key]) {
        match (event, keys) {
            (PersonEvent::Text { text }, _) => self.note_typed(text),
            (_, [Key::Char(c)] | [Key::Shift, Key::Char(c)]) => self.note_typed(&c.to_string()),
            (_, [Key::Backspace]) => self.secrets.typed.backspace(),
            _ if event.is_deliberate() => self.secrets.typed.end_text(),
            _ => {}
        }
    }

    /// Any later page or request may repeat what a person has typed, so none is kept whole.
    fn note_typed(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        if !self.secrets.typed.has_any() {
            self.options.forgetful = true;
            self.recording.recorder().stop_storing();
            self.tabs.hide_request_values();
            self.notes.push(
                "A person has typed in this session, so it no longer adds to the graph, or keeps the values in requests.",
            );
        }
        self.secrets.typed.push(text);
    }

    async fn answer_dialog(&mut self, accept: bool, text: Option<&str>) -> Result<(), LiveError> {
        let page = self.tabs.current_mut();
        page.journal.dialog = None;
        let answer = json!({ "accept": accept, "promptText": text.unwrap_or_default() });
        Ok(page.send("Page.handleJavaScriptDialog", answer).await.map(drop)?)
    }

    /// Declines the dialogs that a person has left open, as their pages answer no call meanwhile.
    pub(super) async fn decline_dialogs(&mut self) {
        if self.options.is_shared() {
            return;
        }
        self.tabs.drain_journals();
        for page in self.tabs.all_mut() {
            if page.journal.dialog.take().is_some() {
                // It may have closed meanwhile.
                let _ = page.send("Page.handleJavaScriptDialog", json!({ "accept": false })).await;
            }
        }
    }

    /// Ends a person's turn, and any permission that they had, before a call acts.
    pub(super) async fn take_back(&mut self) {
        if self.person.is_some() {
            self.follow_person().await;
            self.person = None;
            self.timeline.push_gap("what a person did");
            self.tabs.all().for_each(|page| page.tab.activity().begin(Phase::Walking));
        }
    }

    /// Between calls: records where a person's input has led, and tells them what was blocked.
    pub(super) async fn follow_input(&mut self) {
        let Some(idle) = self.person.as_ref().map(|person| person.active.elapsed()) else { return };
        if !self.tabs.drop_closed() || self.open_dialog().is_some() {
            return;
        }
        self.report_effects(idle > SOCKET_TIME).await;
        if idle < FOLLOWED
            && timeout(BRIEFLY, self.tabs.current_mut().has_change_ended()).await == Ok(true)
        {
            self.follow_person().await;
            self.tabs.save_login().await;
        }
    }

    async fn report_effects(&mut self, with_sockets: bool) {
        let tab = &self.tabs.current().tab;
        let is_guarded = !matches!(tab.activity().phase(), Phase::ByHand);
        let pressed =
            self.person.as_mut().and_then(|it| it.unreported_press.take_if(|_| with_sockets));
        // Asking for socket messages holds the sockets, which a page that has just come may need.
        let effects = if is_guarded && pressed == Some(tab.activity().documents()) {
            tab.effects().await
        } else {
            tab.activity().take_effects()
        };
        let declined = |said: &String| {
            format!("The page said “{}”, and pwg declined for you.", cut_to(said, 300))
        };
        let mut remarks: Vec<_> = effects.dialogs.iter().map(declined).collect();
        if effects.file_chooser || !effects.downloads.is_empty() {
            remarks.push("Files cannot be chosen or fetched through this picture.".to_owned());
        }
        self.list_effects(Blocked::names(&effects.blocked), remarks);
        // The recorder marks the control that sent these.
        self.tabs.current_mut().journal.note_writes(effects.sent);
    }

    fn list_effects(&self, blocked: Vec<String>, remarks: Vec<String>) {
        if blocked.is_empty() && remarks.is_empty() {
            return;
        }
        self.screen.update(|state| {
            for (listed, new) in [(&mut state.blocked, blocked), (&mut state.remarks, remarks)] {
                for line in new.iter().map(|line| self.secrets.redactor.url(line)) {
                    if listed.len() < MOST_LISTED && !listed.contains(&line) {
                        listed.push(line);
                    }
                }
            }
        });
    }

    /// The current tab's requests and console messages. Unlike a view, this leaves the page, the
    /// graph and the notes for the next caller alone.
    pub(super) async fn logs(&mut self) -> Value {
        self.tabs.drain_journals();
        let page = self.tabs.current();
        let cookies = timeout(BRIEFLY, page.cookies()).await.ok().and_then(Result::ok);
        let mut logs =
            json!({ "network": page.journal.requests, "console": page.journal.messages });
        self.secrets.redactor_with(&cookies.unwrap_or_default()).hidden_data(&mut logs);
        logs
    }
}

/// Resolves when a dialog opens among these events. Without any, it never does.
async fn until_dialog(events: Option<Events>) {
    if let Some(mut events) = events {
        while let Some(event) = events.next().await {
            if event.cdp("Page.javascriptDialogOpening").is_some() {
                return;
            }
        }
    }
    std::future::pending().await
}
