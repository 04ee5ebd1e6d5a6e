//! The `page_inspect` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::live::{Inspected, Portion, Request};
use crate::tools::live::{Element, InSession, narrowed};
use crate::tools::{Context, Failure};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum View {
    Find,
    Text,
    Search,
    Tree,
    Element,
    Network,
    Console,
    Storage,
    Vitals,
    Framework,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// What to show.
    view: View,
    /// For find: a description of the control. For search, which reads every tab, and the other lists: a text that items must hold.
    query: Option<String>,
    #[serde(flatten)]
    element: Element,
    /// For element: the CSS properties to trace.
    properties: Option<Vec<String>>,
    /// For network: the number of one request, to see its headers and bodies.
    request: Option<u64>,
    /// For network and console: only failures.
    errors: Option<bool>,
    /// For framework: only the components around the element with this ref, the nearest first.
    around: Option<u32>,
    /// For framework: how many levels of props and state to read. 2 if left out.
    depth: Option<u8>,
    #[serde(flatten)]
    portion: Portion,
    #[serde(flatten)]
    session: InSession,
}

pub fn run(args: Args, context: &Context) -> Result<Inspected, Failure> {
    args.session.call(&Request::Inspect(narrowed(&args)?), context)
}
