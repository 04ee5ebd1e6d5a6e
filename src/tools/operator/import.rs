//! The `import` operation: a graph file as a site's newest snapshot.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::store::{Home, Import, StoreError};
use crate::tools::{Context, Failure};

#[derive(Deserialize, JsonSchema, clap::Args)]
pub struct Args {
    /// RDF from `pwg export`, or a graph in pinchtab-webgraph's JSON
    file: PathBuf,
    /// Store it as this site, whichever the file names
    #[arg(long)]
    host: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Imported {
    status: &'static str,
    pub host: String,
    pub snapshot: String,
    pub states: usize,
    pub edges: usize,
    pub forms: usize,
    /// The RDF statements that pwg has no place for.
    pub ignored_statements: usize,
    publish_seconds: f64,
}

pub fn run(args: Args, context: &Context) -> Result<Imported, Failure> {
    let named = args.host.as_deref().map(Home::key).transpose()?;
    let import = Import::read_graph(&args.file)?;
    if import.is_empty() {
        let cause = "it holds no state".to_owned();
        return Err(StoreError::InvalidGraph { path: args.file, cause }.into());
    }
    let site = named.or_else(|| import.site()).ok_or_else(|| {
        Failure::usage(format!("{} does not say which site it is of", args.file.display()))
            .hint("Name the site with --host.")
    })?;
    let ignored_statements = import.ignored;
    let imported = context.home.import(&site, import)?;
    let counts = imported.graph.report().counts;
    Ok(Imported {
        status: "ok",
        host: site.to_string(),
        snapshot: imported.snapshot,
        states: counts.states,
        edges: counts.edges,
        forms: counts.forms,
        ignored_statements,
        publish_seconds: imported.publishing.as_secs_f64(),
    })
}
