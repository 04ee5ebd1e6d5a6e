//! The metadata of an imported pinchtab-webgraph file.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::StoreError;
use crate::model::StateId;

/// The kinds of graph that pinchtab-webgraph writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GraphKind {
    /// States, edges and triggers.
    Interaction,
    /// Nodes and edges.
    Link,
    /// JSON that is neither an interaction graph nor a link graph.
    #[default]
    Unknown,
}

/// The metadata that a graph file declared. Importing adds states for forms, so the counts of the
/// stored graph can be higher.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub kind: GraphKind,
    pub meta: Map<String, Value>,
    /// The number of states, or of nodes.
    pub states: usize,
    pub edges: usize,
    pub triggers: usize,
    /// The depths given for states that no edge leads to.
    pub depths: BTreeMap<StateId, usize>,
}

impl GraphKind {
    /// Refuses the file at `path` if it is no graph.
    pub(super) fn require(self, path: &Path) -> Result<(), StoreError> {
        if self != Self::Unknown {
            return Ok(());
        }
        let cause = "it has neither `states` nor `nodes`".to_owned();
        Err(StoreError::InvalidGraph { path: path.to_owned(), cause })
    }
}
