//! Taking candidates for a goal from the indexes. Their number is bounded, whatever the graph's size.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::lookup::Lookup;
use crate::actions::{ActionsByState, Arrival};
use crate::lexicon::TextPattern;
use crate::model::{ControlId, ControlKind, Skip, State, StateId};
use crate::query::constrained::LastClick;
use crate::query::rank::{Candidate, ParsedGoal, meant_submit};
use crate::query::routes::{Predecessor, Routes, controls_of};
use crate::store::{
    CLICK_COST, Graph, Node, Parts, Resolved, StoreError, TextSources, UNSTEADY_COST, query_file,
};

/// How many states are taken for the goal's words in their titles and forms.
const STATES: usize = 40;

/// How many controls are taken for their own words, and how many more for their state's words.
const CONTROLS: usize = 80;

impl<'p> Candidate<'p> {
    /// Its control, as the last click of a route.
    pub fn last_click(&self) -> LastClick<'p> {
        let opens = self.opens.map(|state| &state.id);
        LastClick { host: &self.host.id, control: self.control, opens }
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
        goal: Option<&mut ParsedGoal>,
        pattern: Option<&TextPattern>,
        also: &TextSources,
    ) -> Result<Self, StoreError> {
        let (mut loose, mut placed) = (Vec::new(), BTreeSet::new());
        if let Some(goal) = goal {
            let found = Lookup::of(graph, goal)?;
            let best = found.controls.best(CONTROLS, |_, mask| found.rough_score(mask));
            loose.extend(best.into_iter().map(|id| ControlId(id.to_owned())));
            placed = by_state(graph, routes, &found)?;
        }
        placed.extend(also.controls.iter().cloned());
        placed.extend(routes.predecessors(&also.states)?.into_values().filter_map(|way| way.from));
        if let Some(pattern) = pattern {
            let rows = graph.select(query_file!("control_names"), &[])?;
            let fitting = rows.iter().filter(|row| pattern.is_match(&row.text("name")));
            let fitting: Vec<_> = fitting.map(|row| ControlId(row.text("control"))).collect();
            placed.extend(ways_to_forms(graph, routes, &fitting)?);
            loose.extend(fitting);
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

    /// The candidates, each with the cost of its route and with its action.
    pub fn candidates<'p>(
        &'p self,
        routes: &Routes<'_>,
        actions: &ActionsByState<'p>,
        goal: Option<&ParsedGoal>,
    ) -> Vec<Candidate<'p>> {
        let action = |&Candidate { host, control, opens, .. }: &Candidate<'_>| {
            let form = opens.and_then(|state| meant_submit(goal, state));
            actions.carried_out(&Arrival { host, control, opens, form })
        };
        let cost = |candidate: &Candidate<'_>| {
            let host = &candidate.host.id;
            let before =
                routes.cost_before(candidate.last_click(), self.predecessors.get(host)?)?;
            let penalty = self.unsteady.get(host).and_then(|all| all.get(candidate.position));
            let click = CLICK_COST + UNSTEADY_COST * u32::from(penalty.copied().unwrap_or(0));
            Some(before + candidate.control.map_or(0, |_| click))
        };
        // A button that is disabled until a row is selected counts only where it is enabled.
        let is_disabled = |one: &Candidate<'_>| {
            one.control.is_some_and(|it| it.outcome.skipped == Some(Skip::Disabled))
        };
        let button =
            |one: &Candidate<'p>| (one.host.within.as_ref().unwrap_or(&one.host.id), one.label());
        let enabled: HashSet<_> =
            self.without_costs().filter(|one| !is_disabled(one)).map(|one| button(&one)).collect();
        let usable = self
            .without_costs()
            .filter(|one| !(is_disabled(one) && enabled.contains(&button(one))));
        usable.map(|one| Candidate { cost: cost(&one), action: action(&one), ..one }).collect()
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
        let start = self
            .start
            .as_ref()
            .and_then(|start| self.states.get(start))
            .map(|host| Candidate { clicks: Some(0), ..Candidate::new(None, host, Some(host)) });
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
                page: host.within.as_ref().and_then(|page| self.states.get(page)),
                clicks: self.fewest_clicks(&host.id, id, leads_to.as_ref()),
                position: self.orders.get(&host.id)?.iter().position(|own| own == id)?,
                ..Candidate::new(Some(control), host, opens)
            })
        });
        start.into_iter().chain(placed)
    }
}

/// The controls that lead to the states whose forms some of these controls send.
fn ways_to_forms(
    graph: &Graph,
    routes: &Routes<'_>,
    controls: &[ControlId],
) -> Result<Vec<(StateId, ControlId)>, StoreError> {
    let all = graph.controls(controls)?;
    let buttons = all.iter().filter(|(_, found)| found.control.kind == ControlKind::Submit);
    let buttons = graph.bind("control", Node::Control, Vec::from_iter(buttons.map(|(id, _)| id)));
    let rows = graph.select(query_file!("control_states"), &[buttons])?;
    let states: Vec<_> = rows.iter().map(|row| StateId(row.text("state"))).collect();
    Ok(routes.predecessors(&states)?.into_values().filter_map(|way| way.from).collect())
}

/// The controls that lead to the states with the goal's words, and those states' own controls that
/// have such words too.
fn by_state(
    graph: &Graph,
    routes: &Routes<'_>,
    found: &Lookup<'_>,
) -> Result<BTreeSet<(StateId, ControlId)>, StoreError> {
    let best = found.states.best(STATES, |_, mask| found.rough_score(mask));
    let states: Vec<_> = best.into_iter().map(|id| StateId(id.to_owned())).collect();
    let mut orders = controls_of(graph, &states)?;
    let mut pairs = Vec::new();
    for state in &states {
        for control in orders.remove(state).unwrap_or_default() {
            let own = found.controls.mask(&control.0);
            if own != 0 {
                let rough_score = found.rough_score(own | found.states.mask(&state.0))
                    + 0.2 * found.rough_score(own);
                pairs.push((
                    rough_score + if found.has_verb(own) { 0.3 } else { 0.0 },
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
