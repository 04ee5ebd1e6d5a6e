//! What validation says of a valid flow.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::action::GoalQuery;
use super::document::{Capabilities, Flow};
use super::steps::Step;
use super::variables::references_in;
use crate::lexicon::fold;
use crate::query::{HowToStatus, list_forms};
use crate::replay::{ReplayError, resolve};
use crate::store::Graph;

/// How many names a warning offers.
const OFFERED: usize = 3;

/// A summary of a valid flow.
#[derive(Debug, Serialize, JsonSchema)]
pub struct FlowSummary {
    /// Always ok: an invalid flow gives the status invalid, with a path and an error.
    status: &'static str,
    /// The flow's name.
    name: String,
    /// The host or glob that it is held to.
    host: Option<String>,
    /// How many steps it has at the top level.
    steps: usize,
    /// The capabilities that the flow declares.
    capabilities: Capabilities,
    /// The names of its inputs, sorted.
    inputs: Vec<String>,
    /// Likely slips, each with its place: a goal that matches nothing, or a misspelt key.
    warnings: Vec<String>,
}

impl FlowSummary {
    /// Sums a flow up, and looks its goals up if there is a graph.
    pub fn of(flow: &Flow, graph: Option<&Graph>) -> Self {
        let mut inputs: Vec<_> = flow.inputs.names().into_iter().map(str::to_owned).collect();
        inputs.sort();
        let mut warnings = flow.warnings.clone();
        for step in flow.all_steps() {
            let (Some(graph), Some(goal)) = (graph, fixed_goal(step)) else { continue };
            let miss = resolve(graph, &goal.params(), goal.index).err();
            warnings.extend(miss.map(|miss| format!("{}: {}", step.path, unresolved(graph, miss))));
        }
        let Flow { name, host, capabilities, steps, .. } = flow;
        let (name, host, capabilities) = (name.clone(), host.clone(), *capabilities);
        Self { status: "ok", name, host, steps: steps.len(), capabilities, inputs, warnings }
    }
}

/// A step's goal, if it is known before the run.
fn fixed_goal(step: &Step) -> Option<GoalQuery> {
    step.goal()?;
    let names = ["goal", "match", "action", "on", "start"];
    let parts = names.into_iter().filter_map(|name| step.arguments.get(name));
    let fixed = parts.flat_map(references_in).next().is_none();
    serde_json::from_value(step.arguments.clone().into()).ok().filter(|_| fixed)
}

/// Why a goal has no plan, with what it may have meant.
pub(super) fn unresolved(graph: &Graph, error: ReplayError) -> String {
    let ReplayError::Unresolved(found) = error else { return error.to_string() };
    if let Some(error) = found.error {
        return error;
    }
    let asked = found.match_pattern.unwrap_or_default();
    if found.status == HowToStatus::Unreachable {
        return format!("no route leads to “{}”", found.candidates.join("” or “"));
    }
    let near = found.low_confidence.into_iter().flatten().map(|one| one.trigger_label);
    let mut known = HashSet::new();
    let near = spelt_alike(graph, &asked).into_iter().chain(near);
    let near: Vec<_> = near.filter(|label| known.insert(label.clone())).take(OFFERED).collect();
    let advice = match near.as_slice() {
        [] => "try the words that the site uses, or crawl it again".to_owned(),
        near => format!("did you mean “{}”?", near.join("” or “")),
    };
    format!("nothing in the graph matches “{asked}”; {advice}")
}

/// The names of the forms and downloads that are spelt most like a goal.
fn spelt_alike(graph: &Graph, goal: &str) -> Vec<String> {
    let likeness = |label: &str| strsim::sorensen_dice(&fold(label), &fold(goal));
    let labels = list_forms(graph).into_iter().flat_map(|list| list.forms).map(|form| form.label);
    let mut alike: Vec<_> = labels.filter(|label| likeness(label) >= 0.4).collect();
    alike.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)).then(a.cmp(b)));
    alike
}
