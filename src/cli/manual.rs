//! `pwg manual`: the UTCP manual, printed, saved or served.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::Ui;
use super::call::Trust;
use crate::model::Profile;
use crate::tools::site::{self, Selection};
use crate::tools::{Exit, Failure, Group, Tool};
use crate::utcp::{self, ManualServer};

#[derive(clap::Args)]
pub struct Args {
    /// Write the manual to this file
    #[arg(long, value_name = "FILE", conflicts_with = "serve")]
    out: Option<PathBuf>,
    /// Serve the manual at /utcp and /.well-known/utcp
    // The short aliases were abbreviations before `--site` and `--profile` made them ambiguous.
    #[arg(long, alias = "s")]
    serve: bool,
    /// The address to serve on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to serve on; 0 takes any free one
    #[arg(long, alias = "p", default_value_t = 9872)]
    port: u16,
    /// Offer only these groups of tools
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    tools: Vec<Group>,
    /// Offer this crawled site's actions as tools, in place of pwg's own
    #[arg(long, value_name = "HOST", conflicts_with = "tools")]
    site: Option<String>,
    #[command(flatten)]
    selection: Selection,
    /// No output schemas, short descriptions, and unless --tools is given, only the tools of `pwg mcp`
    #[arg(long)]
    compact: bool,
    #[command(flatten)]
    trust: Trust,
}

pub fn run(args: Args, profile: &Profile, ui: &Ui) -> Result<Exit, Failure> {
    let is_offered = |tool: &Tool| match args.tools[..] {
        [] if args.compact => tool.is_in(&Group::USUAL) && !tool.is_rare,
        [] => true,
        _ => tool.is_in(&args.tools),
    };
    let permissions = args.trust.permissions()?;
    let mut manual = match &args.site {
        Some(host) => {
            let context = args.trust.context()?.in_profile(Some(profile.as_str()))?;
            let tools = site::list(host, &args.selection, &context)?;
            if tools.tools.is_empty() && std::io::stderr().is_terminal() {
                ui.warn("no action fits; those that write need --allow-writes");
            }
            utcp::site_manual(&tools, &permissions)?
        }
        None => utcp::manual(is_offered, &permissions)?,
    };
    if args.compact {
        utcp::make_compact(&mut manual);
    }
    let is_dense = args.compact || args.site.is_some();
    let text = if is_dense { utcp::to_lines(&manual) } else { format!("{manual:#}\n") };
    if args.serve {
        let server = ManualServer::bind(&args.host, args.port)?;
        if !server.is_local() {
            ui.warn("other machines can reach this server, which is not hardened against them");
        }
        ui.line(format_args!("Serving the manual at {}", server.url()))?;
        server.run(&text);
    } else if let Some(path) = &args.out {
        std::fs::write(path, text).map_err(|cause| Failure::file("write", path, &cause))?;
        ui.notice(format_args!("Wrote {}", path.display()));
    } else {
        ui.document(|out| Ok(out.write_all(text.as_bytes())))?;
    }
    Ok(Exit::Success)
}
