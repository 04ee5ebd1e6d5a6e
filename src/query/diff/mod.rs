//! `diff`: how a site changed between two crawls, or since its golden snapshot.
//!
//! A graph is read into a [`LoadedGraph`] and reduced to an [`Outline`], which holds nothing that
//! differs between two crawls of an unchanged site. Two outlines are then compared. A golden
//! snapshot is an outline with a state for each template; between snapshots there is one for each
//! state.

mod change;
mod compare;
mod forms;
mod golden;
mod layout;
mod loaded_graph;
mod mask;
mod outline;
mod outline_builder;
mod url_patterns;

#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Serialize;

pub use change::Difference;
pub use compare::compare;
pub use golden::GoldenError;
pub use loaded_graph::{LoadedGraph, RouteEnd};
pub use outline::{GoalRoute, Outline};
pub use url_patterns::Granularity;

use crate::store::{Graph, StoreError};

/// Whether anything changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DiffStatus {
    /// Nothing changed.
    Same,
    /// Something changed.
    Changed,
}

/// How a site changed.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Diff {
    /// Whether anything changed.
    pub status: DiffStatus,
    /// The earlier snapshot or the golden file.
    pub old: String,
    /// The later snapshot.
    pub new: String,
    /// States first, then controls, forms, fields and routes.
    pub changes: Vec<Difference>,
    /// What to know about the result, such as a crawl that was cut short.
    pub warnings: Vec<String>,
}

/// Compares two crawls, state by state.
pub fn diff_snapshots(old: &Graph, new: &Graph) -> Result<Diff, StoreError> {
    let outline = |graph| LoadedGraph::of(graph).map(|loaded| loaded.outline(Granularity::State));
    Ok(Diff::new(old.name(), new, compare(&outline(old)?, &outline(new)?), &[old, new]))
}

/// Compares a crawl with a golden snapshot, template by template.
pub fn diff_golden(file: String, golden: &Outline, new: &Graph) -> Result<Diff, StoreError> {
    let loaded = LoadedGraph::of(new)?;
    let goals = golden.goals.iter().map(|goal| loaded.retrace(goal)).collect();
    let outline = Outline { goals, ..loaded.outline(Granularity::Template) };
    Ok(Diff::new(file, new, compare(golden, &outline), &[new]))
}

impl Diff {
    fn new(old: String, new: &Graph, changes: Vec<Difference>, graphs: &[&Graph]) -> Self {
        let cut = graphs.iter().filter(|graph| !graph.report().complete && !changes.is_empty());
        let warning = |graph: &&Graph| {
            format!(
                "the crawl of {} is not complete, so it may lack what the site has",
                graph.name()
            )
        };
        Self {
            status: if changes.is_empty() { DiffStatus::Same } else { DiffStatus::Changed },
            warnings: cut.map(warning).collect(),
            old,
            new: new.name(),
            changes,
        }
    }
}
