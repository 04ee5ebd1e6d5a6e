//! The `states` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::query::{States, states};
use crate::tools::live::narrowed;
use crate::tools::{Context, Failure};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Op {
    List,
    Search,
    Show,
    Pin,
    Map,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// list, search, show, pin or map.
    op: Op,
    /// For search: a few words. Else a state's id, a pin's name, a URL, a path or a label.
    state: Option<String>,
    /// For pin: a name that goto takes.
    name: Option<String>,
    /// For list: the tags that states must have. For pin: the tags to add.
    tags: Option<Vec<String>>,
    /// For pin: take the pin away.
    remove: Option<bool>,
    /// The most states to give: 100, or 10 for a search, if left out.
    limit: Option<usize>,
    /// The site. Not needed when there is only one.
    host: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<States, Failure> {
    Ok(states(&context.home, args.host.as_deref(), &narrowed(&args)?, args.limit)?)
}
