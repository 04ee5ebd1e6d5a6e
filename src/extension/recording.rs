//! Feeding what a person does in their tabs to `record`.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::browser::{Cookie, Guard, permits_paused, text};
use crate::live::{Fault, LiveError, SessionSecrets};
use crate::model::{Profile, Provenance, SiteKey};
use crate::page::{Observation, Ref};
use crate::record::{EFFECT_TIME, Event, Position, Recorder};
use crate::store::Home;

/// What has happened in one tab, in order.
#[derive(Deserialize)]
pub struct TabEvents {
    tab: i64,
    /// The origin that the browser names as the events' sender.
    origin: Url,
    profile: Profile,
    /// Whether a session holds the tab.
    #[serde(default)]
    by_agent: bool,
    events: Vec<TabEvent>,
    /// These two are only masked.
    passwords: Vec<String>,
    cookies: Vec<Cookie>,
}

/// Times are in milliseconds since 1970.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum TabEvent {
    Observed {
        seen: Box<Observation>,
        /// Whether the page is an error page, or its URL holds something that was typed.
        is_left_out: bool,
        /// When the page began to change. None if it came from the tab's history.
        began: Option<f64>,
    },
    Pressed {
        path: Vec<Ref>,
        time: f64,
    },
    /// What follows is not the effect of the last press.
    Interrupted,
    /// A request that may be a write, in the form of CDP's `Fetch.requestPaused`.
    Sent {
        paused: Value,
    },
}

#[derive(Default)]
struct Tab {
    profile: Profile,
    position: Position,
    /// The time of the last press.
    pressed: f64,
}

/// A recorder for each profile, and where each tab is.
pub struct Recordings {
    home: Home,
    recorders: HashMap<Profile, Recorder>,
    tabs: HashMap<i64, Tab>,
    secrets: Option<SessionSecrets>,
}

impl Recordings {
    pub fn new(home: &Home) -> Self {
        Self { home: home.clone(), recorders: HashMap::new(), tabs: HashMap::new(), secrets: None }
    }

    pub fn forget(&mut self, tab: i64) {
        self.tabs.remove(&tab);
    }

    pub fn close_stale_graphs(&mut self) {
        self.recorders.values_mut().for_each(Recorder::close_stale_graphs);
    }

    /// Records a tab's events, and returns whether one of them was a write.
    pub fn record(&mut self, given: TabEvents) -> Result<bool, LiveError> {
        let TabEvents { tab, origin, profile, by_agent, events, passwords, cookies } = given;
        let by = if by_agent { Provenance::Agent } else { Provenance::Person };
        let secrets = match &mut self.secrets {
            Some(secrets) => secrets,
            none => none.insert(SessionSecrets::new(&self.home)?),
        };
        secrets.refresh()?;
        secrets.learn_passwords(&passwords);
        secrets.learn_cookies(cookies);
        let home = self.home.clone().with_profile(profile.clone());
        let recorder = self.recorders.entry(profile.clone());
        let recorder = recorder.or_insert_with(|| Recorder::new(&home, true));
        recorder.admit(&SiteKey::of(&origin));
        let tab = self.tabs.entry(tab).or_default();
        if tab.profile != profile {
            *tab = Tab { profile, ..Tab::default() };
        }
        let mut wrote = false;
        for event in events {
            let Some(event) = tab.prepare(event, &origin)? else { continue };
            wrote |= matches!(event, Event::Wrote { .. });
            let fed = recorder.feed(&mut tab.position, event, by, &secrets.redactor);
            fed.map_err(|error| Fault::Store.because(error))?;
        }
        Ok(wrote)
    }
}

impl Tab {
    /// The recorder's form of an event, if it matters to that.
    fn prepare(&mut self, event: TabEvent, origin: &Url) -> Result<Option<Event>, LiveError> {
        Ok(match event {
            TabEvent::Observed { seen, is_left_out, began } => {
                if !Url::parse(&seen.url).is_ok_and(|url| url.origin() == origin.origin()) {
                    return Err(Fault::Forbidden.because("a page reported another origin's URL"));
                }
                // The tab may have been on other sites since, where the extension sees nothing.
                if began.is_none_or(|began| began - self.pressed > EFFECT_TIME.as_millis() as f64) {
                    self.position.forget_used_control();
                }
                Some(Event::Observed { page: Some(seen), failed: is_left_out })
            }
            TabEvent::Pressed { path, time } => {
                self.pressed = time;
                Some(Event::Pressed(path))
            }
            TabEvent::Interrupted => {
                self.position.forget_used_control();
                None
            }
            TabEvent::Sent { paused } => {
                let [method, url] = ["method", "url"].map(|key| text(&paused["request"][key]));
                let write =
                    Url::parse(url).ok().filter(|_| !permits_paused(&Guard::default(), &paused));
                write.map(|url| Event::Wrote { method: method.to_owned(), url })
            }
        })
    }
}
