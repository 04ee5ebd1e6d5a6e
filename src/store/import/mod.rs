//! Reading the original's two JSON formats. Any key can be missing or null.

mod interaction;
mod link;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::StoreError;
use super::builder::Builder;
use crate::model::{Address, Change, CrawlReport, SiteKey, State, StateId, StateKind};

/// The kinds of graph that the original writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GraphKind {
    /// States, edges and triggers.
    Interaction,
    /// Nodes and edges.
    Link,
    /// JSON that is neither.
    #[default]
    Unknown,
}

/// What a graph file said about itself. Importing adds states for forms, so the counts of the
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

/// A graph file as model types.
#[derive(Default)]
pub struct Import {
    pub report: CrawlReport,
    origin: Origin,
    root: Option<StateId>,
    states: Vec<State>,
}

impl Import {
    /// Reads any JSON object.
    pub fn read(path: &Path) -> Result<Self, StoreError> {
        let text = crate::text_file::read(path).map_err(|error| error.to_string());
        text.and_then(|text| Self::parse(&text))
            .map_err(|cause| StoreError::InvalidGraph { path: path.to_owned(), cause })
    }

    /// Reads a file that must hold a graph.
    pub fn read_graph(path: &Path) -> Result<Self, StoreError> {
        let import = Self::read(path)?;
        import.origin.kind.require(path)?;
        Ok(import)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut json: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if !json.is_object() {
            return Err("it is not a JSON object".to_owned());
        }
        let meta = json["meta"].as_object().cloned().unwrap_or_default();
        drop_nulls(&mut json);
        let mut import = if json.get("states").or(json.get("triggers")).is_some() {
            interaction::read(typed(json)?)
        } else if json.get("nodes").is_some() {
            link::read(typed(json)?, meta.get("start").and_then(Value::as_str))
        } else {
            Self::default()
        };
        let mut ids = HashSet::new();
        if let Some(twice) = import.states.iter().find(|state| !ids.insert(&state.id)) {
            return Err(format!("two states have the id {:?}", twice.id.0));
        }
        import.report = import.report_from(&meta);
        import.origin.meta = meta;
        Ok(import)
    }

    fn report_from(&self, meta: &Map<String, Value>) -> CrawlReport {
        let text = |key| meta.get(key).and_then(Value::as_str).map(str::to_owned);
        let root = self.states.iter().find(|state| Some(&state.id) == self.root.as_ref());
        let start = text("start").or(root.map(|root| root.url.clone())).unwrap_or_default();
        let host = text("host").or(SiteKey::parse(&start).map(|site| site.to_string()));
        CrawlReport {
            start,
            host: host.unwrap_or_default(),
            complete: meta.get("complete").and_then(Value::as_bool).unwrap_or(false),
            stopped: text("stopped").unwrap_or_default(),
            max_depth: meta.get("max_depth").and_then(Value::as_u64).unwrap_or(0) as usize,
            ..CrawlReport::default()
        }
    }

    /// Writes the graph and what is derived from it.
    pub fn write(self, builder: &mut Builder) -> Result<(), StoreError> {
        builder.set_origin(&self.origin)?;
        builder.commit(&Change { root: self.root, ..Change::default() })?;
        let mut seen = HashSet::new();
        for state in self.states {
            let address = Address::parse(&state.url).filter(|_| state.kind == StateKind::Page);
            let address = address.filter(|address| seen.insert(address.clone()));
            let addresses = Vec::from_iter(address.map(|address| (address, state.id.clone())));
            builder.commit(&Change { states: vec![state], addresses, ..Change::default() })?;
        }
        builder.seal(&self.report)
    }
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

fn typed<T: DeserializeOwned>(json: Value) -> Result<T, String> {
    serde_json::from_value(json).map_err(|error| error.to_string())
}

/// Makes a null the same as a missing key.
fn drop_nulls(json: &mut Value) {
    match json {
        Value::Object(map) => {
            map.retain(|_, value| !value.is_null());
            map.values_mut().for_each(drop_nulls);
        }
        Value::Array(values) => values.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
