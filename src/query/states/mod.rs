//! Listing, searching, showing, pinning and mapping a site's states.

mod error;
mod index;
mod pins;

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::error::StateError;
pub use self::index::{StateIndex, label_of};
pub use self::pins::read_pins;
use self::pins::{Pin, Pins, update_pins};
use crate::model::{Control, State, StateId};
use crate::query::{Routes, sentence};
use crate::store::{Home, Parts};

/// How many states a search gives unless more are asked for.
const MOST_FOUND: usize = 10;
/// How many states any other question gives unless more are asked for.
const MOST_LISTED: usize = 100;

/// A question about states. As JSON it is one flat object, which is how the `states` tool takes it.
#[derive(Deserialize, clap::Subcommand)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum StateQuery {
    /// List the states, the pinned first and then the nearest
    List {
        /// Only those with this tag, such as form, dialog, pinned or by-agent; repeats
        #[arg(long = "tag", value_name = "TAG")]
        #[serde(default)]
        tags: Vec<String>,
    },
    /// Rank the states that fit a description
    Search {
        /// A few words
        state: String,
    },
    /// Show a state with the route to it, its fields, and where its controls lead
    Show {
        /// Its id or the start of that, a pin's name, a URL, a path or a label
        state: String,
    },
    /// Give a state a name for goto, and tags
    Pin {
        /// Its id or the start of that, a pin's name, a URL, a path or a label
        state: String,
        /// The name
        name: Option<String>,
        /// A tag; repeats
        #[arg(long = "tag", value_name = "TAG")]
        #[serde(default)]
        tags: Vec<String>,
        /// Take the pin away
        #[arg(long, conflicts_with_all = ["name", "tags"])]
        #[serde(default)]
        remove: bool,
    },
    /// Draw the states as a tree of the shortest routes
    Map {
        /// The state to begin at, in place of the start
        state: Option<String>,
    },
}

/// A state.
#[derive(Serialize, JsonSchema)]
pub struct ListedState {
    pub id: String,
    pub label: String,
    pub url: String,
    pub tags: Vec<String>,
    /// The name that it is pinned under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pin: Option<String>,
    /// How many clicks it is from the start, if a route is known.
    pub depth: Option<usize>,
    /// How well it fits the search, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fit: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub route: Vec<String>,
    /// The fields of its main form.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// Its controls that lead to other states.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exits: Vec<String>,
}

/// Some of a site's states. In a map, each follows the state that leads to it.
#[derive(Serialize, JsonSchema)]
pub struct States {
    pub status: String,
    pub host: String,
    /// How many there are, before the limit.
    pub total: usize,
    pub states: Vec<ListedState>,
    /// What is stored but could not be used for this result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// Answers a question about the states of a site, or of the only one.
pub fn states(
    home: &Home,
    host: Option<&str>,
    query: &StateQuery,
    limit: Option<usize>,
) -> Result<States, StateError> {
    let typed = match query {
        StateQuery::Show { state }
        | StateQuery::Pin { state, .. }
        | StateQuery::Map { state: Some(state) } => Some(state.as_str()),
        _ => None,
    };
    let mut index = StateIndex::open(home, host, typed, None)?;
    let named =
        typed.map(|typed| index.resolve(typed, false).map(|state| state.id.clone())).transpose()?;
    if let (StateQuery::Pin { name, tags, remove, .. }, Some(id)) = (query, &named) {
        let given = (!remove).then(|| Pin { name: name.clone(), tags: tags.clone() });
        index.pins = update_pins(home, &index.site, |pins| pin(pins, &index, id, given))?;
    }
    let routes = match (query, &named) {
        (StateQuery::Map { .. }, Some(from)) => Routes::between(&index.graph, from, &[])?,
        _ => Routes::from(&index.graph, None)?,
    };
    let arrivals = routes.predecessors(index.states.keys())?;
    let entry = |state: &State| ListedState {
        id: state.id.0.clone(),
        label: label_of(state),
        url: state.url.clone(),
        tags: index.tags(state),
        pin: index.pin_name(&state.id).cloned(),
        depth: arrivals.get(&state.id).map(|arrival| arrival.depth),
        fit: None,
        route: Vec::new(),
        fields: Vec::new(),
        exits: Vec::new(),
    };
    let named = named.and_then(|id| index.states.get(&id));
    let mut all = index.states.values().collect::<Vec<_>>();
    all.sort_by_key(|state| {
        (
            arrivals.get(&state.id).map_or(usize::MAX, |arrival| arrival.depth),
            &state.url,
            state.within.is_some(),
            &state.title,
        )
    });
    let mut states: Vec<_> = match query {
        StateQuery::List { tags } => {
            all.sort_by_key(|state| !index.pins.contains_key(&state.id));
            all.into_iter()
                .map(entry)
                .filter(|one| tags.iter().all(|tag| one.tags.contains(tag)))
                .collect()
        }
        StateQuery::Search { state } => index
            .search(state)
            .into_iter()
            .map(|(fit, state)| ListedState { fit: Some(fit), ..entry(state) })
            .collect(),
        StateQuery::Show { .. } => named
            .into_iter()
            .map(|state| detail(&index, &routes, state, entry(state)))
            .collect::<Result<_, _>>()?,
        StateQuery::Pin { .. } => named.into_iter().map(entry).collect(),
        StateQuery::Map { .. } => {
            // The limit drops the deepest states, so that the tree keeps its shape.
            all.retain(|state| named.is_none() || arrivals.contains_key(&state.id));
            let beyond = all.split_off(all.len().min(limit.unwrap_or(MOST_LISTED)));
            let mut below = HashMap::<_, Vec<_>>::new();
            for state in all.into_iter().rev() {
                let parent =
                    arrivals.get(&state.id).and_then(|arrival| Some(&arrival.from.as_ref()?.0));
                below.entry(parent).or_default().push(state);
            }
            let (mut pending, mut ordered) = (below.remove(&None).unwrap_or_default(), Vec::new());
            while let Some(state) = pending.pop() {
                ordered.push(state);
                pending.extend(below.remove(&Some(&state.id)).unwrap_or_default());
            }
            ordered.into_iter().chain(beyond).map(entry).collect()
        }
    };
    let total = states.len();
    states.truncate(limit.unwrap_or(if matches!(query, StateQuery::Search { .. }) {
        MOST_FOUND
    } else {
        MOST_LISTED
    }));
    let warnings = index.graph.warnings().to_vec();
    Ok(States { status: "ok".to_owned(), host: index.site.to_string(), total, states, warnings })
}

/// Adds a name and tags to a state's pin, or with none removes it.
fn pin(
    pins: &mut Pins,
    index: &StateIndex,
    id: &StateId,
    given: Option<Pin>,
) -> Result<(), StateError> {
    let name = given.as_ref().and_then(|pin| pin.name.as_ref());
    let namesake = pins
        .iter()
        .find(|(other, pin)| *other != id && name.is_some() && pin.name.as_ref() == name);
    if let Some(other) = namesake.map(|(other, _)| other.clone()) {
        // A pin's name can be reused if a crawl has dropped its state.
        if index.states.contains_key(&other) {
            return Err(StateError::NameTaken(other));
        }
        pins.remove(&other);
    }
    let mut pin = pins.remove(id).unwrap_or_default();
    if let Some(Pin { name, tags }) = given {
        pin.name = name.or(pin.name);
        pin.tags.retain(|tag| !tags.contains(tag));
        pin.tags.extend(tags);
        pins.insert(id.clone(), pin);
    }
    Ok(())
}

fn detail(
    index: &StateIndex,
    routes: &Routes<'_>,
    state: &State,
    entry: ListedState,
) -> Result<ListedState, StateError> {
    let click = |control: &Control| {
        sentence(control, "Click", "") + if control.outcome.wrote { ", which writes" } else { "" }
    };
    let route = routes.to([&state.id])?.remove(&state.id).unwrap_or_default();
    let fields = state.main_form().into_iter().flat_map(|form| &form.fields);
    let whole = index.graph.states([&state.id], Parts { controls: true, ..Parts::HEAD })?;
    let ids: Vec<_> = whole.values().flat_map(|state| &state.controls).map(Control::id).collect();
    let controls = index.graph.controls(&ids)?;
    let exit = |id| {
        let resolved = controls.get(id)?;
        let end = index.states.get(resolved.leads_to.as_ref()?).filter(|end| end.id != state.id)?;
        Some(format!("{} → {} {:?}", click(&resolved.control), end.id, label_of(end)))
    };
    Ok(ListedState {
        route: route.iter().map(|step| click(&step.control)).collect(),
        fields: fields
            .map(|field| {
                format!(
                    "{} ({}{})",
                    field.label,
                    field.kind,
                    if field.required { ", required" } else { "" }
                )
            })
            .collect(),
        exits: ids.iter().filter_map(exit).take(MOST_LISTED).collect(),
        ..entry
    })
}
