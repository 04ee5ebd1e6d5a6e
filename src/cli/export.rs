//! `pwg export`: a graph in another format.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Ui;
use super::output::replace;
use super::source::SourceFlags;
use crate::export::property::PropertyGraph;
use crate::export::{BulkFile, Format};
use crate::store::Graph;
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// The format; not needed when the extension of --out tells it
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file in place of stdout; for csv, to this folder
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Bring the site up to date in this Neo4j, as NEO4J_USERNAME with NEO4J_PASSWORD
    #[arg(long, value_name = "URI", conflicts_with_all = ["format", "out"])]
    neo4j: Option<String>,
    #[command(flatten)]
    source: SourceFlags,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    if let Some(uri) = &args.neo4j {
        return super::neo4j::export(uri, args.source, ui);
    }
    let format = args.format.or_else(|| Format::of_file(args.out.as_deref()?)).ok_or_else(|| {
        Failure::usage("no format is given")
            .hint("Add --format, or name a file like `--out site.html`. `pwg export --help` lists the formats.")
    })?;
    if format == Format::Csv && args.out.is_none() {
        return Err(
            Failure::usage("csv is several files").hint("Name a folder for them with --out.")
        );
    }
    let as_json = args.source.json;
    let (source, context) = args.source.resolve()?;
    let graph = context.open(&source)?;
    graph.warnings().iter().for_each(|warning| ui.warn(warning));
    let Some(path) = &args.out else {
        return ui.document(|out| Ok(format.write(&graph, out)?)).map(|()| Exit::Success);
    };
    save(&graph, format, path)?;
    if as_json {
        let result = json!({"status": "ok", "output_path": path.display().to_string()});
        ui.json(&with_warnings(result, &graph))?;
    } else {
        ui.notice(format_args!("Wrote {}", path.display()));
    }
    Ok(Exit::Success)
}

/// Adds the warnings of an exported graph, if it has any, to the JSON result.
pub fn with_warnings(mut result: Value, graph: &Graph) -> Value {
    if !graph.warnings().is_empty() {
        result["warnings"] = graph.warnings().into();
    }
    result
}

/// Writes a graph to a file, or to a folder of them.
pub fn save(graph: &Graph, format: Format, path: &Path) -> Result<(), Failure> {
    if format == Format::Csv {
        let graph = PropertyGraph::read(graph)?;
        return BulkFile::all().try_for_each(|file| {
            replace(&path.join(file.name()), |out| Ok(file.write(&graph, out)))
        });
    }
    replace(path, |out| Ok(format.write(graph, out)?))
}
