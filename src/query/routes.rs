//! Routes from a start: stored ones from the root, else found in the whole network.
//!
//! A shortest route has the fewest clicks. A steady route takes a click more to avoid a link that
//! may soon be gone, such as one in a feed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use super::addresses::state_at;
use super::constrained::{ConstrainedRoutes, LastClick};
use super::network::{Network, Searched};
use super::penalties::EdgePenalties;
use super::waypoints::Waypoints;
use crate::lexicon::fold;
use crate::model::{Control, ControlId, Gesture, State, StateId, Step, cut_to, hide_login};
pub use crate::store::Predecessor;
use crate::store::{Graph, Node, Parts, Row, StoreError, query_file};

/// Which routes are the best.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Preference {
    Shortest,
    Steady,
}

/// The best routes from one state.
pub struct Routes<'g> {
    graph: &'g Graph,
    preference: Preference,
    /// The routes that pass and avoid the user's waypoints, if there are any.
    constrained: Option<ConstrainedRoutes>,
    /// None only in a graph with no states.
    pub start: Option<State>,
    /// Warnings about the start that the user gave.
    pub warnings: Vec<String>,
    /// Whether that start is not in the graph, so that routes begin at the root.
    pub start_is_unknown: bool,
    /// The result of a search, unless the stored routes apply.
    searched: Option<Searched>,
    /// A cache of stored last steps, since one question asks for many of them repeatedly.
    looked_up: Mutex<HashMap<StateId, Option<Predecessor>>>,
}

impl<'g> Routes<'g> {
    /// The shortest routes from the state at a URL or a path, else from the root.
    pub fn from(graph: &'g Graph, start: Option<&str>) -> Result<Self, StoreError> {
        Self::from_url(graph, start, Preference::Shortest)
    }

    /// Like [`Self::from`], for steady routes.
    pub fn steady(graph: &'g Graph, start: Option<&str>) -> Result<Self, StoreError> {
        Self::from_url(graph, start, Preference::Steady)
    }

    fn from_url(
        graph: &'g Graph,
        start: Option<&str>,
        preference: Preference,
    ) -> Result<Self, StoreError> {
        let start = start.map(str::trim).filter(|start| !start.is_empty());
        let found = start.map(|start| state_at(graph, start)).transpose()?.flatten();
        let mut routes = match found.as_ref().or(graph.root()) {
            Some(id) => Self::from_state(graph, id, &[], preference)?,
            None => Self::new(graph, None, None)?,
        };
        if let (Some(start), None) = (start, found) {
            let (start, root) = (hide_login(start), routes.start_url().unwrap_or_default());
            routes.start_is_unknown = true;
            routes.warnings.push(format!("{start} is not in the graph, so routes begin at {root}"));
        }
        Ok(routes)
    }

    /// The shortest routes from a state that use none of the controls in `avoid`. Controls that failed
    /// recently are avoided too, where the detour is short.
    pub fn between(
        graph: &'g Graph,
        start: &StateId,
        avoid: &[(StateId, Control)],
    ) -> Result<Self, StoreError> {
        Self::from_state(graph, start, avoid, Preference::Shortest)
    }

    /// Like [`Self::between`], for steady routes.
    pub fn steady_between(
        graph: &'g Graph,
        start: &StateId,
        avoid: &[(StateId, Control)],
    ) -> Result<Self, StoreError> {
        Self::from_state(graph, start, avoid, Preference::Steady)
    }

    fn from_state(
        graph: &'g Graph,
        start: &StateId,
        avoid: &[(StateId, Control)],
        preference: Preference,
    ) -> Result<Self, StoreError> {
        let penalties = EdgePenalties::of(graph, avoid)?;
        if Some(start) == graph.root() {
            // Stored routes that use no penalised edge are still the best.
            let stored = Self { preference, ..Self::new(graph, Some(start), None)? };
            let controls = graph.controls(penalties.controls())?;
            let beyond =
                stored.predecessors(controls.values().filter_map(|it| it.leads_to.as_ref()))?;
            if !beyond
                .values()
                .flat_map(|predecessor| &predecessor.from)
                .any(|edge| penalties.has(edge))
            {
                return Ok(stored);
            }
        }
        let mut network = Network::load(graph)?;
        network.apply_penalties(&penalties);
        let searched = match preference {
            Preference::Shortest => network.predecessors(start),
            Preference::Steady => network.steady_predecessors(start),
        };
        Ok(Self { preference, ..Self::new(graph, Some(start), Some(searched))? })
    }

    /// Allows only the routes that pass and avoid some waypoints. A state that has no such route
    /// keeps its last step, so that a question can still tell what it would have answered.
    pub(super) fn constrain(&mut self, waypoints: Waypoints) -> Result<(), StoreError> {
        let Some(start) = self.start.as_ref().filter(|_| !waypoints.is_empty()) else {
            return Ok(());
        };
        let mut network = Network::load(self.graph)?;
        network.apply_penalties(&EdgePenalties::of(self.graph, &[])?);
        let mut searched = network.steady_predecessors(&start.id);
        let constrained = network.constrained(&start.id, waypoints);
        searched.values_mut().for_each(|(rank, _)| rank.0 = u32::MAX - 1);
        for (state, rank, step) in constrained.arrivals() {
            if let Some(known) = searched.get_mut(state) {
                *known = (rank, Predecessor { fewest_clicks: known.1.fewest_clicks, ..step });
            }
        }
        (self.searched, self.constrained) = (Some(searched), Some(constrained));
        Ok(())
    }

    /// The cost of the route to a click's state, whose last step is `arrival`. None if no route that
    /// ends with this click passes and avoids the waypoints.
    pub(super) fn cost_before(&self, click: LastClick<'_>, arrival: &Predecessor) -> Option<u32> {
        self.constrained.as_ref().map_or(Some(arrival.cost), |routes| routes.cost_before(click))
    }

    /// For each click, the route to its state, if there is one that the click may end.
    pub(super) fn before(
        &self,
        clicks: &[LastClick<'_>],
    ) -> Result<Vec<Option<Vec<Step>>>, StoreError> {
        let Some(constrained) = &self.constrained else {
            let found = self.to(clicks.iter().map(|click| click.host))?;
            return Ok(clicks.iter().map(|click| found.get(click.host).cloned()).collect());
        };
        let routes: Vec<_> = clicks.iter().map(|&click| constrained.route_before(click)).collect();
        let controls = self.graph.controls(routes.iter().flatten().flatten().map(|(_, id)| id))?;
        let step = |(state, id)| Some(Step { state, control: controls.get(&id)?.control.clone() });
        Ok(routes.into_iter().map(|route| route?.into_iter().map(step).collect()).collect())
    }

    pub(super) fn through(
        graph: &'g Graph,
        network: &Network,
        start: &StateId,
    ) -> Result<Self, StoreError> {
        Self::new(graph, Some(start), Some(network.predecessors(start)))
    }

    fn new(
        graph: &'g Graph,
        start: Option<&StateId>,
        searched: Option<Searched>,
    ) -> Result<Self, StoreError> {
        let start = graph.states(start, Parts::HEAD)?.into_values().next();
        let warnings = graph.warnings().to_vec();
        Ok(Self {
            graph,
            preference: Preference::Shortest,
            constrained: None,
            start,
            warnings,
            start_is_unknown: false,
            searched,
            looked_up: Mutex::default(),
        })
    }

    pub fn start_url(&self) -> Option<String> {
        self.start.as_ref().map(|start| start.url.clone())
    }

    /// The last step to each of these states that can be reached.
    pub fn predecessors<'a>(
        &self,
        states: impl IntoIterator<Item = &'a StateId>,
    ) -> Result<HashMap<StateId, Predecessor>, StoreError> {
        if let Some(searched) = &self.searched {
            let found =
                states.into_iter().filter_map(|id| Some((id.clone(), searched.get(id)?.1.clone())));
            return Ok(found.collect());
        }
        let states = Vec::from_iter(states);
        let mut known = self.looked_up.lock().unwrap_or_else(PoisonError::into_inner);
        let new: Vec<_> = states.iter().copied().filter(|id| !known.contains_key(id)).collect();
        let found = match self.preference {
            Preference::Shortest => self.graph.predecessors(new.iter().copied())?,
            Preference::Steady => self.graph.steady_predecessors(new.iter().copied())?,
        };
        known.extend(new.into_iter().map(|id| (id.clone(), found.get(id).cloned())));
        Ok(states
            .into_iter()
            .filter_map(|id| Some((id.clone(), known.get(id)?.clone()?)))
            .collect())
    }

    /// The route to each of these states that is reachable.
    pub fn to<'a>(
        &self,
        states: impl IntoIterator<Item = &'a StateId>,
    ) -> Result<HashMap<StateId, Vec<Step>>, StoreError> {
        let wanted: HashSet<StateId> = states.into_iter().cloned().collect();
        if self.constrained.is_some() {
            let ends = wanted.iter().map(|host| LastClick { host, control: None, opens: None });
            let routes = wanted.iter().cloned().zip(self.before(&ends.collect::<Vec<_>>())?);
            return Ok(routes.filter_map(|(state, route)| Some((state, route?))).collect());
        }
        let mut predecessors = HashMap::new();
        let mut level = wanted.clone();
        while !level.is_empty() {
            let found = self.predecessors(&level)?;
            level = found
                .values()
                .filter_map(|predecessor| Some(predecessor.from.clone()?.0))
                .collect();
            predecessors.extend(found);
            level.retain(|state| !predecessors.contains_key(state));
        }
        let used =
            predecessors.values().filter_map(|predecessor| Some(&predecessor.from.as_ref()?.1));
        let controls = self.graph.controls(used)?;
        let route = |state: StateId| {
            let mut predecessor = predecessors.get(&state)?;
            let mut steps = Vec::new();
            for _ in 0..predecessor.depth {
                let (parent, control) = predecessor.from.as_ref()?;
                steps.push(Step {
                    state: parent.clone(),
                    control: controls.get(control)?.control.clone(),
                });
                predecessor = predecessors.get(parent)?;
            }
            steps.reverse();
            Some((state, steps))
        };
        Ok(wanted.into_iter().filter_map(route).collect())
    }

    /// For each control, the nearest state that has it, or any state if none can be reached.
    pub fn hosts<'a>(
        &self,
        controls: impl IntoIterator<Item = &'a ControlId>,
    ) -> Result<HashMap<ControlId, StateId>, StoreError> {
        let pairs = |query, controls: &[&ControlId]| -> Result<Vec<_>, StoreError> {
            let rows =
                self.graph.select(query, &[self.graph.bind("control", Node::Control, controls)])?;
            Ok(rows
                .iter()
                .map(|row| (ControlId(row.text("control")), StateId(row.text("state"))))
                .collect())
        };
        let mut controls = Vec::from_iter(controls);
        let mut hosts = HashMap::new();
        if self.searched.is_none() {
            hosts.extend(pairs(query_file!("nearest_states"), &controls)?);
            controls.retain(|control| !hosts.contains_key(control));
        }
        let mut rest = pairs(query_file!("control_states"), &controls)?;
        rest.sort_by_cached_key(|(_, state)| {
            let predecessor = self.searched.as_ref().and_then(|all| all.get(state));
            (predecessor.map_or((u32::MAX, 0), |(rank, _)| *rank), state.clone())
        });
        for (control, state) in rest {
            hosts.entry(control).or_insert(state);
        }
        Ok(hosts)
    }

    /// For the controls whose stored steady route ends at another state than the nearest, that state.
    pub(super) fn steady_hosts(
        &self,
        controls: &[ControlId],
    ) -> Result<HashMap<ControlId, StateId>, StoreError> {
        if self.searched.is_some() {
            return Ok(HashMap::new());
        }
        self.graph.steady_hosts(controls)
    }

    /// A route in words, beginning with the start's URL.
    pub(super) fn sentences(&self, route: &[Step]) -> Vec<String> {
        let go = format!("Go to {}", self.start_url().unwrap_or_default());
        let clicks = route.iter().map(|step| sentence(&step.control, "Click", ""));
        std::iter::once(go).chain(clicks).collect()
    }
}

/// One click in words. A short name gets its context, as a page can have many called "Add".
pub fn sentence(control: &Control, verb: &str, noun: &str) -> String {
    let name = &control.name;
    let (verb, noun) = match control.gesture() {
        Gesture::Click => (verb, noun),
        Gesture::Select => ("Select the row", ""),
        other => (other.verb(), ""),
    };
    let is_short = name.split_whitespace().count() < 2 || control.gesture() == Gesture::Choose;
    let telling =
        |context: &&String| is_short && !context.is_empty() && fold(context) != fold(name);
    let place = control
        .context
        .first()
        .filter(telling)
        .map(|context| format!(" in “{}”", cut_to(context, 60)));
    let times =
        control.times.filter(|times| *times > 1).map(|times| format!(" up to {times} times"));
    format!("{verb} “{name}”{noun}{}{}", place.unwrap_or_default(), times.unwrap_or_default())
}

/// A step in words, with the row that it is taken in if it does not say that yet.
pub(crate) fn with_row(step: String, row: Option<&str>) -> String {
    match row.map(|row| format!("“{}”", cut_to(row, 60))) {
        Some(row) if !step.contains(&row) => format!("{step} in {row}"),
        _ => step,
    }
}

/// The controls of some states, each state's in document order.
pub fn controls_of<'a>(
    graph: &Graph,
    states: impl IntoIterator<Item = &'a StateId>,
) -> Result<BTreeMap<StateId, Vec<ControlId>>, StoreError> {
    let rows =
        graph.select(query_file!("state_controls"), &[graph.bind("state", Node::State, states)])?;
    let ids =
        |row: &Row| row.text("controls").split(' ').map(|id| ControlId(id.to_owned())).collect();
    Ok(rows.iter().map(|row| (StateId(row.text("state")), ids(row))).collect())
}
