//! Knowing which state a tab is in, and adding what browsing finds to the site's graph.

mod atlas;
mod step;
mod trail;

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::atlas::GraphCache;
pub use self::trail::{Trail, judge};
use super::LiveError;
use super::session::Session;
use crate::model::{Provenance, SiteKey};
use crate::page::Observation;
use crate::store::Home;

/// A state of the graph.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Here {
    pub id: String,
    pub label: String,
    /// Whether browsing has just added it to the graph.
    pub new: bool,
}

/// What a session knows of the graphs of the sites that it is on.
pub struct Memory {
    home: Home,
    records: bool,
    /// The sites that may get a graph if they have none. Others, such as a sign-on service that a
    /// login passes through, get none.
    admitted: HashSet<SiteKey>,
    atlases: HashMap<SiteKey, GraphCache>,
    news: Vec<Here>,
    pub new_states: usize,
}

impl Memory {
    pub fn new(home: &Home, records: bool) -> Self {
        let (admitted, atlases, news) = Default::default();
        Self { home: home.clone(), records, admitted, atlases, news, new_states: 0 }
    }

    pub fn admit(&mut self, site: &SiteKey) {
        self.admitted.insert(site.clone());
    }

    /// The states that were added since the last call.
    pub fn take_news(&mut self) -> Vec<Here> {
        std::mem::take(&mut self.news)
    }

    /// Closes graphs that have been open for long, so that a new crawl is seen and an old one can go.
    pub fn tidy(&mut self) {
        self.atlases.retain(|_, atlas| !atlas.is_stale());
    }

    pub fn forget(&mut self) {
        self.atlases.clear();
    }
}

impl Session {
    /// Reads the current tab if it has changed, and remembers how it got there.
    pub(super) async fn catch_up(&mut self, by: Provenance) -> Result<(), LiveError> {
        self.read(by, false).await
    }

    /// The same. With `fresh`, the outline is read in any case.
    pub(super) async fn read(&mut self, by: Provenance, fresh: bool) -> Result<(), LiveError> {
        self.page.journal.drain();
        self.take_presses(by);
        let glance = self.page.glance(fresh).await?;
        self.masks.learn_passwords(&glance.passwords);
        self.masks.learn_cookies(self.cookies().await?);
        self.page.journal.drain();
        if !self.page.journal.presses.is_empty() {
            // A person has pressed meanwhile, before or after this reading. The next will tell.
            self.page.now.stamp.clear();
        } else if glance.seen.is_some() || self.page.trail.used.is_some() {
            self.remember(glance.seen, u64::MAX, by);
        }
        Ok(())
    }

    /// Forgets how the tab got where it is, after pwg has walked or signed in by itself.
    pub(super) fn lose_track(&mut self) {
        self.page.journal.drain();
        for press in self.page.journal.presses.drain(..) {
            self.masks.learn_passwords(&press.passwords);
        }
        self.page.trail = Trail::default();
        self.page.now.stamp.clear();
    }

    /// Notes the controls that have been pressed. What one press saw is where the last one led.
    pub(super) fn take_presses(&mut self, by: Provenance) {
        for press in std::mem::take(&mut self.page.journal.presses) {
            self.masks.learn_passwords(&press.passwords);
            if press.seen.is_some() || self.page.trail.used.is_some() {
                self.remember(press.seen, press.count, by);
            }
            self.page.trail.note_use(&press.path, false, press.count);
        }
    }

    /// Follows the tab to what it shows now. Requests up to the journal's `count` came before that.
    fn remember(&mut self, now: Option<Observation>, count: u64, by: Provenance) {
        let page = &mut self.page;
        let sent = page.tab.activity().take_sent().into_iter().map(String::from).collect();
        let since = page.trail.used.as_ref().map_or(count, |used| used.count);
        let between = page.journal.since(since).filter(|request| request.number <= count);
        page.trail.note_writes(sent, between);
        let failed = page.tab.activity().error_status().is_some();
        let step = step::Step { redactor: &self.masks.redactor, by, failed };
        if let Err(error) = self.memory.follow(&mut page.trail, now, &step) {
            self.notes.push(format!("This step was not added to the graph: {error}."));
        }
    }
}
