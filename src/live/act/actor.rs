//! Performing an action on one tab.

use std::time::Duration;

use serde_json::{Value, json};

use super::fields::Typing;
use super::{Action, Trace};
use crate::auth::is_login_page;
use crate::browser::{Button, Input, Key, Phase, Point, text};
use crate::interact::Condition;
use crate::live::error::gone;
use crate::live::notes::Notes;
use crate::live::page::Page;
use crate::live::secrets::SessionSecrets;
use crate::live::see::{Element, Viewer, Viewport};
use crate::live::target::parse_point;
use crate::live::timeline::Found;
use crate::live::{Fault, LiveError, Options, Target};
use crate::model::{Skip, cut_to};
use crate::page::{ActFailure, Gesture, Observation, Ref};
use crate::record::classify_control;

/// How long `wait` waits for a condition unless told otherwise, and at most, in seconds.
const USUAL_WAIT: f64 = 10.0;
const LONGEST_WAIT: f64 = 90.0;

/// The document id and the registered password that was last typed into that document.
#[derive(Default)]
pub struct TypedPassword(pub(super) Option<(String, String)>);

impl TypedPassword {
    /// The phase in which the guard lets a login through, if a tab still shows that login form.
    pub fn sign_in_phase(&self, page: &Page) -> Option<Phase> {
        let (document, secret) = self.0.clone()?;
        (document == page.now.document && is_login_page(page.position.page()))
            .then_some(Phase::SigningIn { secret })
    }
}

/// Gives one action's input to a tab, in one phase.
pub struct Actor<'a> {
    pub(super) page: &'a mut Page,
    pub(super) secrets: &'a mut SessionSecrets,
    pub(super) typed_password: &'a mut TypedPassword,
    pub(super) phase: Phase,
    pub(super) notes: &'a Notes,
    pub(super) trace: &'a mut Trace,
    options: &'a Options,
}

impl<'a> Actor<'a> {
    pub fn new(
        page: &'a mut Page,
        secrets: &'a mut SessionSecrets,
        notes: &'a Notes,
        options: &'a Options,
        typed_password: &'a mut TypedPassword,
        trace: &'a mut Trace,
        phase: Phase,
    ) -> Self {
        Self { page, secrets, typed_password, phase, notes, trace, options }
    }

    /// Performs an action that has no result and needs nothing but the tab.
    pub async fn perform(&mut self, action: Action) -> Result<(), LiveError> {
        match action {
            Action::Click { target, right, double } => self.click(&target, right, double).await,
            Action::Type { target, value, secret, append, submit } => {
                self.type_into(&target, Typing { value, secret, append, submit }).await
            }
            Action::Press { key } => self.press(&key).await,
            Action::Scroll { target, down, across } => self.scroll(&target, down, across).await,
            Action::Drag { target, to } => self.drag(&target, to).await,
            Action::Select { target, value } => self.select(&target, value).await,
            Action::Check { target, off } => self.check(&target, !off).await,
            Action::Upload { target, files } => self.upload(&target, &files).await,
            Action::Wait { text, selector, url, gone, seconds } => {
                let (text, selector, url) = (text.as_deref(), selector.as_deref(), url.as_deref());
                self.wait(Condition { text, selector, url, gone }, seconds).await
            }
            Action::Back => self.move_in_history(-1).await,
            Action::Forward => self.move_in_history(1).await,
            Action::Reload => {
                self.page.tab.activity().announce_navigation(true);
                Ok(self.page.send("Page.reload", json!({})).await.map(drop)?)
            }
            // The session performs these itself, or calls `hover` or `eval`.
            Action::Open { .. }
            | Action::Tabs { .. }
            | Action::Hover { .. }
            | Action::Eval { .. } => Ok(()),
        }
    }

    /// Moves the pointer onto an element, and returns it with its ancestors.
    pub async fn hover(&mut self, target: &Target) -> Result<Vec<Ref>, LiveError> {
        let element = self.viewer().locate(target).await?;
        let at = self.aim(target, &element, Gesture::Hover).await?;
        self.trace_pointer(target, &element, at).await?;
        self.input(Input::Move(at)).await?;
        Ok(element.path)
    }

    /// Runs a caller's script, if the session allows that.
    pub async fn eval(&self, script: &str) -> Result<Value, LiveError> {
        if !self.options.allow_eval {
            return Err(Fault::Forbidden
                .because("this session runs no scripts")
                .hint("The operator can start one with `pwg session start --allow-eval`."));
        }
        self.page.tab.call::<()>("beginAction", &()).await?;
        let call = json!({ "expression": script, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.page.send("Runtime.evaluate", call).await?;
        let Some(details) = answer.get("exceptionDetails") else {
            return Ok(answer["result"]["value"].take());
        };
        let mut thrown = [&details["exception"]["description"], &details["exception"]["value"]]
            .into_iter()
            .find(|said| !said.is_null())
            .cloned()
            .unwrap_or_default();
        self.viewer().mask_data(&mut thrown).await?;
        let said = thrown.as_str().map_or_else(|| thrown.to_string(), str::to_owned);
        Err(Fault::Unusable
            .because(format!(
                "the script threw: {}",
                cut_to(said.lines().next().unwrap_or_default(), 300)
            ))
            .hint("Correct it and run it again."))
    }

    pub(super) fn viewer(&self) -> Viewer<'_> {
        Viewer { page: self.page, secrets: self.secrets, notes: self.notes }
    }

    pub(super) async fn input(&self, input: Input<'_>) -> Result<(), LiveError> {
        Ok(self.page.tab.input(input).await?)
    }

    /// Notes the element that is about to get input.
    pub(super) async fn trace_element(&mut self, element: &Element) -> Result<(), LiveError> {
        self.trace.is_private |= element.private;
        self.trace.elements.push(Found::describe(self.page, element.element).await?.stored);
        Ok(())
    }

    /// Notes the element that the pointer is about to reach, and the point if that matters.
    async fn trace_pointer(
        &mut self,
        target: &Target,
        element: &Element,
        at: Point,
    ) -> Result<(), LiveError> {
        let mut found = Found::describe(self.page, element.element).await?;
        let names_point =
            target.at.is_some() || element.is_part || found.element != element.element;
        if (names_point && found.stored.is_surface()) || found.stored.tag == "canvas" {
            found.keep_point(self.page, at).await?;
        }
        self.trace.elements.push(found.stored);
        Ok(())
    }

    /// The point at which input reaches an element. A point that the caller gave is used as it is.
    pub(super) async fn aim(
        &self,
        target: &Target,
        element: &Element,
        gesture: Gesture,
    ) -> Result<Point, LiveError> {
        if let Some(at) = target.at.as_deref().and_then(parse_point) {
            self.page.tab.call::<()>("beginAction", &()).await?;
            return Ok(at);
        }
        self.page.tab.aim(element.handle, gesture).await?.map_err(|failure| match failure {
            ActFailure::Covered(by) => Fault::Covered
                .because(format!("that element is covered by: {by}"))
                .hint("Close or answer what covers it first."),
            _ => gone(),
        })
    }

    /// The URL of the link that an element is in, if that says that it writes. Some apps write on a
    /// plain GET, which the guard cannot tell from a read.
    async fn risky_link(&self, element: &Element) -> Result<Option<String>, LiveError> {
        let framed: Option<Observation> = match self.page.tab.frame_of(element.element) {
            Some(frame) => {
                let options = json!({ "rows": 0, "scroll": false });
                self.page.tab.call_in(Some(&frame), "observe", &options).await?
            }
            None => None,
        };
        let page = framed.as_ref().unwrap_or(self.page.position.page());
        let link = element.path.iter().find_map(|element| classify_control(page, *element));
        Ok(match link.map(|link| (link.href, link.outcome.skipped)) {
            Some((href, Some(Skip::SignOut | Skip::Destructive | Skip::Write))) => href,
            _ => None,
        })
    }

    /// [`Self::risky_link`] for the element at a point, or without one for that with the focus.
    pub async fn risky_link_at(&self, at: Option<Point>) -> Result<Option<String>, LiveError> {
        let tab = &self.page.tab;
        let found = match at {
            Some(at) => tab.find_through_frames("refAt", &at).await?,
            None => tab.find_through_frames("focusedRef", &()).await?,
        };
        let Some(found) = found else { return Ok(None) };
        match tab.call::<Option<Element>>("describeElement", &found).await? {
            Some(element) => self.risky_link(&element).await,
            None => Ok(None),
        }
    }

    /// Refuses a link that says that it writes, unless the call may write.
    async fn refuse_risky_link(&mut self, element: &Element) -> Result<(), LiveError> {
        let Some(href) = self.risky_link(element).await? else { return Ok(()) };
        self.trace.risky_link = true;
        if matches!(self.phase, Phase::Writing) {
            return Ok(());
        }
        let hint = format!("If it only shows a page, open {href}. {}", self.options.write_advice());
        let why = "the link says that it changes something or signs out";
        Err(self.options.refuse_write(why).hint(hint))
    }

    async fn click(&mut self, target: &Target, right: bool, double: bool) -> Result<(), LiveError> {
        let element = self.viewer().locate(target).await?;
        if !right {
            self.refuse_risky_link(&element).await?;
        }
        if element.disabled {
            let error = Fault::Unusable.because("that control is disabled");
            return Err(error.hint("See what it depends on with find."));
        }
        if !right {
            self.check_before_submit(element.element).await?;
        }
        let at = self.aim(target, &element, Gesture::Click).await?;
        self.trace_pointer(target, &element, at).await?;
        let button = if right { Button::Right } else { Button::Left };
        self.input(Input::ClickWith { at, button, times: 1 + u8::from(double) }).await
    }

    async fn press(&mut self, key: &str) -> Result<(), LiveError> {
        let keys = Key::parse_chord(key).ok_or_else(|| {
                    Fault::Usage
                        .because(format!("\"{key}\" is not a key"))
                        .hint("Give a character or a name such as Enter, Escape, Tab, ArrowDown or F2, and join held keys as in Control+a.")
                })?;
        if let Some(focused) = self.page.tab.find_through_frames("focusedRef", &()).await?
            && let Some(element) =
                self.page.tab.call::<Option<Element>>("describeElement", &focused).await?
        {
            if keys.last() == Some(&Key::Enter) {
                self.refuse_risky_link(&element).await?;
            }
            self.trace_element(&element).await?;
            self.trace.elements.retain(|focused| focused.tag != "body");
        }
        self.page.tab.call::<()>("beginAction", &()).await?;
        self.input(Input::Chord(&keys)).await
    }

    async fn scroll(
        &mut self,
        target: &Target,
        down: Option<i32>,
        across: Option<i32>,
    ) -> Result<(), LiveError> {
        if target.ways() > 0 {
            let element = self.viewer().locate(target).await?;
            self.trace_element(&element).await?;
        }
        let tab = &self.page.tab;
        let at: Point = if target.ways() > 0 {
            self.viewer().scroll_to(target).await?.middle()
        } else {
            tab.call("wheelPoint", &()).await?
        };
        tab.call::<()>("beginAction", &()).await?;
        let viewport = self.page.viewport().await?;
        let screen = (target.ways() == 0 && across.is_none()).then_some(viewport.height * 9 / 10);
        if let (down @ Some(_), across) | (down, across @ Some(_)) = (down.or(screen), across) {
            tab.input(Input::Wheel { at, across: across.unwrap_or(0), down: down.unwrap_or(0) })
                .await?;
        }
        self.page.settle().await?;
        let Viewport { y, height, page_height, .. } = self.page.viewport().await?;
        if page_height > height {
            self.notes
                .push(format!("The viewport shows pixels {y} to {} of {page_height}.", y + height));
        }
        Ok(())
    }

    async fn drag(&mut self, from: &Target, to: String) -> Result<(), LiveError> {
        let to = match (parse_point(&to), to.parse::<u32>()) {
            (Some(_), _) => Target { at: Some(to), ..Target::default() },
            (_, Ok(_)) => Target { element: Some(to), ..Target::default() },
            _ => Target { text: Some(to), ..Target::default() },
        };
        let (source, goal) = (self.viewer().locate(from).await?, self.viewer().locate(&to).await?);
        // A drag that ends where it began is a click.
        self.refuse_risky_link(&source).await?;
        // Scrolling to one end of the drag may move the other out of view.
        self.aim(&to, &goal, Gesture::Click).await?;
        let start = self.aim(from, &source, Gesture::Click).await?;
        let end = self.aim(&to, &goal, Gesture::Click).await?;
        let again = self.aim(from, &source, Gesture::Click).await?;
        if (again.x - start.x).abs() + (again.y - start.y).abs() > 1.0 {
            let error = Fault::Unusable.because("the two elements are not in view together");
            return Err(error.hint("Drag in several steps, to points."));
        }
        self.trace_pointer(from, &source, start).await?;
        self.trace_pointer(&to, &goal, end).await?;
        self.input(Input::Drag { from: start, to: end }).await
    }

    /// Waits for a condition, or with an empty one for some seconds.
    async fn wait(
        &mut self,
        condition: Condition<'_>,
        seconds: Option<f64>,
    ) -> Result<(), LiveError> {
        let is_empty = condition.text.or(condition.selector).or(condition.url).is_none();
        let seconds = seconds.unwrap_or(if is_empty { 0.0 } else { USUAL_WAIT });
        if !(0.0..=LONGEST_WAIT).contains(&seconds) {
            return Err(
                Fault::Usage.because(format!("a wait takes from 0 to {LONGEST_WAIT} seconds"))
            );
        }
        let limit = Duration::from_secs_f64(seconds);
        if is_empty {
            tokio::time::sleep(limit).await;
            return Ok(());
        }
        let Page { tab, journal, .. } = &mut *self.page;
        if condition.wait(tab, limit, || journal.drain()).await? {
            return Ok(());
        }
        Err(Fault::Timeout
            .because(format!("that did not happen within {seconds} s"))
            .hint("Look at the page, or wait longer."))
    }

    async fn move_in_history(&self, step: i64) -> Result<(), LiveError> {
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
