//! A whole graph in memory, with every possible end of a route.

use std::collections::{BTreeMap, HashMap};

use url::Url;

use super::url_patterns::UrlPattern;
use super::{GoalRoute, mask};
use crate::model::{Address, Control, State, StateId, Step, Target};
use crate::query::Routes;
use crate::store::{Graph, StoreError};

pub struct LoadedGraph {
    pub states: BTreeMap<StateId, State>,
    pub(super) routes: HashMap<StateId, Vec<Step>>,
    shows: HashMap<Address, StateId>,
    start: Option<Url>,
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
        })
    }

    /// The state that a control is known to lead to.
    pub(super) fn target(&self, control: &Control) -> Option<&State> {
        self.states.get(match control.outcome.target.as_ref()? {
            Target::State(id) => id,
            Target::Address(address) => self.shows.get(address)?,
        })
    }

    pub(super) fn pattern(&self, url: &str) -> UrlPattern {
        UrlPattern::of(url, self.start.as_ref())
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
