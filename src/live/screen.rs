//! What the web app shows of a session: the picture of its current tab, and what goes with it.
//!
//! The picture is kept by a task of its own, so it goes on while the session works on a call. That
//! task leaves the browser alone while nobody asks.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::journal::Dialog;
use crate::browser::{BrowserError, Devtools, Screencast, ScreencastFrame, lock, text};
use crate::secrets::Redactor;

/// How long a request waits for a change.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// How long after the last request the screencast goes on.
const UNWATCHED_AFTER: Duration = Duration::from_secs(5);

/// The least time between two frames.
const FRAME_GAP: Duration = Duration::from_millis(50);

/// How long a page must paint nothing to count as still, and how often its address is read.
const STILL: Duration = Duration::from_millis(400);

/// A session as a person sees it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ScreenState {
    /// A number that grows with each change.
    pub version: u64,
    /// The number of the current tab.
    pub tab: usize,
    /// How many tabs are open.
    pub tabs: usize,
    /// None until the first has come, and in a reply that has no change.
    pub frame: Option<Arc<ScreencastFrame>>,
    /// Why the browser gives no picture.
    pub failure: Option<String>,
    pub url: String,
    pub can_go_back: bool,
    /// How many calls are using the page or waiting to. A person's input is refused meanwhile.
    pub working_calls: usize,
    pub dialog: Option<Dialog>,
    /// What the guard has stopped since the person last pressed something.
    pub blocked: Vec<String>,
    /// What else they should know of that press.
    pub remarks: Vec<String>,
}

/// A handle on one session's screen.
#[derive(Clone)]
pub struct Screen {
    state: watch::Sender<ScreenState>,
    current: watch::Sender<Option<Devtools>>,
    asked: watch::Sender<()>,
    redactor: Arc<Mutex<Redactor>>,
}

impl Screen {
    /// Makes a screen, whose task ends with the runtime.
    pub fn start() -> Self {
        let screen = Self {
            state: watch::Sender::default(),
            current: watch::Sender::default(),
            asked: watch::Sender::default(),
            redactor: Arc::default(),
        };
        tokio::spawn(screen.clone().run(screen.asked.subscribe()));
        screen
    }

    /// Shows this tab from now on.
    pub fn follow(&self, number: usize, cdp: &Devtools) {
        if !self.current.borrow().as_ref().is_some_and(|shown| shown.is_same(cdp)) {
            self.current.send_replace(Some(cdp.clone()));
            self.update(|state| (state.tab, state.frame) = (number, None));
        }
    }

    /// Sets what masks the address.
    pub fn mask_with(&self, redactor: &Redactor) {
        lock(&self.redactor).clone_from(redactor);
    }

    /// Sets a part of the state, and wakes those who wait if that changes it.
    pub fn set<T: PartialEq>(&self, part: impl FnOnce(&mut ScreenState) -> &mut T, value: T) {
        self.state.send_if_modified(|state| {
            let part = part(state);
            let differs = *part != value;
            *part = value;
            state.version += u64::from(differs);
            differs
        });
    }

    pub fn update(&self, change: impl FnOnce(&mut ScreenState)) {
        self.state.send_modify(|state| {
            change(state);
            state.version += 1;
        });
    }

    pub fn has_working_call(&self) -> bool {
        self.state.borrow().working_calls > 0
    }

    /// The state once its version is no longer `known`, or after a short time without its frame.
    pub async fn after(&self, known: Option<u64>) -> ScreenState {
        self.asked.send_replace(());
        let mut states = self.state.subscribe();
        let changed = states.wait_for(|state| Some(state.version) != known);
        let _ = timeout(LONGEST_WAIT, changed).await; // Either way, the state is the answer.
        let mut state = self.state.borrow().clone();
        state.frame.take_if(|_| Some(state.version) == known);
        state
    }

    async fn run(self, mut asked: watch::Receiver<()>) {
        while asked.changed().await.is_ok() {
            let watched =
                async { while timeout(UNWATCHED_AFTER, asked.changed()).await.is_ok() {} };
            tokio::select! {
                () = watched => self.set(|state| &mut state.frame, None),
                () = self.show_current_tab() => {}
            }
        }
    }

    async fn show_current_tab(&self) {
        let mut current = self.current.subscribe();
        loop {
            let cdp = current.borrow_and_update().clone();
            let show = async {
                let Some(cdp) = &cdp else { return std::future::pending().await };
                tokio::join!(self.keep_address(cdp), self.keep_picture(cdp));
            };
            tokio::select! {
                biased;
                _ = current.changed() => {}
                () = show => {}
            }
        }
    }

    async fn keep_address(&self, cdp: &Devtools) {
        loop {
            // This fails between two pages.
            if let Ok(history) = cdp.call("Page.getNavigationHistory", json!({})).await {
                let at = history["currentIndex"].as_u64().unwrap_or_default() as usize;
                let url = |at: usize| text(&history["entries"][at]["url"]);
                let masked = lock(&self.redactor).url(url(at));
                self.set(|state| &mut state.url, masked);
                self.set(|state| &mut state.can_go_back, at > 0 && url(at - 1).starts_with("http"));
            }
            sleep(STILL).await;
        }
    }

    async fn keep_picture(&self, cdp: &Devtools) {
        loop {
            let Err(error) = self.copy_frames(cdp).await;
            self.set(|state| &mut state.failure, Some(error.to_string()));
            sleep(STILL).await;
        }
    }

    async fn copy_frames(&self, cdp: &Devtools) -> Result<Infallible, BrowserError> {
        loop {
            let mut screencast = Screencast::start(cdp).await?;
            self.set(|state| &mut state.failure, None);
            let mut frames = 0_u64;
            loop {
                match timeout(STILL, screencast.next()).await {
                    Ok(frame) => {
                        let frame = frame.ok_or(BrowserError::Closed)?;
                        if self.state.borrow().frame.as_deref() != Some(&frame) {
                            frames += 1;
                        }
                        self.set(|state| &mut state.frame, Some(Arc::new(frame)));
                        sleep(FRAME_GAP).await;
                    }
                    // The last frame of a burst may have been dropped. A new screencast brings it.
                    Err(_) if frames > 1 => break,
                    Err(_) => {}
                }
            }
        }
    }
}
