//! A whole graph in memory, with every possible end of a route.

use std::collections::{BTreeMap, HashMap, HashSet};

use url::Url;

use super::url_patterns::{Granularity, UrlPattern, UrlPatterns};
use super::{Detail, GoalRoute, Outline, mask};
use crate::auth::is_login_state;
use crate::lexicon::{Cue, Phrase};
use crate::model::{Action, Address, Control, CrawlReport, State, StateId, Step, Target};
use crate::query::Routes;
use crate::query::records::KnownRecords;
use crate::store::{Graph, StoreError};

pub struct LoadedGraph {
    pub states: BTreeMap<StateId, State>,
    pub(super) routes: HashMap<StateId, Vec<Step>>,
    shows: HashMap<Address, StateId>,
    pub(super) start: Option<Url>,
    pub actions: Vec<Action>,
    pub(super) records: KnownRecords,
    pub(super) report: CrawlReport,
}

/// A state, or a control on it, as the end of a route.
#[derive(Clone, Copy)]
pub struct RouteEnd<'s> {
    pub state: &'s State,
    pub control: Option<&'s Control>,
    /// The URL where the browser ends up, or the URL of the downloaded file.
    pub url: &'s str,
}

impl LoadedGraph {
    pub fn of(graph: &Graph) -> Result<Self, StoreError> {
        let contents = graph.contents()?;
        let states: BTreeMap<_, _> =
            contents.states.into_iter().map(|state| (state.id.clone(), state)).collect();
        Ok(Self {
            routes: Routes::from(graph, None)?.to(states.keys())?,
            states,
            shows: contents.addresses.into_iter().collect(),
            start: Url::parse(&graph.report().start).ok(),
            actions: graph.actions()?.to_vec(),
            records: KnownRecords::of(graph)?,
            report: graph.report().clone(),
        })
    }

    /// The most that an outline of it can hold.
    pub fn detail(&self) -> Detail {
        if self.report.errors_recorded { Detail::Full } else { Detail::Basic }
    }

    /// Whether its crawl stopped early.
    pub fn is_cut(&self) -> bool {
        self.report.cut().is_some()
    }

    /// The warning for comparing it with a golden snapshot that holds more than its crawl recorded.
    pub fn warning_for(&self, golden: &Outline) -> Option<String> {
        let warning = "this crawl is from an earlier release, which recorded less than the golden snapshot holds; crawl again";
        (self.detail() < golden.detail).then(|| warning.to_owned())
    }

    /// The state that an address is known to show.
    pub fn state_at(&self, address: &Address) -> Option<&State> {
        self.states.get(self.shows.get(address)?)
    }

    /// Leaves out the pages that refused the crawl, and all that is on them.
    pub fn without_refusals(mut self) -> Self {
        let refused = self.states.values().filter(|state| is_refusal(state));
        let refused: HashSet<_> = refused.map(|state| state.id.clone()).collect();
        self.states.retain(|id, state| !refused.contains(state.within.as_ref().unwrap_or(id)));
        self.actions.retain(|action| self.states.contains_key(&action.state));
        self
    }

    /// The state that a control is known to lead to.
    pub fn target(&self, control: &Control) -> Option<&State> {
        self.states.get(match control.outcome.target.as_ref()? {
            Target::State(id) => id,
            Target::Address(address) => self.shows.get(address)?,
        })
    }

    pub(super) fn pattern(&self, url: &str) -> UrlPattern {
        UrlPattern::of(url, self.start.as_ref())
    }

    /// The pattern of each page, as a golden snapshot names it.
    pub fn page_patterns(&self) -> Vec<(&State, String)> {
        let patterns = UrlPatterns::new(self, Granularity::Template, Detail::Full);
        let pages = self.states.values().filter(|state| state.within.is_none());
        pages.map(|page| (page, patterns.of_state(page))).collect()
    }

    /// Every end. A link that redirects gives two: the URL that it names and the one that it reaches.
    fn ends(&self) -> impl Iterator<Item = RouteEnd<'_>> {
        self.states.values().filter(|state| state.error.is_none()).flat_map(move |state| {
            let by_control = state.controls.iter().flat_map(move |control| {
                let reached = self.target(control).map(|target| target.url.as_str());
                let named = control.href.as_deref();
                let url = named.or(reached).unwrap_or(&state.url);
                let urls = [Some(url), reached.filter(|&reached| reached != url)];
                urls.into_iter().flatten().map(move |url| RouteEnd {
                    state,
                    control: Some(control),
                    url,
                })
            });
            by_control.chain([RouteEnd { state, control: None, url: &state.url }])
        })
    }

    /// Whether any end fits, reachable or not, and the shortest route to one that does.
    pub fn search(&self, goal: &str, fits: impl Fn(&RouteEnd<'_>) -> bool) -> (bool, GoalRoute) {
        let ends: Vec<_> = self.ends().filter(fits).collect();
        let clicks = |end: &RouteEnd<'_>| {
            Some(self.routes.get(&end.state.id)?.len() + usize::from(end.control.is_some()))
        };
        let fewest = ends.iter().filter_map(clicks).min();
        // Ties are broken by masked text, as ids differ from crawl to crawl.
        let nearest = ends.iter().filter(|end| clicks(end) == fewest).filter_map(|end| {
            let steps = self.routes.get(&end.state.id)?.iter().map(|step| &step.control);
            let names = steps
                .chain(end.control)
                .map(|control| mask::label(&control.name))
                .collect::<Vec<_>>();
            Some((names, self.pattern(end.url).to_string()))
        });
        let (route, pattern) = nearest.min().unzip();
        (!ends.is_empty(), GoalRoute { goal: goal.into(), route, ends: pattern, right: Vec::new() })
    }

    /// The shortest route in this graph to the URL and the last control of an earlier route.
    pub(super) fn retrace(&self, old: &GoalRoute) -> GoalRoute {
        let (Some(route), Some(ends)) = (&old.route, &old.ends) else { return old.clone() };
        let fits = |end: &RouteEnd<'_>| {
            self.pattern(end.url).to_string() == *ends
                && end.control.map(|control| mask::label(&control.name)).as_ref() == route.last()
        };
        self.search(&old.goal, fits).1
    }
}

/// Whether a page refused its visitor: by its status, by asking for a login, or by saying so and
/// showing little else.
pub fn is_refusal(state: &State) -> bool {
    /// The most characters of a page that only turns its visitor away.
    const SHORT: usize = 600;
    let mut texts = state.headings.iter().chain(&state.text);
    let is_bare = state.main_form().is_none()
        && state.collections.iter().all(|list| list.secondary || list.is_short())
        && texts.clone().map(String::len).sum::<usize>() < SHORT;
    matches!(state.status, Some(401 | 403))
        || (state.within.is_none()
            && (is_login_state(state)
                || (is_bare && texts.any(|it| Phrase::new(it).mentions(Cue::Denied)))))
}
