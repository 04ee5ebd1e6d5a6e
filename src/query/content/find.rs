//! `find_content`: the views that hold a text, and the routes to them.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::meaning::SimilarPassages;
use super::search::{EXACT_STATES, Search};
use crate::model::StateId;
use crate::query::terms::overflow;
use crate::query::{Routes, rounded};
use crate::store::{Graph, Parts, StoreError};

/// The parameters of `find_content`.
#[derive(Clone, Debug)]
pub struct FindParams {
    /// A text or a question.
    pub text: String,
    /// The URL where routes begin, if not the crawl's start.
    pub start: Option<String>,
    /// The most items to show, over all views.
    pub limit: usize,
}

/// Whether a text was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindStatus {
    /// At least one view holds the text.
    Ok,
    /// No view holds the text.
    NoMatch,
}

/// Where a text is.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Found {
    /// Whether the text was found.
    pub status: FindStatus,
    /// The text as it was given.
    pub query: String,
    /// Where routes begin.
    pub start_url: Option<String>,
    /// The number of items that match, shown or not.
    pub total_matches: usize,
    /// The number of views with an item that matches.
    pub views_matched: usize,
    /// How many of those views hold the exact text.
    pub exact_views: usize,
    /// How many hold only its words, or a passage of like meaning.
    pub loose_views: usize,
    /// Views with the exact text, nearest first, then the others, best first.
    pub views: Vec<View>,
    /// The number of items shown.
    pub shown: usize,
    /// What to know about the result, such as a start that is not in the graph.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// A state that holds what was asked.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct View {
    /// The name of the control that leads to it.
    pub view_label: String,
    /// Its URL.
    pub view_url: String,
    /// Its title.
    pub view_title: String,
    /// The id of its state.
    pub state_id: String,
    /// Whether a route leads to it from the start.
    pub reachable: bool,
    /// The length of that route.
    pub distance_clicks: Option<usize>,
    /// The route in words. The first step names the start's URL.
    pub steps: Option<Vec<String>>,
    /// The rows, headings and paragraphs that match.
    pub items: Vec<FoundItem>,
    /// Whether the limit left some out.
    pub truncated: bool,
    /// Whether it holds the exact text, and not only its words or its meaning.
    pub exact: bool,
    /// How well it fits, from 0 to 1. The exact text scores 1.
    pub score: f64,
    /// The site, in a search of all sites.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
}

/// A row, heading or paragraph.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FoundItem {
    /// The kind of its collection, or `heading`, `text`, `columns` or `title`.
    pub kind: String,
    /// Its text, cut to the part around the match when it is long.
    pub text: String,
}

/// Finds the views that hold a text, or else its words or its meaning.
pub fn find_content(graph: &Graph, params: &FindParams) -> Result<Found, StoreError> {
    let mut routes = Routes::from(graph, params.start.as_deref())?;
    let mut search = Search::new(graph, &params.text)?;
    let mut views = views_of(graph, &routes, &search)?;
    if !views.iter().any(|view| view.exact) && !params.text.trim().is_empty() {
        match SimilarPassages::find(graph, &search.lexicon, &params.text) {
            Ok(similar) if similar.states.is_empty() => {}
            Ok(similar) => {
                search.add_similar(similar);
                views = views_of(graph, &routes, &search)?;
            }
            Err(error) => routes.warnings.push(error.warning()),
        }
    }
    let exact_views = views.iter().filter(|view| view.exact).count();
    let (total_matches, views_matched) = (count_items(&views), views.len());
    arrange(&mut views, params.limit);
    let ids: Vec<_> = views.iter().map(|view| StateId(view.state_id.clone())).collect();
    let found = routes.to(&ids)?;
    for (view, id) in views.iter_mut().zip(&ids) {
        view.steps = found.get(id).map(|route| routes.sentences(route));
    }
    if !views.iter().any(|view| view.exact) {
        routes.warnings.extend(overflow(&search.lexicon, &params.text));
    }
    if search.capped {
        let warning =
            format!("only the first {EXACT_STATES} views that may hold the text were read");
        routes.warnings.push(format!("{warning}; add words to narrow it"));
    }
    Ok(Found {
        status: if views_matched > 0 { FindStatus::Ok } else { FindStatus::NoMatch },
        query: params.text.clone(),
        start_url: routes.start_url(),
        total_matches,
        views_matched,
        exact_views,
        loose_views: views_matched - exact_views,
        shown: count_items(&views),
        views,
        warnings: routes.warnings,
    })
}

/// The views in which a search finds a passage, without their routes.
fn views_of(graph: &Graph, routes: &Routes<'_>, search: &Search) -> Result<Vec<View>, StoreError> {
    let predecessors = routes.predecessors(&search.states)?;
    let (mut views, mut pages) = (Vec::new(), Vec::new());
    for batch in Vec::from_iter(&search.states).chunks(32) {
        for state in graph.states(batch.iter().copied(), Parts::CONTENT)?.into_values() {
            let passages = search.passages(&state);
            let Some(best) = passages.first().filter(|_| state.error.is_none()) else { continue };
            let distance_clicks = predecessors.get(&state.id).map(|predecessor| predecessor.depth);
            pages.push(state.within.map(|page| page.0));
            views.push(View {
                view_label: state.label,
                view_url: state.url,
                view_title: state.title,
                state_id: state.id.0,
                reachable: distance_clicks.is_some(),
                distance_clicks,
                steps: None,
                truncated: false,
                exact: best.exact,
                score: rounded(best.score),
                host: None,
                items: passages
                    .into_iter()
                    .map(|one| FoundItem { kind: one.kind, text: one.snippet })
                    .collect(),
            });
        }
    }
    Ok(without_repeats(views, &pages))
}

/// Drops each dialog or panel that shows only what its page shows too. `pages` has each view's
/// page.
fn without_repeats(views: Vec<View>, pages: &[Option<String>]) -> Vec<View> {
    let texts = |view: &View| view.items.iter().map(|one| one.text.clone()).collect::<HashSet<_>>();
    let echoes = |(view, page): (&View, &Option<String>)| {
        let page = page.as_ref().and_then(|id| views.iter().find(|other| other.state_id == *id));
        page.is_some_and(|page| texts(view).is_subset(&texts(page)))
    };
    let echoes: Vec<_> = views.iter().zip(pages).map(echoes).collect();
    views.into_iter().zip(echoes).filter(|(_, echoes)| !echoes).map(|(view, _)| view).collect()
}

pub fn count_items(views: &[View]) -> usize {
    views.iter().map(|view| view.items.len()).sum()
}

/// Orders views, and cuts them to `limit` items so that one long table does not hide the rest.
pub fn arrange(views: &mut Vec<View>, limit: usize) {
    views.sort_by_cached_key(|view| {
        let clicks = view.distance_clicks.unwrap_or(100);
        let rank = (view.score * 1000.0) as i64 - 10 * clicks as i64;
        (!view.exact, -rank, view.host.clone(), view.view_url.len(), view.state_id.clone())
    });
    let mut left = limit;
    let mut shares = vec![0; views.len()];
    for most in [limit.div_ceil(5), limit] {
        for (share, view) in shares.iter_mut().zip(views.iter()) {
            let more = (view.items.len().min(most) - *share).min(left);
            (*share, left) = (*share + more, left - more);
        }
    }
    for (share, view) in shares.into_iter().zip(views.iter_mut()) {
        view.truncated |= view.items.len() > share;
        view.items.truncate(share);
    }
    views.retain(|view| !view.items.is_empty());
}
