//! `graph_summary`: what a graph holds.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::store::{Graph, GraphKind};

/// A graph's kind, its size and how it was made.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Summary {
    /// `interaction` for a crawl, `link` for a link graph's file, `unknown` for other JSON.
    pub graph_kind: GraphKind,
    /// The crawl's report, or the `meta` of a graph file.
    pub meta: Map<String, Value>,
    /// The number of states in an interaction graph.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<usize>,
    /// The number of nodes in a link graph.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<usize>,
    /// The number of ways from one to another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edges: Option<usize>,
    /// The number of controls that open a form or fetch a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub triggers: Option<usize>,
    /// What is stored but could not be used for this result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// Says what a graph holds. For one that came from a file, the counts are the file's.
pub fn graph_summary(graph: &Graph) -> Summary {
    let (meta, states, edges, triggers) = match graph.origin() {
        Some(origin) => (origin.meta.clone(), origin.states, origin.edges, origin.triggers),
        None => {
            let counts = graph.report().counts;
            let report = serde_json::to_value(graph.report()).unwrap_or_default();
            let mut meta = report.as_object().cloned().unwrap_or_default();
            meta.insert("tool".into(), "pwg".into());
            (meta, counts.states, counts.edges, counts.triggers)
        }
    };
    let kind = graph.kind();
    Summary {
        graph_kind: kind,
        meta,
        states: (kind == GraphKind::Interaction).then_some(states),
        nodes: (kind == GraphKind::Link).then_some(states),
        edges: (kind != GraphKind::Unknown).then_some(edges),
        triggers: (kind == GraphKind::Interaction).then_some(triggers),
        warnings: graph.warnings().to_vec(),
    }
}
