//! `pwg mcp`: the tools for an MCP client, on stdin and stdout.

use std::io::IsTerminal;
use std::time::Duration;

use super::call::Trust;
use super::{Ui, block_on};
use crate::mcp::{OfferedSite, OnDemand};
use crate::model::Profile;
use crate::tools::settings::values::duration;
use crate::tools::site::{self, Selection};
use crate::tools::{Exit, Failure, Group, Service, stop_on_signal};

#[derive(clap::Args)]
pub struct Args {
    /// Offer these groups of tools [default: query, crawl and act, less a few that are rarely needed]
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    tools: Vec<Group>,
    /// Let the client load these groups when it needs them; only those in --tools are listed at first
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    on_demand: Vec<Group>,
    /// Offer this crawled site's actions as tools, and of pwg's own only the groups in --tools
    #[arg(long, value_name = "HOST")]
    site: Option<String>,
    #[command(flatten)]
    selection: Selection,
    /// Answer "running" when a call takes longer; keep it 5 s or more below the client's timeout
    #[arg(long, value_name = "SECONDS", default_value = "50", value_parser = duration)]
    max_wait: Duration,
    #[command(flatten)]
    trust: Trust,
}

pub fn run(args: Args, profile: &Profile, ui: &Ui) -> Result<Exit, Failure> {
    let context = args.trust.context()?.in_profile(Some(profile.as_str()))?;
    let site = match &args.site {
        Some(host) => {
            // A wrong host or area is reported now, and not when a client first asks.
            let host = site::list(host, &args.selection, &context)?.site.to_string();
            Some(OfferedSite { host, selection: args.selection })
        }
        None => None,
    };
    let is_brief = args.tools.is_empty() && args.on_demand.is_empty() && site.is_none();
    let on_demand = OnDemand::new(&args.tools, &args.on_demand);
    let allowed =
        if is_brief { Group::USUAL.to_vec() } else { [args.tools, args.on_demand].concat() };
    let service = Service::new(context, allowed);
    if std::io::stdin().is_terminal() {
        ui.notice("Waiting for an MCP client on stdin. Add `pwg mcp` to your assistant's servers.");
    }
    block_on(async {
        crate::mcp::serve(service, site, is_brief, on_demand, args.max_wait, stop_on_signal()).await
    })??;
    Ok(Exit::Success)
}
