//! The `page_look` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::live::{Look, Looked, Request};
use crate::tools::live::InSession;
use crate::tools::{Context, Failure};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    look: Look,
    #[serde(flatten)]
    session: InSession,
}

pub fn run(args: Args, context: &Context) -> Result<Looked, Failure> {
    args.session.call(&Request::Look(args.look), context)
}
