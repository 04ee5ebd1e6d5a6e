//! Turning a tab's events into changes, and storing those.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use url::Url;

use super::graph_cache::GraphCache;
use super::{Position, RecordError, StateRef, step};
use crate::auth::is_login_page;
use crate::lexicon::{page_risk, url_says_sign_in};
use crate::model::{Change, Provenance, SiteKey};
use crate::page::{Observation, Ref};
use crate::secrets::Redactor;
use crate::store::Home;

/// Something that happened in a tab. Events are fed in the order in which they happened.
pub enum Event {
    /// The page was read. `page` is `None` if it is as it was, and `failed` says that the server
    /// answered with an error.
    Observed { page: Option<Box<Observation>>, failed: bool },
    /// A click or key press on these nested elements, the innermost first.
    Pressed(Vec<Ref>),
    /// The pointer was moved onto these nested elements.
    Hovered(Vec<Ref>),
    /// A write has left the tab.
    Wrote { method: String, url: Url },
}

/// Follows tabs through the graphs of their sites, and adds what those lack.
pub struct Recorder {
    home: Home,
    /// Whether changes are stored. If not, the recorder only tracks positions.
    stores: bool,
    /// The sites that may get a graph if they have none. Others, such as a sign-on service that a
    /// login passes through, get none.
    admitted: HashSet<SiteKey>,
    graphs: HashMap<SiteKey, GraphCache>,
    /// The states that have been added, in order.
    added: Vec<StateRef>,
}

impl Recorder {
    pub fn new(home: &Home, stores: bool) -> Self {
        let (admitted, graphs) = (HashSet::new(), HashMap::new());
        Self { home: home.clone(), stores, admitted, graphs, added: Vec::new() }
    }

    /// Allows a graph to be started for a site that has none.
    pub fn admit(&mut self, site: &SiteKey) {
        self.admitted.insert(site.clone());
    }

    /// Stores no change from now on.
    pub fn stop_storing(&mut self) {
        self.stores = false;
    }

    /// The states that it has added, in order.
    pub fn added(&self) -> &[StateRef] {
        &self.added
    }

    /// Closes graphs that have been open for long, so that a new crawl is seen and an old one can go.
    pub fn close_stale_graphs(&mut self) {
        self.graphs.retain(|_, graph| !graph.is_stale());
    }

    /// Closes every graph, so that the next event reads what others have stored meanwhile.
    pub fn close_graphs(&mut self) {
        self.graphs.clear();
    }

    /// Moves a tab's position on by one event. Returns the change that this has stored, if any.
    pub fn feed(
        &mut self,
        position: &mut Position,
        event: Event,
        by: Provenance,
        redactor: &Redactor,
    ) -> Result<Option<Change>, RecordError> {
        match event {
            Event::Pressed(path) => position.note_use(&path, false),
            Event::Hovered(path) => position.note_use(&path, true),
            Event::Wrote { method, url } => position.note_write(method, &url),
            Event::Observed { page: None, .. } if !position.has_used_control() => {}
            Event::Observed { page, failed } => {
                let before = page.map(|page| std::mem::replace(&mut position.page, *page));
                match recordable_url(&position.page) {
                    Some(url) if !failed => {
                        return self.follow(position, before, url, by, redactor);
                    }
                    _ => position.states.clear(),
                }
            }
        }
        Ok(None)
    }

    fn follow(
        &mut self,
        position: &mut Position,
        before: Option<Observation>,
        url: Url,
        by: Provenance,
        redactor: &Redactor,
    ) -> Result<Option<Change>, RecordError> {
        let site = SiteKey::of(&url);
        let graph = match self.graphs.entry(site.clone()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(closed) => closed.insert(GraphCache::open(&self.home, &site)?),
        };
        graph.touch();
        position.used.take_if(|used| used.site != site);
        let change = step::take(graph, redactor, url, position, before.as_ref())?;
        position.expire_use();
        if change.is_empty() || !self.stores || !(graph.has_root() || self.admitted.contains(&site))
        {
            return Ok(None);
        }

        let change = redactor.change(&change)?.into_owned();
        self.home.record(&site, by, &change)?;
        graph.apply(change.clone())?;
        for open in position.states.iter_mut().filter(|open| !open.stored) {
            (open.stored, open.state.new) = (true, true);
            let label = redactor.text(&open.state.label);
            self.added.push(StateRef { label, ..open.state.clone() });
        }
        Ok(Some(change))
    }
}

/// A page's URL, if it is one that a later walk could load to get this page.
fn recordable_url(page: &Observation) -> Option<Url> {
    let url = Url::parse(&page.url).ok().filter(|url| url.scheme().starts_with("http"))?;
    let login_stands_in =
        is_login_page(page) && url.path() != "/" && !url_says_sign_in(url.as_str());
    (!login_stands_in && page_risk(&url).is_none()).then_some(url)
}
