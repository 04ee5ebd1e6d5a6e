//! Using the page for a caller: one action, then the wait, then what changed.

mod action;
mod eval;
mod fields;
mod gestures;
mod report;
mod target;
mod wait;

use serde_json::{Value, json};

pub use self::action::Action;
use self::fields::Typing;
use self::report::Before;
pub use self::report::Changed;
use self::target::Element;
use super::memory::judge;
use super::session::Session;
use super::{Fault, LiveError};
use crate::auth::is_login_page;
use crate::browser::{Button, Input, Key, Phase, text};
use crate::model::{Provenance, Skip, cut_to};

/// The most of a script's result that is given, in characters.
const LONGEST_VALUE: usize = 16_000;

impl Session {
    pub(super) async fn act(
        &mut self,
        action: Action,
        may_write: bool,
    ) -> Result<Changed, LiveError> {
        let writes = may_write && self.options.allow_writes;
        self.catch_up(self.bystander()).await?;
        self.page.trail.begin();
        if !matches!(action, Action::Wait { .. }) {
            self.page.trail.used = None;
        }
        let sends = matches!(action, Action::Click { .. } | Action::Press { .. });
        let phase = match sends.then(|| self.sign_in_phase()).flatten() {
            _ if writes => Phase::Writing,
            Some(signing_in) => signing_in,
            None => Phase::Walking,
        };
        let before = Before {
            page: self.page.now.clone(),
            tab: self.page.number,
            count: self.page.journal.count,
        };
        self.page.tab.activity().take_effects();
        self.drive(&phase).await?;
        self.page.tab.begin_input(&phase).await;

        let (lists_tabs, settles) = (
            matches!(action, Action::Tabs { .. }),
            !matches!(action, Action::Open { .. } | Action::Tabs { .. }),
        );
        let mut done = self.perform(action, phase.clone()).await;
        if settles && done.is_ok() {
            done = self.page.settle().await.map_err(LiveError::from).and(done);
        }
        // Closing its own tab is a fair thing for a button to do.
        self.page.journal.drain();
        if done.is_err() && !writes {
            self.page.tab.activity().begin(Phase::Walking);
        }
        let mut value =
            done.or_else(|error| if self.page.journal.is_closed { Ok(None) } else { Err(error) })?;
        self.revive().await?;
        if self.page.number != before.tab && settles {
            self.drive(&phase).await?;
            self.page.settle().await?;
        }
        if !writes {
            // A login has had its one write.
            self.page.tab.activity().begin(Phase::Walking);
        }
        // A menu that CSS opens or closes changes nothing in the DOM.
        self.page.now.stamp.clear();
        self.catch_up(Provenance::Agent).await?;

        if let Some(value) = &mut value {
            self.mask_data(value).await?;
            let written = value.to_string();
            if written.len() > LONGEST_VALUE {
                *value = cut_to(&written, LONGEST_VALUE).into();
            }
        }
        let tabs = if lists_tabs { self.list_tabs() } else { Vec::new() };
        Ok(Changed { tabs, value, ..self.report(&before, writes).await? })
    }

    /// The phase in which the guard lets a login through, while its form is shown with a registered
    /// password typed in.
    fn sign_in_phase(&self) -> Option<Phase> {
        let (document, secret) = self.signing_in.clone()?;
        (document == self.page.now.document && is_login_page(&self.page.trail.seen))
            .then_some(Phase::SigningIn { secret })
    }

    /// Some apps write on a plain GET, which the guard cannot tell from a read.
    fn refuse_risky_link(&self, element: &Element) -> Result<(), LiveError> {
        let link = element.path.iter().find_map(|element| judge(&self.page.trail.seen, *element));
        match link.map(|link| (link.href, link.outcome.skipped)) {
            Some((Some(href), Some(Skip::SignOut | Skip::Destructive | Skip::Write))) => {
                let hint = format!("If it only shows a page, open {href}. {}", self.write_advice());
                Err(self.guarded("the link says that it changes something or signs out").hint(hint))
            }
            _ => Ok(()),
        }
    }

    /// Gives the input. Only a script has a result.
    async fn perform(&mut self, action: Action, phase: Phase) -> Result<Option<Value>, LiveError> {
        match action {
            Action::Open { url, new_tab } => self.open(&url, new_tab, phase).await?,
            Action::Click { target, right, double } => {
                let element = self.locate(&target).await?;
                if !right && !matches!(phase, Phase::Writing) {
                    self.refuse_risky_link(&element)?;
                }
                if element.disabled {
                    return Err(Fault::Unusable
                        .because("that control is disabled")
                        .hint("See what it depends on with find."));
                }
                let at = self.aim(&target, &element, false).await?;
                let button = if right { Button::Right } else { Button::Left };
                self.page
                    .tab
                    .input(Input::ClickWith { at, button, times: 1 + u8::from(double) })
                    .await?;
            }
            Action::Type { target, value, secret, append, submit } => {
                self.type_into(&target, Typing { value, secret, append, submit }, phase).await?;
            }
            Action::Press { key } => {
                let keys = Key::parse_chord(&key).ok_or_else(|| {
                    Fault::Usage
                        .because(format!("\"{key}\" is not a key"))
                        .hint("Give a character or a name such as Enter, Escape, Tab, ArrowDown or F2, and join held keys as in Control+a.")
                })?;
                if keys.last() == Some(&Key::Enter) && !matches!(phase, Phase::Writing) {
                    let focused: Option<Element> =
                        self.page.tab.call("describeFocused", &()).await?;
                    focused.iter().try_for_each(|element| self.refuse_risky_link(element))?;
                }
                self.page.tab.call::<()>("beginAction", &()).await?;
                self.page.tab.input(Input::Chord(&keys)).await?;
            }
            Action::Hover { target } => {
                let element = self.locate(&target).await?;
                self.page.tab.input(Input::Move(self.aim(&target, &element, true).await?)).await?;
                self.page.trail.note_use(&element.path, true, self.page.journal.count);
            }
            Action::Scroll { target, down, across } => self.scroll(&target, down, across).await?,
            Action::Drag { target, to } => self.drag(&target, to, &phase).await?,
            Action::Select { target, value } => {
                let value = value.ok_or_else(|| Fault::Usage.because("no option was given"))?;
                let element = self.locate_among(&target, true).await?;
                self.set(&element, &value, phase).await?;
            }
            Action::Check { target, off } => self.check(&target, !off).await?,
            Action::Upload { target, files } => self.upload(&target, &files, phase).await?,
            Action::Wait { text, selector, url, gone, seconds } => {
                let sign = [&text, &selector, &url].into_iter().any(Option::is_some);
                let sign = sign.then(|| json!({ "text": text, "selector": selector, "url": url }));
                self.wait(sign, gone, seconds).await?;
            }
            Action::Back => self.travel(-1).await?,
            Action::Forward => self.travel(1).await?,
            Action::Reload => {
                self.page.tab.activity().announce_navigation(true);
                self.page.send("Page.reload", json!({})).await?;
            }
            Action::Tabs { tab, close } => self.use_tab(tab, close).await?,
            Action::Eval { script } => return self.eval(&script).await.map(Some),
        }
        Ok(None)
    }

    async fn travel(&mut self, step: i64) -> Result<(), LiveError> {
        let history = self.page.send("Page.getNavigationHistory", json!({})).await?;
        let at = usize::try_from(history["currentIndex"].as_i64().unwrap_or_default() + step);
        let entry = at
            .ok()
            .and_then(|at| history["entries"].get(at))
            .filter(|entry| text(&entry["url"]).starts_with("http"));
        let entry =
            entry.ok_or_else(|| Fault::NotFound.because("the tab's history has no page there"))?;
        self.page.tab.activity().announce_navigation(true);
        self.page.send("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] })).await?;
        Ok(())
    }
}
