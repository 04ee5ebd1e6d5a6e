//! The `export` operation: a graph in another format.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::export::property::PropertyGraph;
use crate::export::{BulkFile, Exported, Format, export_to_neo4j};
use crate::query::Neo4j;
use crate::store::Graph;
use crate::tools::output::replace;
use crate::tools::{Context, Failure, Source};

#[derive(Deserialize, JsonSchema, clap::Args)]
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
    #[serde(flatten)]
    source: Source,
}

/// Where a graph went.
#[derive(Serialize, JsonSchema)]
pub struct Export {
    #[serde(flatten)]
    pub destination: Destination,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Destination {
    File {
        status: &'static str,
        output_path: String,
    },
    Neo4j {
        #[serde(flatten)]
        exported: Exported,
        #[serde(skip)]
        uri: String,
    },
}

impl Args {
    /// Whether no destination is named, so that the command prints the graph.
    pub fn is_for_stdout(&self) -> bool {
        self.out.is_none() && self.neo4j.is_none()
    }

    pub fn format(&self) -> Result<Format, Failure> {
        let format = self.format.or_else(|| Format::of_file(self.out.as_deref()?)).ok_or_else(|| {
            Failure::usage("no format is given")
                .hint("Add --format, or name a file like `--out site.html`. `pwg export --help` lists the formats.")
        })?;
        if format == Format::Csv && self.out.is_none() {
            return Err(
                Failure::usage("csv is several files").hint("Name a folder for them with --out.")
            );
        }
        Ok(format)
    }

    /// Opens the graph, and passes on its warnings.
    pub fn open(&self, context: &Context) -> Result<Graph, Failure> {
        let mut source = self.source.clone();
        source.infer_host(None, context)?;
        let graph = context.open(&source)?;
        graph.warnings().iter().for_each(|warning| context.progress.warn(warning));
        Ok(graph)
    }
}

pub fn run(args: Args, context: &Context) -> Result<Export, Failure> {
    let (destination, graph) = match (&args.neo4j, &args.out) {
        (Some(uri), None) => {
            let (server, graph) = (Neo4j::locate(Some(uri))?, args.open(context)?);
            let exported = to_neo4j(&graph, &server, context)?;
            (Destination::Neo4j { exported, uri: server.uri().to_string() }, graph)
        }
        (None, Some(path)) => {
            let (format, graph) = (args.format()?, args.open(context)?);
            save(&graph, format, path)?;
            (Destination::File { status: "ok", output_path: path.display().to_string() }, graph)
        }
        _ => return Err(Failure::usage("exactly one of out and neo4j is needed")),
    };
    Ok(Export { destination, warnings: graph.warnings().to_vec() })
}

fn to_neo4j(graph: &Graph, server: &Neo4j, context: &Context) -> Result<Exported, Failure> {
    // Reading a large graph takes long, and a wrong password should not wait for that.
    server.session(async |_| Ok(()))?;
    context.progress.advance(0, 1, false, "Comparing the graph with what Neo4j has");
    let mut tenths = 0;
    Ok(export_to_neo4j(&PropertyGraph::read(graph)?, server, |done, total| {
        let is_milestone = done < total && done * 10 / total > tenths;
        if is_milestone {
            tenths = done * 10 / total;
        }
        context.progress.advance(done, total, is_milestone, format_args!("{done} of {total} rows"));
    })?)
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
