//! Shortest routes from a start: stored ones from the root, else found in the whole network.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use url::Url;

use super::network::{Network, Searched};
use super::penalties::EdgePenalties;
use crate::lexicon::fold;
use crate::model::{
    Address, Control, ControlId, State, StateId, Step, cut_to, hide_login, parse_url_with_login,
};
pub use crate::store::Predecessor;
use crate::store::{Bind, Graph, Node, Parts, Row, StoreError, query_file};

/// The shortest routes from one state.
pub struct Routes<'g> {
    graph: &'g Graph,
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
    /// The routes from the state at a URL or a path, else from the root.
    pub fn from(graph: &'g Graph, start: Option<&str>) -> Result<Self, StoreError> {
        let start = start.map(str::trim).filter(|start| !start.is_empty());
        let found = start.map(|start| state_at(graph, start)).transpose()?.flatten();
        let mut routes = match found.as_ref().or(graph.root()) {
            Some(id) => Self::between(graph, id, &[])?,
            None => Self::new(graph, None, None)?,
        };
        if let (Some(start), None) = (start, found) {
            let (start, root) = (hide_login(start), routes.start_url().unwrap_or_default());
            routes.start_is_unknown = true;
            routes.warnings.push(format!("{start} is not in the graph, so routes begin at {root}"));
        }
        Ok(routes)
    }

    /// The routes from a state that use none of the controls in `avoid`. Controls that failed
    /// recently are avoided too, where the detour is short.
    pub fn between(
        graph: &'g Graph,
        start: &StateId,
        avoid: &[(StateId, Control)],
    ) -> Result<Self, StoreError> {
        let penalties = EdgePenalties::of(graph, avoid)?;
        if Some(start) == graph.root() {
            // Stored routes that use no penalised edge are still the best.
            let stored = Self::new(graph, Some(start), None)?;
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
        Self::through(graph, &network, start)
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
        let found = self.graph.predecessors(new.iter().copied())?;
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
    let (verb, noun) = if control.hover { ("Hover over", "") } else { (verb, noun) };
    let telling = |context: &&String| {
        name.split_whitespace().count() < 2 && !context.is_empty() && fold(context) != fold(name)
    };
    let place = control
        .context
        .first()
        .filter(telling)
        .map(|context| format!(" in “{}”", cut_to(context, 60)));
    format!("{verb} “{name}”{noun}{}", place.unwrap_or_default())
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

/// The state at exactly this URL, in any spelling.
pub fn state_at_url(graph: &Graph, url: &str) -> Result<Option<StateId>, StoreError> {
    let Some(address) = Address::parse(url) else { return Ok(None) };
    let rows = graph.select(query_file!("state_at"), &[Bind::text("url", address.as_str())])?;
    Ok(rows.first().map(|row| StateId(row.text("state"))))
}

/// The state at a URL, else the page with its path that has the shortest URL.
fn state_at(graph: &Graph, start: &str) -> Result<Option<StateId>, StoreError> {
    let start = start.trim();
    let base = Url::parse(&graph.report().start).ok().filter(|_| start.starts_with(['/', '#']));
    let url = base.and_then(|base| base.join(start).ok());
    let Some(url) = url.or_else(|| parse_url_with_login(start).ok()) else {
        return Ok(None);
    };
    if let Some(state) = state_at_url(graph, url.as_str())? {
        return Ok(Some(state));
    }
    let route = |url: &Url| {
        let (hash, _) = crate::model::hash_route(url).unwrap_or_default();
        (
            url.host_str().map(str::to_owned),
            [url.path(), hash].map(|p| p.trim_end_matches('/').to_owned()),
        )
    };
    let wanted = route(&url);
    let binds = [Bind::text("text", &wanted.1[0].to_lowercase())];
    let mut rows = graph.select(query_file!("states_named"), &binds)?;
    rows.retain(|row| Url::parse(&row.text("url")).is_ok_and(|url| route(&url) == wanted));
    let rank = |row: &&Row| (row.text("kind") != "page", row.text("url").len(), row.text("state"));
    Ok(rows.iter().min_by_key(rank).map(|row| StateId(row.text("state"))))
}
