//! The states of a site, reduced to what actions are derived from, and how they lead to each other.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use url::Url;

use super::rows::List;
use super::wording::Wording;
use crate::model::{Address, Change, Control, Skip, State, StateId, StateKind, Target};

/// A navigation link that this many pages have is part of a menu, and not a "Next" or "Up".
const MENU_PAGES: usize = 3;

/// A state without its text, and with its lists reduced.
pub struct StateSummary {
    pub state: State,
    pub url: Url,
    pub lists: Vec<List>,
    /// The fewest clicks from the root.
    pub depth: usize,
}

/// A control, with the state that it is on.
#[derive(Clone, Copy)]
pub struct Placed<'s> {
    pub host: &'s StateSummary,
    pub control: &'s Control,
}

pub struct Site {
    pub root: StateId,
    pub start: Url,
    pub wording: Wording,
    states: BTreeMap<StateId, StateSummary>,
    addresses: HashMap<Address, StateId>,
    unvisited: HashMap<Address, Skip>,
    /// For each state, the controls that lead to it, as their state and their position in it.
    openers: HashMap<StateId, Vec<(StateId, usize)>>,
}

impl StateSummary {
    /// None if the state's URL is no absolute URL, as an imported one may be.
    pub fn of(mut state: State) -> Option<Self> {
        let (url, lists) = (Url::parse(&state.url).ok()?, List::all(&state));
        (state.text, state.collections) = (Vec::new(), Vec::new());
        state.headings.truncate(1);
        let mut targets = HashSet::new();
        state.controls.retain(|control| {
            let page = control.href.as_deref().and_then(Address::parse);
            !control.inline || page.is_none_or(|page| targets.insert(page))
        });
        Some(Self { state, url, lists, depth: usize::MAX })
    }

    pub fn is_page(&self) -> bool {
        self.state.kind == StateKind::Page || self.state.within.is_none()
    }

    pub fn heading(&self) -> &str {
        self.state.headings.first().map_or("", String::as_str)
    }

    pub fn main_list(&self) -> Option<&List> {
        self.lists.iter().find(|list| list.is_main)
    }
}

impl Site {
    /// None if there is no state.
    pub fn new(outline: Change, states: Vec<StateSummary>) -> Option<Self> {
        let wording = Wording::new(states.iter().filter(|it| it.is_page()).map(|it| &it.state));
        let states: BTreeMap<_, _> =
            states.into_iter().map(|summary| (summary.state.id.clone(), summary)).collect();
        let root = outline.root.and_then(|root| states.get(&root)).or(states.values().next())?;
        let mut site = Self {
            root: root.state.id.clone(),
            start: root.url.clone(),
            wording,
            addresses: outline.addresses.into_iter().collect(),
            unvisited: outline.unvisited.into_iter().collect(),
            openers: HashMap::new(),
            states,
        };
        site.link_states();
        Some(site)
    }

    /// Finds each state's openers and its depth.
    fn link_states(&mut self) {
        let mut openers = HashMap::<_, Vec<_>>::new();
        let mut edges = HashMap::<_, Vec<_>>::new();
        for (id, host) in &self.states {
            for (position, control) in host.state.controls.iter().enumerate() {
                let Some(to) = self.leads_to(control).map(|to| &to.state.id) else { continue };
                if to != id {
                    openers.entry(to.clone()).or_default().push((id.clone(), position));
                    edges.entry(id.clone()).or_default().push(to.clone());
                }
            }
        }
        self.openers = openers;
        let mut queue = VecDeque::from([(self.root.clone(), 0)]);
        while let Some((id, depth)) = queue.pop_front() {
            let Some(to) = self.states.get_mut(&id).filter(|to| to.depth > depth) else { continue };
            to.depth = depth;
            queue.extend(edges.remove(&id).into_iter().flatten().map(|next| (next, depth + 1)));
        }
    }

    pub fn states(&self) -> impl Iterator<Item = &StateSummary> {
        self.states.values()
    }

    pub fn pages(&self) -> impl Iterator<Item = &StateSummary> {
        self.states().filter(|summary| summary.is_page())
    }

    /// The page that a dialog, menu, tab or panel is on, or a page itself.
    pub fn page_of<'s>(&'s self, summary: &'s StateSummary) -> &'s StateSummary {
        summary.state.within.as_ref().and_then(|id| self.states.get(id)).unwrap_or(summary)
    }

    pub fn page_at(&self, url: &Url) -> Option<&StateSummary> {
        self.states.get(self.addresses.get(&Address::of(url))?)
    }

    pub fn leads_to(&self, control: &Control) -> Option<&StateSummary> {
        match control.outcome.target.as_ref()? {
            Target::State(id) => self.states.get(id),
            Target::Address(address) => self.states.get(self.addresses.get(address)?),
        }
    }

    /// Why a control was not used, or its address not visited.
    pub fn skipped(&self, control: &Control) -> Option<Skip> {
        control.outcome.skipped.or_else(|| match control.outcome.target.as_ref()? {
            Target::Address(address) => self.unvisited.get(address).copied(),
            Target::State(_) => None,
        })
    }

    /// The controls that lead to a state.
    pub fn openers(&self, summary: &StateSummary) -> impl Iterator<Item = Placed<'_>> + use<'_> {
        let places = self.openers.get(&summary.state.id).into_iter().flatten();
        places.filter_map(|(id, position)| {
            let host = self.states.get(id)?;
            Some(Placed { host, control: host.state.controls.get(*position)? })
        })
    }

    /// Whether the site's menus link to a page.
    pub fn is_in_menu(&self, page: &StateSummary) -> bool {
        let links = self.openers(page).filter(|link| link.control.navigation);
        let mut hosts = HashSet::new();
        links.filter(|link| hosts.insert(&link.host.state.id)).nth(MENU_PAGES - 1).is_some()
    }
}
