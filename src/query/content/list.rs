//! `list_content`: the tables and lists of a site.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{Collection, Item, State, StateId};
use crate::query::Routes;
use crate::store::{Graph, Parts, StoreError, query_file};

/// Whether there is anything to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ListStatus {
    /// At least one view has a collection.
    Ok,
    /// No view has a collection.
    Empty,
    /// The graph of one site among several could not be read.
    Error,
}

/// The views that show collections.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ContentList {
    /// Whether any view has a collection.
    pub status: ListStatus,
    /// The views with collections, nearest to the start first.
    pub views: Vec<ListedView>,
    /// What is stored but could not be used for this result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// A state and its collections.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ListedView {
    /// The name of the control that leads to it.
    pub view_label: String,
    /// Its URL.
    pub view_url: String,
    /// Its title.
    pub view_title: String,
    /// The view's collections, largest first.
    pub collections: Vec<ListedCollection>,
}

/// A table, list, tree or run of cards.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ListedCollection {
    /// `aria:<role>` or `repeated:<tag>`.
    pub kind: String,
    /// How many items it has.
    pub count: usize,
    /// The collection's first item.
    pub sample: String,
    /// Its caption, or the heading above it.
    pub title: String,
}

/// Lists the views that show collections.
pub fn list_content(graph: &Graph) -> Result<ContentList, StoreError> {
    let rows = graph.select(query_file!("collection_states"), &[])?;
    let mut ids: Vec<_> = rows.iter().map(|row| StateId(row.text("state"))).collect();
    let predecessors = Routes::from(graph, None)?.predecessors(&ids)?;
    ids.sort_by_cached_key(|id| {
        (predecessors.get(id).map_or(usize::MAX, |it| it.depth), id.clone())
    });
    let view = |state: State| {
        let all = &state.collections;
        let same = |a: &Collection, b: &Collection| {
            (&a.kind, &a.title, &a.columns, &a.items) == (&b.kind, &b.title, &b.columns, &b.items)
        };
        let distinct = all
            .iter()
            .enumerate()
            .filter(|(at, one)| !all[..*at].iter().any(|other| same(one, other)));
        let mut collections: Vec<_> = distinct
            .map(|(_, one)| ListedCollection {
                kind: one.kind.clone(),
                count: one.count,
                sample: one.items.first().map(Item::line).unwrap_or_default(),
                title: one.title.clone(),
            })
            .collect();
        collections.sort_by_cached_key(|one| (Reverse(one.count), one.sample.clone()));
        ListedView {
            view_label: state.label,
            view_url: state.url,
            view_title: state.title,
            collections,
        }
    };
    let views = graph.each_state(&ids, Parts::CONTENT).map(|state| state.map(view));
    let views = views.collect::<Result<Vec<_>, _>>()?;
    Ok(ContentList {
        status: if views.is_empty() { ListStatus::Empty } else { ListStatus::Ok },
        views,
        warnings: graph.warnings().to_vec(),
    })
}
