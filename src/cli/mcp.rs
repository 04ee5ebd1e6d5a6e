//! `pwg mcp`: the tools for an MCP client, on stdin and stdout.

use std::io::IsTerminal;
use std::time::Duration;

use super::call::Trust;
use super::{Ui, block_on};
use crate::tools::settings::values::duration;
use crate::tools::{Exit, Failure, Group, Service, stop_on_signal};

#[derive(clap::Args)]
pub struct Args {
    /// Offer these groups of tools [default: query, crawl and act, less a few that are rarely needed]
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    tools: Vec<Group>,
    /// Answer "running" when a call takes longer; keep it 5 s or more below the client's timeout
    #[arg(long, value_name = "SECONDS", default_value = "50", value_parser = duration)]
    max_wait: Duration,
    #[command(flatten)]
    trust: Trust,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let is_brief = args.tools.is_empty();
    let groups = if is_brief { Group::USUAL.to_vec() } else { args.tools };
    let service = Service::new(args.trust.context()?, groups);
    if std::io::stdin().is_terminal() {
        ui.notice("Waiting for an MCP client on stdin. Add `pwg mcp` to your assistant's servers.");
    }
    block_on(async {
        crate::mcp::serve(service, is_brief, args.max_wait, stop_on_signal()).await
    })??;
    Ok(Exit::Success)
}
