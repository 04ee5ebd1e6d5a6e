//! `list_content`: the tables and lists of a site.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{Item, StateId};
use crate::query::Routes;
use crate::store::{Graph, Parts, StoreError, query_file};

/// Whether there is anything to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ListStatus {
    /// There is.
    Ok,
    /// No view has a collection.
    Empty,
    /// The graph of one site among several could not be read.
    Error,
}

/// The views that show collections.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ContentList {
    /// Whether there are any.
    pub status: ListStatus,
    /// Nearest first.
    pub views: Vec<ListedView>,
}

/// A screen and its collections.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ListedView {
    /// The name of the control that leads to it.
    pub view_label: String,
    /// Its URL.
    pub view_url: String,
    /// Its title.
    pub view_title: String,
    /// Largest first.
    pub collections: Vec<ListedCollection>,
}

/// A table, list, tree or run of cards.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ListedCollection {
    /// `aria:<role>` or `repeated:<tag>`.
    pub kind: String,
    /// How many items it has.
    pub count: usize,
    /// The first of them.
    pub sample: String,
    /// Its caption, or the heading above it.
    pub title: String,
}

/// Lists the views that show collections.
pub fn list_content(graph: &Graph) -> Result<ContentList, StoreError> {
    let mut collections = BTreeMap::<StateId, Vec<ListedCollection>>::new();
    for row in graph.select(query_file!("collections"), &[])? {
        collections.entry(StateId(row.text("state"))).or_default().push(ListedCollection {
            kind: row.text("kind"),
            count: row.parsed("count").unwrap_or(0),
            sample: Item { text: row.text("text"), cells: row.lines("cells"), level: None }.line(),
            title: row.text("title"),
        });
    }
    let arrivals = Routes::from(graph, None)?.arrivals(collections.keys())?;
    let mut states = Vec::from_iter(graph.states(collections.keys(), Parts::HEAD)?.into_values());
    states.sort_by_key(|state| arrivals.get(&state.id).map_or(usize::MAX, |arrival| arrival.depth));
    let view = |state: crate::model::State| {
        let mut collections = collections.remove(&state.id).unwrap_or_default();
        collections.sort_by_cached_key(|one| (Reverse(one.count), one.sample.clone()));
        ListedView {
            view_label: state.label,
            view_url: state.url,
            view_title: state.title,
            collections,
        }
    };
    let views: Vec<_> = states.into_iter().map(view).collect();
    Ok(ContentList {
        status: if views.is_empty() { ListStatus::Empty } else { ListStatus::Ok },
        views,
    })
}
