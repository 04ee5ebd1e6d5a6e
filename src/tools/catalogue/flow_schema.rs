//! The `flow_schema` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::flow::{Flow, Format, format};
use crate::tools::{Context, Failure};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// A flow document whose inputs to describe. Without one, the format itself is described.
    doc: Option<Map<String, Value>>,
}

/// What a flow takes, or what flows are made of.
#[derive(Serialize, JsonSchema)]
pub struct Described {
    status: &'static str,
    /// The JSON Schema of the document's inputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    inputs: Option<Value>,
    /// The format of documents.
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<Format>,
}

pub fn run(args: Args, _: &Context) -> Result<Described, Failure> {
    let flow = args.doc.map(|doc| Flow::read(&doc.into())).transpose()?;
    let inputs = flow.map(|flow| flow.input_schema());
    Ok(Described { status: "ok", format: inputs.is_none().then(format), inputs })
}
