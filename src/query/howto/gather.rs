//! Taking candidates for a goal from the indexes. Their number is bounded, whatever the graph's size.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::goal::ParsedGoal;
use crate::lexicon::TextPattern;
use crate::model::{Address, Control, ControlId, ControlKind, Skip, State, StateId};
use crate::query::constrained::LastClick;
use crate::query::routes::{Predecessor, Routes, controls_of};
use crate::store::{
    CLICK_COST, Graph, Parts, Resolved, StoreError, TextSources, UNSTEADY_COST, query_file,
};

/// How many states are taken for the goal's words in their titles and forms.
const STATES: usize = 40;

/// How many controls are taken for their own words, and how many more for their state's words.
const CONTROLS: usize = 80;

/// A control on a state, or the start itself.
#[derive(Clone, Copy)]
pub struct Candidate<'p> {
    /// None for the start, which takes no click.
    pub control: Option<&'p Control>,
    pub host: &'p State,
    /// The page under the host state, if the host is a dialog, menu, tab or panel.
    pub page: Option<&'p State>,
    /// The state that the control leads to.
    pub opens: Option<&'p State>,
    /// The length of the shortest route. None if the host cannot be reached.
    pub clicks: Option<usize>,
    /// The cost of the route that is given. None if no route passes and avoids the waypoints.
    pub cost: Option<u32>,
    /// The control's position in the host state.
    pub position: usize,
}

impl<'p> Candidate<'p> {
    pub fn label(&self) -> &'p str {
        self.control.map_or(self.host.name(), |control| &control.name)
    }

    /// The URL that it leads to.
    pub fn url(&self) -> Option<&'p str> {
        let href = self.control.and_then(|control| control.href.as_deref());
        let shown = if self.opens_shared_view() { Some(self.host) } else { self.opens };
        shown.map(|state| state.url.as_str()).or(href)
    }

    /// Whether it is a page's own button for a dialog or panel that is stored with another page.
    fn opens_shared_view(&self) -> bool {
        let page = self.host.within.as_ref().unwrap_or(&self.host.id);
        self.control.is_some_and(|control| !control.navigation && control.href.is_none())
            && self.opens.and_then(|view| view.within.as_ref()).is_some_and(|own| own != page)
    }

    /// A key that all candidates with the same destination share.
    pub fn destination(&self) -> String {
        match (self.opens, self.url()) {
            (Some(view), _) if self.opens_shared_view() => format!("{} {}", self.host.id, view.id),
            (Some(state), _) => state.id.0.clone(),
            (None, Some(url)) => Address::parse(url).map_or(url.to_owned(), |at| at.to_string()),
            (None, None) => self.control.map(Control::id).unwrap_or_default().0,
        }
    }

    /// Its control, as the last click of a route.
    pub fn last_click(&self) -> LastClick<'p> {
        let opens = self.opens.map(|state| &state.id);
        LastClick { host: &self.host.id, control: self.control, opens }
    }

    /// Orders the ways to one destination, the best first.
    pub fn route_rank(&self) -> u32 {
        self.cost.unwrap_or(u32::MAX)
    }

    /// Breaks ties: the best route first, then in document order.
    pub fn order(&self) -> impl Ord + 'p {
        (self.route_rank(), self.host.url.len(), &self.host.id, self.position)
    }
}

/// The candidates, and all that judging them needs.
pub struct Pool {
    start: Option<StateId>,
    placed: BTreeSet<(StateId, ControlId)>,
    controls: BTreeMap<ControlId, Resolved>,
    states: BTreeMap<StateId, State>,
    orders: BTreeMap<StateId, Vec<ControlId>>,
    predecessors: HashMap<StateId, Predecessor>,
    unsteady: HashMap<StateId, Vec<u8>>,
}

impl Pool {
    pub fn gather(
        graph: &Graph,
        routes: &Routes<'_>,
        goal: Option<&ParsedGoal>,
        pattern: Option<&TextPattern>,
        also: &TextSources,
    ) -> Result<Self, StoreError> {
        let (mut loose, mut placed) = (Vec::new(), BTreeSet::new());
        if let Some(goal) = goal {
            let best = goal.controls.best(CONTROLS, |_, mask| goal.rough_score(mask));
            loose.extend(best.into_iter().map(|id| ControlId(id.to_owned())));
            placed = by_state(graph, routes, goal)?;
        }
        placed.extend(also.controls.iter().cloned());
        placed.extend(routes.predecessors(&also.states)?.into_values().filter_map(|way| way.from));
        if let Some(pattern) = pattern {
            let rows = graph.select(query_file!("control_names"), &[])?;
            let fitting = rows.iter().filter(|row| pattern.is_match(&row.text("name")));
            loose.extend(fitting.map(|row| ControlId(row.text("control"))));
        }
        // A control is scored on its nearest state, and may then be reached through a steadier one.
        let hosts = routes.hosts(&loose)?.into_iter().chain(routes.steady_hosts(&loose)?);
        placed.extend(hosts.map(|(control, host)| (host, control)));

        let start = routes.start.as_ref().map(|start| start.id.clone());
        let mut controls = graph.controls(placed.iter().map(|(_, control)| control))?;
        // A plain link whose address answered with a file is a download.
        for Resolved { control, unvisited, .. } in controls.values_mut() {
            control.outcome.skipped = control.outcome.skipped.or(*unvisited);
        }
        // An answer uses the best route to the state that its control opens.
        let opened =
            routes.predecessors(controls.values().filter_map(|found| found.leads_to.as_ref()))?;
        // Drop a missing or recently failed control if its target state has a route.
        placed.retain(|(host, id)| {
            let Some(Resolved { control, leads_to: Some(to), .. }) = controls.get(id) else {
                return true;
            };
            let failed = graph
                .track_record(host, control)
                .is_some_and(|own| own.last_failure > own.last_success);
            !((failed || control.outcome.skipped == Some(Skip::Missing)) && opened.contains_key(to))
        });
        placed.extend(opened.into_values().filter_map(|way| way.from));
        let more =
            placed.iter().map(|(_, control)| control).filter(|id| !controls.contains_key(id));
        let more = graph.controls(more)?;
        controls.extend(more);
        let hosts = || placed.iter().map(|(host, _)| host);
        let opened = controls.values().filter_map(|found| found.leads_to.as_ref());
        let mut states = graph.states(hosts().chain(opened).chain(&start), Parts::FORMS)?;
        let pages = states.values().filter_map(|state| state.within.as_ref());
        let pages = graph.states(pages.filter(|page| !states.contains_key(page)), Parts::HEAD)?;
        states.extend(pages);
        let (orders, unsteady) = (controls_of(graph, hosts())?, graph.unsteady_penalties(hosts())?);
        let opened = controls.values().filter_map(|found| found.leads_to.as_ref());
        let predecessors = routes.predecessors(hosts().chain(opened).chain(&start))?;
        Ok(Self { start, placed, controls, states, orders, predecessors, unsteady })
    }

    /// The candidates, each with the cost of its route.
    pub fn candidates(&self, routes: &Routes<'_>) -> Vec<Candidate<'_>> {
        let cost = |candidate: &Candidate<'_>| {
            let host = &candidate.host.id;
            let before =
                routes.cost_before(candidate.last_click(), self.predecessors.get(host)?)?;
            let penalty = self.unsteady.get(host).and_then(|all| all.get(candidate.position));
            let click = CLICK_COST + UNSTEADY_COST * u32::from(penalty.copied().unwrap_or(0));
            Some(before + candidate.control.map_or(0, |_| click))
        };
        self.without_costs().map(|one| Candidate { cost: cost(&one), ..one }).collect()
    }

    /// The fewest clicks that lead to what a control does. The best way into a state stands for all
    /// ways into it, so that a steady route does not lower its score.
    fn fewest_clicks(&self, host: &StateId, id: &ControlId, to: Option<&StateId>) -> Option<usize> {
        let through_host = self.predecessors.get(host)?.fewest_clicks + 1;
        let is_own =
            |way: &&Predecessor| way.from.as_ref().is_some_and(|it| (&it.0, &it.1) == (host, id));
        let way = to.and_then(|to| self.predecessors.get(to)).filter(is_own);
        Some(way.map_or(through_host, |way| way.fewest_clicks.clamp(1, through_host)))
    }

    fn without_costs(&self) -> impl Iterator<Item = Candidate<'_>> {
        let start =
            self.start.as_ref().and_then(|start| self.states.get(start)).map(|host| Candidate {
                control: None,
                host,
                page: None,
                opens: Some(host),
                clicks: Some(0),
                cost: None,
                position: 0,
            });
        let placed = self.placed.iter().filter_map(|(host, id)| {
            let (Resolved { control, leads_to, .. }, host) =
                (self.controls.get(id)?, self.states.get(host)?);
            // Skip submit buttons: the answer is the route to the form, so its fields are shown.
            let sends = |form: &crate::model::Form| {
                !form.fields.is_empty() && form.submit_buttons.contains(&control.name)
            };
            if control.kind == ControlKind::Submit && host.forms.iter().any(sends) {
                return None;
            }
            let opens = leads_to.as_ref().and_then(|state| self.states.get(state));
            if opens.is_some_and(|state| state.error.is_some() || state.status.is_some()) {
                return None;
            }
            Some(Candidate {
                control: Some(control),
                host,
                page: host.within.as_ref().and_then(|page| self.states.get(page)),
                opens,
                clicks: self.fewest_clicks(&host.id, id, leads_to.as_ref()),
                cost: None,
                position: self.orders.get(&host.id)?.iter().position(|own| own == id)?,
            })
        });
        start.into_iter().chain(placed)
    }
}

/// The controls that lead to the states with the goal's words, and those states' own controls that
/// have such words too.
fn by_state(
    graph: &Graph,
    routes: &Routes<'_>,
    goal: &ParsedGoal,
) -> Result<BTreeSet<(StateId, ControlId)>, StoreError> {
    let best = goal.states.best(STATES, |_, mask| goal.rough_score(mask));
    let states: Vec<_> = best.into_iter().map(|id| StateId(id.to_owned())).collect();
    let mut orders = controls_of(graph, &states)?;
    let mut pairs = Vec::new();
    for state in &states {
        for control in orders.remove(state).unwrap_or_default() {
            let own = goal.controls.mask(&control.0);
            if own != 0 {
                let rough_score = goal.rough_score(own | goal.states.mask(&state.0))
                    + 0.2 * goal.rough_score(own);
                pairs.push((
                    rough_score + if goal.has_verb(own) { 0.3 } else { 0.0 },
                    state,
                    control,
                ));
            }
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let on_states =
        pairs.into_iter().take(CONTROLS).map(|(_, state, control)| (state.clone(), control));
    let ways_in =
        routes.predecessors(&states)?.into_values().filter_map(|predecessor| predecessor.from);
    Ok(on_states.chain(ways_in).collect())
}
