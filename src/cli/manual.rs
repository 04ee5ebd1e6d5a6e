//! `pwg manual`: the UTCP manual, printed, saved or served.

use std::path::PathBuf;

use super::Ui;
use super::call::Trust;
use crate::tools::{Exit, Failure, Group};
use crate::utcp::ManualServer;

#[derive(clap::Args)]
pub struct Args {
    /// Write the manual to this file
    #[arg(long, value_name = "FILE", conflicts_with = "serve")]
    out: Option<PathBuf>,
    /// Serve the manual at /utcp and /.well-known/utcp
    #[arg(long)]
    serve: bool,
    /// The address to serve on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to serve on; 0 takes any free one
    #[arg(long, default_value_t = 9872)]
    port: u16,
    /// Offer only these groups of tools
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    tools: Vec<Group>,
    #[command(flatten)]
    trust: Trust,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let manual = args.trust.manual(&args.tools)?;
    if args.serve {
        let server = ManualServer::bind(&args.host, args.port)?;
        if !server.is_local() {
            ui.warn("other machines can reach this server, which is not hardened against them");
        }
        ui.line(format_args!("Serving the manual at {}", server.url()))?;
        server.run(&manual);
    } else if let Some(path) = &args.out {
        std::fs::write(path, format!("{manual:#}\n"))
            .map_err(|cause| Failure::file("write", path, &cause))?;
        ui.notice(format_args!("Wrote {}", path.display()));
    } else {
        ui.json(&manual)?;
    }
    Ok(Exit::Success)
}
