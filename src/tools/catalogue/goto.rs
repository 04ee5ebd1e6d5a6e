//! The `goto` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::live::{Arrived, Goto, Request};
use crate::tools::live::InSession;
use crate::tools::{Context, Failure};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    goto: Goto,
    #[serde(flatten)]
    session: InSession,
}

pub fn run(args: Args, context: &Context) -> Result<Arrived, Failure> {
    if args.goto.allow_writes && !args.goto.dry_run {
        context.permit_writes()?;
    }
    args.session.call(&Request::Goto(args.goto), context)
}
