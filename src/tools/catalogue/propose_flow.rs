//! The `propose_flow` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::flow::{Flow, FlowSummary};
use crate::tools::flows::graph_for;
use crate::tools::{Context, Failure, Source};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The flow document. flow_schema describes its format.
    doc: Map<String, Value>,
    /// A remark on the proposal, which is given back with it.
    note: Option<String>,
    #[serde(flatten)]
    source: Source,
}

/// A valid flow.
#[derive(Serialize, JsonSchema)]
pub struct Proposal {
    #[serde(flatten)]
    summary: FlowSummary,
    /// The document, as it was given.
    doc: Map<String, Value>,
    /// The note, as it was given.
    note: Option<String>,
}

pub fn run(Args { doc, note, source }: Args, context: &Context) -> Result<Proposal, Failure> {
    let flow = Flow::read(&doc.clone().into()).map_err(|invalid| {
        Failure::from(invalid).with("doc", doc.clone()).with("note", note.clone())
    })?;
    let summary = FlowSummary::of(&flow, graph_for(&flow, &source, context)?.as_ref());
    Ok(Proposal { summary, doc, note })
}
