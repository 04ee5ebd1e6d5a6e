//! One tab of a session, and the page as it was last read.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::journal::Journal;
use super::see::{Line, SourceCache, with_frames};
use super::{LiveError, Options};
use crate::browser::{BrowserError, Cookie, Devtools, Opened, Phase};
use crate::page::{Observation, Session, Tab, Timeouts, live_script};
use crate::record::Position;

/// Refs keep counting from one document to the next, and start again after this number.
const LAST_REF: u32 = 9000;

/// The size of each tab's own range of refs, so that one tab's ref names nothing in another.
const TAB_REFS: u32 = 10_000;
const RANGES: u32 = 100;

/// A gap between the refs of two documents, to allow for refs assigned since the last reading.
const REF_GAP: u32 = 20;

/// How long after a person's press the page is left alone.
const AFTER_PRESS: Duration = Duration::from_millis(300);
/// How long a page that keeps changing is waited for before it is read.
const LONGEST_BUSY: Duration = Duration::from_secs(3);

/// The longest timer that an action waits for. A one-second timer is nearly always a clock.
const LONGEST_TIMER: Duration = Duration::from_millis(900);

/// How many timers, promises and events a stack is followed back through.
const ASYNC_STACK_DEPTH: u8 = 6;

/// One tab of a session.
pub struct Page {
    pub number: usize,
    pub tab: Tab,
    pub cdp: Devtools,
    pub journal: Journal,
    pub sources: SourceCache,
    pub now: PageSnapshot,
    /// The outline in `now`, without the frames from other origins.
    own_lines: Vec<Line>,
    pub position: Position,
    pub next_ref: u32,
    pub looks: Mutex<Looks>,
    /// Whether the browser is asked for async stacks.
    has_async_stacks: bool,
    /// When the page began to differ from `now`, and its stamp at the last tick.
    changing: Option<(Instant, String)>,
}

/// The page at its last reading.
#[derive(Clone, Default)]
pub struct PageSnapshot {
    /// An id that differs for each document.
    pub document: String,
    /// A value that changes when the page does.
    pub stamp: String,
    pub url: String,
    pub title: String,
    /// Its whole outline.
    pub lines: Vec<Line>,
}

/// What a caller has been shown of a tab.
#[derive(Default)]
pub struct Looks {
    /// The page at the last look.
    pub last: Option<PageSnapshot>,
    /// The last view of what had changed.
    pub changes: Value,
    /// Each kind of toast or spinner, with its first text. Its position gives its reference.
    pub patterns: Vec<(String, String)>,
}

/// What `glance` in `js/live/main.js` gives.
#[derive(Deserialize)]
pub struct PagePoll {
    document: String,
    stamp: String,
    url: String,
    title: String,
    lines: Option<Vec<Line>>,
    /// An observation, if the page has changed.
    pub seen: Option<Observation>,
    pub passwords: Vec<String>,
    next_ref: u32,
}

impl Page {
    pub fn new(opened: Opened, number: usize, next_ref: u32, options: &Options) -> Self {
        let mut tab = Tab::over(opened.window, Timeouts::default());
        tab.read_frames(|_| true); // A session may go to any site.
        tab.skips_time = options.skips_time();
        Self {
            number,
            tab,
            own_lines: Vec::new(),
            cdp: opened.cdp,
            journal: Journal::new(opened.events),
            sources: SourceCache::default(),
            now: PageSnapshot::default(),
            position: Position::default(),
            next_ref,
            looks: Mutex::default(),
            has_async_stacks: options.traces_stacks(),
            changing: None,
        }
    }

    /// Reads the page if it has changed. With `fresh` the outline is read in any case, as what
    /// fields hold and what the pointer reveals change nothing in the DOM.
    pub async fn poll(&mut self, fresh: bool) -> Result<PagePoll, BrowserError> {
        let base = (self.number as u32 - 1) % RANGES * TAB_REFS;
        let first_ref = if (base + 1..=base + LAST_REF).contains(&self.next_ref) {
            self.next_ref
        } else {
            base + 1
        };
        let options = json!({ "first_ref": first_ref, "since": self.now.stamp, "fresh": fresh });
        let mut poll: PagePoll = match self.tab.call("glance", &options).await {
            Err(BrowserError::Replaced) => {
                self.settle().await?;
                self.tab.call("glance", &options).await
            }
            // An empty tab and the browser's error page have none of pwg's scripts yet.
            Err(BrowserError::Script(_)) => {
                self.send("Runtime.evaluate", json!({ "expression": live_script(false, false) }))
                    .await?;
                self.tab.call("glance", &options).await
            }
            poll => poll,
        }?;
        if poll.document != self.now.document {
            self.keep_async_stacks().await?;
        }
        let PagePoll { document, stamp, url, title, lines, .. } = &mut poll;
        if let Some(lines) = lines.take() {
            self.own_lines = lines;
        }
        let lines = with_frames(&self.tab, self.own_lines.clone(), &json!({})).await;
        let [document, stamp, url, title] = [document, stamp, url, title].map(std::mem::take);
        self.now = PageSnapshot { document, stamp, url, title, lines };
        if self.now.url.starts_with("http") {
            self.next_ref = poll.next_ref + REF_GAP;
        }
        for (_, passwords) in self.tab.call_in_frames::<Vec<String>>("passwords", &()).await {
            poll.passwords.extend(passwords);
        }
        self.changing = None;
        Ok(poll)
    }

    /// Has the browser keep async stacks. It stops when the debugger is turned off, or the page gets another process.
    pub async fn keep_async_stacks(&self) -> Result<(), BrowserError> {
        if self.has_async_stacks {
            let depth = json!({ "maxDepth": ASYNC_STACK_DEPTH });
            self.send("Runtime.setAsyncCallStackDepth", depth).await?;
        }
        Ok(())
    }

    /// Whether the page has changed since the last reading, and has stopped changing.
    pub async fn has_change_ended(&mut self) -> bool {
        let Ok(stamp) = self.tab.call::<String>("stampNow", &()).await else { return false };
        let pressed = self.journal.presses.last().map(|press| press.at.elapsed());
        if pressed.is_some_and(|ago| ago < AFTER_PRESS)
            || (pressed.is_none() && stamp == self.now.stamp)
        {
            return false;
        }
        let (since, last) = self.changing.get_or_insert_with(|| (Instant::now(), String::new()));
        let is_still = std::mem::replace(last, stamp) == *last && !self.tab.activity().is_busy();
        is_still || since.elapsed() > LONGEST_BUSY
    }

    /// Goes to a URL, starting from a login's web storage if one is given.
    pub async fn go(
        &mut self,
        url: &str,
        phase: Phase,
        login: Option<&Session>,
    ) -> Result<(), BrowserError> {
        let restoring = match login {
            Some(login) => {
                let script = json!({ "source": login.storage_script() });
                Some(self.send("Page.addScriptToEvaluateOnNewDocument", script).await?)
            }
            None => None,
        };
        let loaded = self.tab.navigate(url, phase).await;
        if let Some(script) = restoring {
            self.send("Page.removeScriptToEvaluateOnNewDocument", script).await?;
        }
        loaded
    }

    /// Waits for what an action has set off.
    pub async fn settle(&mut self) -> Result<(), BrowserError> {
        match self.tab.settle(LONGEST_TIMER).await {
            Err(BrowserError::Script(_)) => Ok(()), // The browser's error page has nothing to wait for.
            settled => settled,
        }
    }

    /// Sends a CDP command, and gives up if the page hangs or crashes.
    pub async fn send(&self, method: &str, params: Value) -> Result<Value, BrowserError> {
        self.tab.watched(self.cdp.call(method, params)).await
    }

    /// Takes a tab over from a person for an action, or gives it back. A service worker serves
    /// other tabs too, so a `guarded` action's requests bypass it.
    pub async fn seize(&self, seized: bool, guarded: bool) -> Result<(), BrowserError> {
        self.send("Page.setInterceptFileChooserDialog", json!({ "enabled": seized })).await?;
        self.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": seized })).await?;
        self.send("Network.setBypassServiceWorker", json!({ "bypass": guarded })).await?;
        if !seized {
            self.cdp.release_sockets().await;
        }
        Ok(())
    }

    /// Makes the next poll read the page even if its DOM has not changed.
    pub fn mark_stale(&mut self) {
        self.now.stamp.clear();
    }

    /// The cookies of this page only, as an attached browser has a person's cookies for every site.
    pub async fn cookies(&self) -> Result<Vec<Cookie>, LiveError> {
        let mut answer = self.send("Network.getCookies", json!({})).await?;
        Ok(serde_json::from_value(answer["cookies"].take())?)
    }

    pub fn close(&mut self) {
        self.journal.is_closed = true;
        self.cdp.close_page();
    }
}
