//! `link_paths`: the ways from one page to another.

use schemars::JsonSchema;
use serde::Serialize;

use super::addresses::state_at_url;
use super::network::Network;
use super::routes::Routes;
use crate::model::{ControlKind, State, StateId};
use crate::store::{Bind, Graph, Parts, Row, StoreError, query_file};

/// The parameters of `link_paths`.
#[derive(Clone, Debug)]
pub struct PathParams {
    /// A state's id, its URL, or part of its URL or title.
    pub from: String,
    pub to: String,
    /// Whether to leave out edges into pages that much of the site links to.
    pub structural: bool,
    /// Whether to list other paths than the shortest.
    pub all: bool,
    pub max_len: usize,
    pub max_paths: usize,
}

/// How a search for paths went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PathStatus {
    /// There is a path.
    Ok,
    /// Both pages are known, and no path joins them.
    NoPath,
    /// No page fits `from`.
    NotFoundFrom,
    /// No page fits `to`.
    NotFoundTo,
    /// Several pages fit `from`.
    AmbiguousFrom,
    /// Several pages fit `to`.
    AmbiguousTo,
}

/// The ways from one page to another.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Paths {
    /// How the search went.
    pub status: PathStatus,
    /// The page where paths begin.
    pub from: Option<Page>,
    /// The page where they end.
    pub to: Option<Page>,
    /// Which edges were used, in words.
    pub mode: String,
    /// The path with the fewest clicks.
    pub shortest: Option<Shortest>,
    /// Paths that pass no page twice, shortest first, if they were asked for.
    pub all_paths: Option<Vec<Path>>,
    /// The URLs of the pages that a name fits, when that is not exactly one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<String>>,
    /// What to know about the result, such as a search that gave up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// One end of a path.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Page {
    /// The state's id.
    pub id: String,
    /// Its URL.
    pub url: String,
    /// Its title.
    pub title: String,
}

/// A path, click by click.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Shortest {
    /// The number of clicks in the path.
    pub clicks: usize,
    /// The path's clicks, in order.
    pub steps: Vec<Hop>,
}

/// One click of a path.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Hop {
    /// The control's name.
    pub label: String,
    /// `link`, or `action` for any other control.
    pub kind: String,
    /// The URL after the click.
    pub to_url: String,
}

/// A path, page by page.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Path {
    /// The number of clicks in the path.
    pub clicks: usize,
    /// The URLs along it, with both ends.
    pub nodes: Vec<String>,
}

/// Finds the shortest path between two pages, and others if asked.
pub fn link_paths(graph: &Graph, params: &PathParams) -> Result<Paths, StoreError> {
    let mode = if params.structural {
        "structural (no global nav)"
    } else {
        "all edges (incl. global nav)"
    };
    let mut paths = Paths {
        status: PathStatus::NoPath,
        from: None,
        to: None,
        mode: mode.to_owned(),
        shortest: None,
        all_paths: None,
        candidates: None,
        warnings: graph.warnings().to_vec(),
    };
    let unclear = |pages: &[State], none, several| Paths {
        status: if pages.is_empty() { none } else { several },
        candidates: Some(pages.iter().map(|page| page.url.clone()).collect()),
        ..paths.clone()
    };
    let (from, to) = (pages_named(graph, &params.from)?, pages_named(graph, &params.to)?);
    let [from] = from.as_slice() else {
        return Ok(unclear(&from, PathStatus::NotFoundFrom, PathStatus::AmbiguousFrom));
    };
    let [to] = to.as_slice() else {
        return Ok(unclear(&to, PathStatus::NotFoundTo, PathStatus::AmbiguousTo));
    };
    let page = |state: &State| Page {
        id: state.id.0.clone(),
        url: state.url.clone(),
        title: state.name().into(),
    };
    (paths.from, paths.to) = (Some(page(from)), Some(page(to)));

    let mut network = Network::load(graph)?;
    if params.structural {
        let declared = graph.origin().and_then(|origin| origin.meta.get("pages")?.as_u64());
        let pages = declared.map_or(graph.report().counts.states, |pages| pages as usize);
        network.drop_hubs(pages.saturating_mul(2).div_ceil(5).max(8));
    }
    let Some(route) = Routes::through(graph, &network, &from.id)?.to([&to.id])?.remove(&to.id)
    else {
        return Ok(paths);
    };
    let others =
        params.all.then(|| network.paths(&from.id, &to.id, params.max_len, params.max_paths));
    let (others, gave_up) = others.unzip();
    if gave_up == Some(true) {
        paths.warnings.push("the search is over its limit, so there may be more paths".to_owned());
    }
    let reached: Vec<_> = route.iter().skip(1).map(|step| &step.state).chain([&to.id]).collect();
    let states =
        graph.states(others.iter().flatten().flatten().chain(reached.clone()), Parts::HEAD)?;
    let url = |id: &StateId| states.get(id).map(|state| state.url.clone()).unwrap_or_default();
    let hops = route.iter().zip(reached).map(|(step, next)| Hop {
        label: step.control.name.clone(),
        kind: if step.control.kind == ControlKind::Link { "link" } else { "action" }.to_owned(),
        to_url: url(next),
    });
    let path =
        |ids: &Vec<StateId>| Path { clicks: ids.len() - 1, nodes: ids.iter().map(url).collect() };
    paths.status = PathStatus::Ok;
    paths.shortest = Some(Shortest { clicks: route.len(), steps: hops.collect() });
    paths.all_paths = others.as_ref().map(|all| all.iter().map(path).collect());
    Ok(paths)
}

/// The pages that a name fits best, shortest URL first.
fn pages_named(graph: &Graph, name: &str) -> Result<Vec<State>, StoreError> {
    let exact = state_at_url(graph, name)?.unwrap_or_else(|| StateId(name.to_owned()));
    if let Some(state) = graph.states([&exact], Parts::HEAD)?.into_values().next() {
        return Ok(vec![state]);
    }
    let text = name.trim().to_lowercase();
    let mut rows = graph.select(query_file!("states_named"), &[Bind::text("text", &text)])?;
    if rows.iter().any(|row| row.text("kind") == "page") {
        rows.retain(|row| row.text("kind") == "page");
    }
    let ends = |row: &Row| {
        row.text("url").to_lowercase().trim_end_matches('/').ends_with(text.trim_end_matches('/'))
    };
    let titled = |row: &Row| row.text("title").to_lowercase() == text;
    for telling in [&ends as &dyn Fn(&Row) -> bool, &titled] {
        if rows.iter().filter(|row| telling(row)).count() == 1 {
            rows.retain(telling);
        }
    }
    let ids: Vec<_> = rows.iter().map(|row| StateId(row.text("state"))).collect();
    let mut pages = graph.states(&ids, Parts::HEAD)?.into_values().collect::<Vec<_>>();
    pages.sort_by_cached_key(|page| (page.url.len(), page.url.clone()));
    Ok(pages)
}
