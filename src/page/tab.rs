//! Driving one window.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::frames::{Frames, MOST_FRAMES};
use super::settle::Waits;
use super::shared_session::Membership;
use super::{ActFailure, Acted, Observation, PictureReader, Ref, Session, TimeLog, Work, scripts};
use crate::browser::{
    Activity, Browser, BrowserError, Button, Cookie, Devtools, Effects, Events, Input, Key, Phase,
    Point, Window, lock,
};
use crate::model::{Gesture, is_route_fragment, with_session_ids};
use crate::secrets::Redactor;

/// How long to wait for a page.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// The longest timer that a loading page may render after. A click gets a third of it.
    pub render: Duration,
    /// How long a server or a page may stay silent.
    pub answer: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self { render: Duration::from_secs(3), answer: Duration::from_secs(30) }
    }
}

/// What `aim` in `js/aim.js` answers.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Aim {
    At(Point),
    #[serde(untagged)]
    Failed(ActFailure),
}

/// A window with pwg's scripts in it.
pub struct Tab {
    pub(super) window: Arc<dyn Window>,
    pub(super) membership: Option<Membership>,
    /// A URL with the session id that each load must carry, for an app that keeps it in no cookie.
    url_with_id: Option<Url>,
    /// The session that each visit starts from. Without one, a visit starts where the last ended.
    pub(super) session: Option<Arc<Session>>,
    pub(super) timeouts: Timeouts,
    pub(super) waits: Waits,
    pub(super) frames: Frames,
    /// The URL that was last loaded.
    pub(super) loaded: String,
    /// Whether the document has had input.
    pub(super) touched: bool,
    /// Whether the page is as it was loaded.
    pub(super) is_fresh: bool,
    /// Whether the document has been told to show another URL than it was loaded for.
    pub(super) is_moved: bool,
    /// Whether the document had errors when it was last read.
    pub has_errors: bool,
    /// Whether short timers are run early, except in a sign-in.
    pub skips_time: bool,
    /// With it, observations have the text of pictures too.
    pub picture_reader: Option<Arc<PictureReader>>,
    pub times: TimeLog,
    hung: AtomicBool,
    cookies_before_isolation: Option<Vec<Cookie>>,
    /// Masks its screenshots, and learns each password that is set in a field.
    pub redactor: Redactor,
    /// The writes that the tab has sent, each named once.
    sent: Mutex<Vec<String>>,
}

impl Tab {
    /// Opens a window. With a session, every visit starts from its cookies and storage.
    pub async fn open(
        browser: &dyn Browser,
        session: Option<Arc<Session>>,
        timeouts: Timeouts,
    ) -> Result<Self, BrowserError> {
        let script = scripts::on_new_document(session.as_ref().map(|session| &session.storage[..]));
        let opening = async {
            let window = browser.open(&script).await?;
            let given = window.activity().guard().header_cookies();
            if !given.is_empty() {
                window.set_cookies(&given).await?;
            }
            if let Some(session) = session.as_ref().filter(|session| !session.cookies.is_empty()) {
                window.set_cookies(&session.cookies).await?;
            }
            Ok(window)
        };
        let limit = timeouts.answer.max(Timeouts::default().answer);
        let window =
            tokio::time::timeout(limit, opening).await.unwrap_or(Err(BrowserError::Closed))?;
        let url_with_id = session.as_ref().and_then(|session| session.url_with_id.clone());
        Ok(Self { session, url_with_id, ..Self::over(window, timeouts) })
    }

    /// Drives a window that has pwg's scripts already.
    pub fn over(window: Box<dyn Window>, timeouts: Timeouts) -> Self {
        Self {
            window: window.into(),
            membership: None,
            url_with_id: None,
            session: None,
            timeouts,
            waits: Waits::default(),
            frames: Frames::default(),
            loaded: String::new(),
            touched: false,
            is_fresh: false,
            is_moved: false,
            has_errors: false,
            skips_time: false,
            picture_reader: None,
            times: TimeLog::default(),
            hung: AtomicBool::new(false),
            cookies_before_isolation: None,
            redactor: Redactor::default(),
            sent: Mutex::default(),
        }
    }

    /// What the window has been doing.
    pub fn activity(&self) -> &Activity {
        self.window.activity()
    }

    /// Subscribes to the window's events, if the back end reports them.
    pub fn events(&self) -> Option<Events> {
        self.window.events()
    }

    /// Raw CDP on the window, if the browser speaks it.
    pub fn devtools(&self) -> Option<Devtools> {
        self.window.devtools()
    }

    /// Whether no page has hung in it.
    pub fn is_responsive(&self) -> bool {
        !self.hung.load(Ordering::Relaxed)
    }

    /// Lets each visit start where the last ended, with whatever the user's actions have stored.
    pub fn keep_changes(&mut self) {
        self.session = None;
        self.activity().ignore_url_filter();
    }

    /// Whether the app may have queued a write that input caused, to send it when a page next loads.
    /// Web storage is reset for each visit, but a database or a shared worker is not. What the page sends
    /// as it unloads could also pass for part of the next page's load.
    pub async fn may_hold_write(&self) -> bool {
        self.activity().has_held_write()
            || (self.touched && self.activity().has_load_allowance())
            || (self.touched && self.call("hasDatabase", &()).await.unwrap_or(false))
    }

    /// Discards the window with all that it has stored, and goes on in a new one with its cookies.
    pub async fn move_to(&mut self, fresh: Self) -> Result<(), BrowserError> {
        let cookies = match self.cookies_before_isolation.take() {
            Some(cookies) => cookies,
            None => self.cookies().await?,
        };
        if !cookies.is_empty() {
            fresh.watched(fresh.window.set_cookies(&cookies)).await?;
        }
        let (held, was_blocked) = self.activity().refreshes(|it| (it.held, it.was_blocked));
        let was_blocked = was_blocked && self.activity().is_isolated();
        fresh.activity().refreshes(|it| (it.held, it.was_blocked) = (held, was_blocked));
        fresh.activity().take_over(self.activity());
        self.take_effects();
        let (sent, redactor) = (std::mem::take(&mut self.sent), std::mem::take(&mut self.redactor));
        *self = Self { waits: std::mem::take(&mut self.waits), sent, redactor, ..fresh };
        Ok(())
    }

    /// Lets nothing leave the window any more. The only way on is [`Self::move_to`], which then
    /// takes the cookies as they are now.
    pub async fn isolate(&mut self) -> Result<(), BrowserError> {
        self.share_renewal().await;
        self.cookies_before_isolation = Some(self.cookies().await?);
        self.activity().isolate();
        self.begin_input(&Phase::Probing).await;
        self.take_effects();
        Ok(())
    }

    /// Whether the window shows this URL just as it loaded.
    pub fn is_fresh_at(&self, url: &str) -> bool {
        self.is_fresh && !self.touched && self.loaded == url
    }

    /// Loads a URL and waits until it has settled.
    pub async fn load(&mut self, url: &str, referrer: Option<&str>) -> Result<(), BrowserError> {
        let _timing = self.times.start(Work::Loading);
        let (page, fragment) = url.split_once('#').unwrap_or((url, ""));
        let last = std::mem::take(&mut self.loaded);
        let same_page = url.contains('#') && last.split('#').next() == Some(page);
        // Another hash route needs no new document, unless input has changed this one.
        let is_changed = self.touched || self.is_moved;
        let in_place = same_page && is_route_fragment(fragment) && !is_changed && last != url;
        if !(in_place && self.change_route(url).await?) {
            self.end_visit().await?;
            self.activity().forget_document();
            if url.contains('#') && (same_page || is_changed || last.is_empty()) {
                self.watched(self.window.navigate("about:blank", None)).await?;
            }
            self.visit(url, referrer).await?;
        }
        (self.loaded, self.is_fresh) = (url.to_owned(), true);
        Ok(())
    }

    pub(super) async fn visit(
        &mut self,
        url: &str,
        referrer: Option<&str>,
    ) -> Result<(), BrowserError> {
        (self.touched, self.is_moved) = (false, false);
        self.activity().begin(Phase::Loading);
        self.take_effects();
        self.watched(self.window.navigate(&self.with_session_id(url), referrer)).await?;
        self.settle(self.timeouts.render).await
    }

    /// Goes to a URL as a person's address bar does, and waits until it has settled.
    pub async fn navigate(&mut self, url: &str, phase: Phase) -> Result<(), BrowserError> {
        self.touched = true;
        self.activity().begin(phase);
        self.watched(self.window.navigate(&self.with_session_id(url), None)).await?;
        self.settle(self.timeouts.render).await
    }

    /// Reads the page, keeping at most `rows` of each collection. With `scroll`, it gathers the rows
    /// of lists that draw only those in view.
    pub async fn observe(
        &mut self,
        rows: usize,
        scroll: bool,
    ) -> Result<Observation, BrowserError> {
        let _timing = self.times.start(Work::Reading);
        let options = json!({ "rows": rows, "scroll": scroll });
        let mut seen: Observation = match self.call_in(None, "observe", &options).await {
            Err(BrowserError::Replaced) => {
                self.settle(self.timeouts.render).await?;
                self.call_in(None, "observe", &options).await
            }
            other => other,
        }?;
        if !seen.frames.is_empty() {
            for (frame, inner) in self.call_in_frames("observe", &options).await {
                seen.add_frame(frame.element, frame.url, inner);
            }
        }
        seen.drop_placeholder_rows();
        if let Some(reader) = &self.picture_reader {
            self.add_picture_texts(reader, &mut seen).await?;
        }
        if let Some(cdp) = self.devtools() {
            seen.failed_requests = cdp.failed_requests(self.activity().guard());
        }
        self.has_errors = seen.has_errors();
        Ok(seen)
    }

    /// Points at or clicks an element with real input, and waits for what follows.
    pub async fn act(
        &mut self,
        element: Ref,
        gesture: Gesture,
        phase: Phase,
    ) -> Result<Acted, BrowserError> {
        let _timing = self.times.start(Work::Clicking);
        self.begin_input(&phase).await;
        if gesture == Gesture::Scroll {
            return self.act_by_script("scrollToEnd", element, phase).await;
        }
        let input = match (self.aim(element, gesture).await?, gesture) {
            (Ok(_), Gesture::Choose) => {
                return self.act_by_script("chooseOption", element, phase).await;
            }
            (Ok(at), Gesture::RightClick) => {
                Input::ClickWith { at, button: Button::Right, times: 1 }
            }
            (Ok(point), Gesture::Hover) => Input::Move(point),
            (Ok(point), _) => Input::Click(point),
            (Err(failure), _) => return Ok(Err(failure)),
        };
        self.send(input, phase).await.map(Ok)
    }

    /// Does what real input cannot do in every browser, by an entry point of `js/gestures.js`.
    async fn act_by_script(
        &mut self,
        entry: &str,
        element: Ref,
        phase: Phase,
    ) -> Result<Acted, BrowserError> {
        let longest_timer = self.longest_timer(&phase);
        self.activity().begin(phase);
        match self.call(entry, &element).await {
            Ok(false) => Ok(Err(ActFailure::Gone)),
            Ok(true) | Err(BrowserError::Replaced) => self.settle(longest_timer).await.map(Ok),
            Err(error) => Err(error),
        }
    }

    /// Scrolls an element into view, and gives the point at which input reaches it.
    pub async fn aim(&self, element: Ref, gesture: Gesture) -> Result<Acted<Point>, BrowserError> {
        match self.aim_once(element, gesture).await? {
            // An element that is in view in its frame may be out of view in the page.
            Err(ActFailure::Covered(_)) if self.frame_of(element).is_some() => {
                self.centre_in_frame(element).await?;
                self.aim_once(element, gesture).await
            }
            aimed => Ok(aimed),
        }
    }

    async fn aim_once(&self, element: Ref, gesture: Gesture) -> Result<Acted<Point>, BrowserError> {
        let target = json!({ "ref": element, "gesture": gesture });
        let (mut aim, mut inner) = (self.call("aim", &target).await?, element);
        for _ in 0..MOST_FRAMES {
            let (Aim::At(Point { x, y }), Some(frame)) = (&aim, self.frame_of(inner)) else {
                break;
            };
            self.activity().note_used_frame(&frame.url);
            inner = frame.element;
            let target = json!({ "ref": inner, "at": { "x": x, "y": y } });
            aim = self.call("aimThroughFrame", &target).await?;
        }
        Ok(match aim {
            Aim::At(point) => Ok(point),
            Aim::Failed(failure) => Err(failure),
        })
    }

    /// Presses a key, and waits for what follows.
    pub async fn press(&mut self, key: Key, phase: Phase) -> Result<(), BrowserError> {
        let _timing = self.times.start(Work::Clicking);
        self.begin_input(&phase).await;
        self.call::<()>("beginAction", &()).await?;
        self.send(Input::Press(key), phase).await
    }

    /// Goes back in the window's history, and waits for what follows.
    pub async fn back(&mut self) -> Result<(), BrowserError> {
        self.begin_input(&Phase::Walking).await;
        self.activity().begin(Phase::Walking);
        match self.watched(self.window.evaluate("history.back()")).await {
            Ok(_) | Err(BrowserError::Replaced) => self.wait_for_idle().await,
            Err(error) => Err(error),
        }
    }

    /// How long it waits for pages.
    pub fn timeouts(&self) -> Timeouts {
        self.timeouts
    }

    /// Sends input, without waiting for what follows.
    pub async fn input(&self, input: Input<'_>) -> Result<(), BrowserError> {
        self.watched(self.window.input(input)).await
    }

    /// Moves the pointer off the page, so that nothing is hovered.
    pub async fn point_away(&mut self) -> Result<(), BrowserError> {
        self.watched(self.window.input(Input::Move(Point::default()))).await
    }

    /// Gives a field the keyboard's focus, and selects what it holds.
    pub async fn focus(&self, element: Ref) -> Result<(), BrowserError> {
        self.call("selectContents", &element).await
    }

    /// Replaces what a field holds.
    pub async fn fill(&mut self, element: Ref, text: &str) -> Result<(), BrowserError> {
        self.touched = true;
        self.focus(element).await?;
        self.watched(self.window.input(Input::Type(text))).await
    }

    /// What the page has tried since the last call. Its popups are closed.
    pub async fn effects(&self) -> Effects {
        if self.touched {
            self.window
                .hold_sockets()
                .await
                .iter()
                .for_each(|url| self.activity().socket_held(url));
        }
        self.window.close_popups().await;
        self.take_effects()
    }

    pub(super) fn take_effects(&self) -> Effects {
        let effects = self.activity().take_effects();
        let mut sent = lock(&self.sent);
        for write in effects.sent_names() {
            if !sent.contains(&write) {
                sent.push(write);
            }
        }
        effects
    }

    /// Every write that has left the window since it was opened, as `POST /path`.
    pub fn all_sent(&self) -> Vec<String> {
        self.take_effects();
        lock(&self.sent).clone()
    }

    pub async fn cookies(&self) -> Result<Vec<Cookie>, BrowserError> {
        self.watched(self.window.cookies()).await
    }

    /// The window's cookies, and what the page's origin has stored.
    pub async fn session(&self) -> Result<Session, BrowserError> {
        self.watched(Session::read(&*self.window)).await
    }

    /// Has later loads carry the session id in the page's URLs, if no cookie has it.
    pub async fn learn_session_id(&mut self) {
        self.url_with_id = self.session().await.ok().and_then(|session| session.url_with_id);
    }

    /// A URL with the window's session id, if the app keeps that in URLs.
    pub(super) fn with_session_id(&self, url: &str) -> String {
        self.url_with_id.as_ref().map_or(url.to_owned(), |sample| with_session_ids(url, sample))
    }

    /// Gives the window a login's cookies and its session id.
    pub async fn set_login(&mut self, session: &Session) -> Result<(), BrowserError> {
        self.url_with_id = session.url_with_id.clone().or(self.url_with_id.take());
        self.watched(self.window.set_cookies(&session.cookies)).await
    }

    /// Prepares for input: from here on sockets are held, unless the phase may write.
    pub async fn begin_input(&mut self, phase: &Phase) {
        self.touched = true;
        if !matches!(phase, Phase::SigningIn { .. } | Phase::Writing) {
            self.window.hold_sockets().await;
        }
    }

    fn longest_timer(&self, phase: &Phase) -> Duration {
        self.timeouts.render / if matches!(phase, Phase::Probing) { 3 } else { 1 }
    }

    async fn send(&mut self, input: Input<'_>, phase: Phase) -> Result<(), BrowserError> {
        let longest_timer = self.longest_timer(&phase);
        self.activity().begin(phase);
        self.watched(self.window.input(input)).await?;
        self.settle(longest_timer).await
    }

    /// Undoes what the last visit did to the preferences in cookies and storage.
    async fn end_visit(&mut self) -> Result<(), BrowserError> {
        if self.session.is_none() {
            return Ok(());
        }
        match self.call::<()>("endVisit", &()).await {
            // An error page has none of pwg's scripts, and no storage to put back.
            Ok(()) | Err(BrowserError::Script(_) | BrowserError::Replaced) => {}
            Err(error) => return Err(error),
        }
        self.undo_preferences().await
    }

    /// Undoes what the last visit did to the preferences in cookies, and to the pointer.
    pub(super) async fn undo_preferences(&mut self) -> Result<(), BrowserError> {
        let Some(session) = self.session.clone() else { return Ok(()) };
        if self.touched {
            self.point_away().await?;
        }
        let undo = session.undo_preferences(self.cookies().await?);
        if undo.is_empty() { Ok(()) } else { self.watched(self.window.set_cookies(&undo)).await }
    }

    /// Ends a wait for the browser if the page hangs or crashes.
    pub async fn watched<T>(
        &self,
        work: impl Future<Output = Result<T, BrowserError>>,
    ) -> Result<T, BrowserError> {
        let limit = self.timeouts.answer + self.timeouts.render;
        tokio::select! {
            result = work => result,
            () = self.activity().until_crash() => Err(BrowserError::Crashed),
            () = tokio::time::sleep(limit) => {
                self.hung.store(true, Ordering::Relaxed);
                Err(BrowserError::Timeout(limit.as_secs()))
            }
        }
    }
}
