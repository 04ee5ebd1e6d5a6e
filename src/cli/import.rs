//! `pwg import`: a graph file as a site's newest snapshot.

use std::path::PathBuf;

use serde_json::json;

use super::Ui;
use crate::store::{Home, Import, StoreError};
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// RDF from `pwg export`, or a graph in pinchtab-webgraph's JSON
    file: PathBuf,
    /// Store it as this site, whichever the file names
    #[arg(long)]
    host: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let named = args.host.as_deref().map(Home::key);
    let (named, home) = (named.transpose()?, Home::locate()?);
    let import = Import::read_graph(&args.file)?;
    if import.is_empty() {
        let cause = "it holds no state".to_owned();
        return Err(StoreError::InvalidGraph { path: args.file, cause }.into());
    }
    let site = named.or_else(|| import.site()).ok_or_else(|| {
        Failure::usage(format!("{} does not say which site it is of", args.file.display()))
            .hint("Name the site with --host.")
    })?;
    let ignored = import.ignored;
    let imported = home.import(&site, import)?;
    let (counts, snapshot) = (imported.graph.report().counts, &imported.snapshot);
    if args.json {
        ui.json(&json!({
            "status": "ok", "host": site, "snapshot": snapshot, "states": counts.states,
            "edges": counts.edges, "forms": counts.forms, "ignored_statements": ignored,
            "publish_seconds": imported.publishing.as_secs_f64(),
        }))?;
        return Ok(Exit::Success);
    }
    if ignored > 0 {
        ui.warn(format_args!("statements left out because pwg has no place for them: {ignored}"));
    }
    ui.line(format_args!(
        "Imported {site} as snapshot {snapshot} (states: {}, edges: {}, forms: {})",
        counts.states, counts.edges, counts.forms
    ))?;
    Ok(Exit::Success)
}
