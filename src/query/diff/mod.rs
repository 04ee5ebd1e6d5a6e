//! `diff`: how a site changed between two crawls, or since its golden snapshot.
//!
//! A graph is read into a [`LoadedGraph`] and reduced to an [`Outline`], which holds nothing that
//! differs between two crawls of an unchanged site. Two outlines are then compared, less what lies
//! beyond a [`cut`], and the findings are sorted into [`causes`] and consequences. A golden snapshot
//! is an outline with a state for each template; between snapshots there is one for each state.

mod assets;
mod builder;
mod causes;
mod change;
mod compare;
mod controls;
mod cut;
mod findings;
mod form_details;
mod forms;
mod golden;
mod loaded_graph;
mod mask;
mod outline;
mod record_names;
pub mod report;
mod url_patterns;

#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Serialize;

use assets::{AssetChange, compare_assets};
pub use change::{Difference, Thing};
use compare::compare;
pub use compare::{Comparison, compare_with_golden};
pub use golden::GoldenError;
pub use loaded_graph::{LoadedGraph, RouteEnd, is_refusal};
pub use outline::{Detail, GoalRoute, Outline};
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
    /// No change was found, but a crawl stopped early.
    Incomplete,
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
    /// The causes, worst first, each followed by its consequences.
    pub changes: Vec<Difference>,
    /// The states and routes that only one side reached before its crawl stopped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_compared: Vec<String>,
    /// The scripts and style sheets that differ. They do not affect the status.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assets: Vec<AssetChange>,
    /// Why scripts and style sheets were not compared, if they were not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assets_not_compared: Option<String>,
    /// What to know about the result, such as a crawl that was cut short.
    pub warnings: Vec<String>,
}

/// Compares two crawls of one site, state by state.
pub fn diff_snapshots(old: &Graph, new: &Graph) -> Result<Diff, StoreError> {
    let loaded = [LoadedGraph::of(old)?, LoadedGraph::of(new)?];
    diff_graphs([old.name(), new.name()], loaded, Granularity::State).with_assets(old, new)
}

/// Compares the crawls of two hosts or profiles by path. They have other records, so they are
/// compared template by template. A page that refuses its visitor counts as missing.
pub fn diff_sites(names: [String; 2], old: &Graph, new: &Graph) -> Result<Diff, StoreError> {
    let loaded = [LoadedGraph::of(old)?, LoadedGraph::of(new)?];
    diff_graphs(names, loaded.map(LoadedGraph::without_refusals), Granularity::Template)
        .with_assets(old, new)
}

fn diff_graphs(names: [String; 2], graphs: [LoadedGraph; 2], granularity: Granularity) -> Diff {
    let detail = graphs[0].detail().min(graphs[1].detail());
    let [old, new] = graphs.map(|graph| graph.outline(granularity, detail));
    let cuts = [old.stopped.clone(), new.stopped.clone()];
    Diff::new(names, cuts, compare(&old, &new))
}

/// Compares a crawl with a golden snapshot, template by template.
pub fn diff_golden(file: String, golden: &Outline, new: &Graph) -> Result<Diff, StoreError> {
    let loaded = LoadedGraph::of(new)?;
    let goals = golden.goals.iter().map(|goal| loaded.retrace(goal)).collect();
    let outline = Outline { goals, ..loaded.outline(Granularity::Template, golden.detail) };
    let cuts = [golden.stopped.clone(), outline.stopped.clone()];
    let mut diff = Diff::new([file, new.name()], cuts, compare_with_golden(golden, &outline));
    diff.warnings.extend(loaded.warning_for(golden));
    Ok(diff)
}

impl Diff {
    /// `cuts` say why each side's crawl stopped, if it is incomplete.
    fn new(names: [String; 2], cuts: [Option<String>; 2], comparison: Comparison) -> Self {
        let Comparison { changes, not_compared } = comparison;
        let warning = |(name, cut): (&String, Option<String>)| {
            Some(format!(
                "the crawl of {name} is not complete ({}), so what it did not reach is not compared",
                cut?
            ))
        };
        let warnings: Vec<_> = names.iter().zip(cuts).filter_map(warning).collect();
        let status = match (changes.is_empty(), warnings.is_empty()) {
            (false, _) => DiffStatus::Changed,
            (true, false) => DiffStatus::Incomplete,
            (true, true) => DiffStatus::Same,
        };
        let [old, new] = names;
        let (assets, assets_not_compared) = (Vec::new(), None);
        Self { status, old, new, changes, not_compared, assets, assets_not_compared, warnings }
    }

    fn with_assets(mut self, old: &Graph, new: &Graph) -> Result<Self, StoreError> {
        match (old.assets()?, new.assets()?) {
            (Some(before), Some(after)) => {
                self.assets = compare_assets([&before, &after], [old.report(), new.report()]);
            }
            (before, _) => {
                let name = if before.is_none() { &self.old } else { &self.new };
                self.assets_not_compared = Some(format!("{name} has no hashes of them"));
            }
        }
        Ok(self)
    }
}
