//! `pwg flow`: check and run documents of browser steps.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Ui, flags};
use crate::compat;
use crate::flow::{
    self, Capabilities, Event, Flow, FlowSummary, Invalid, Library, RunRecord, RunStatus,
    read_document,
};
use crate::model::variant_name;
use crate::tools::settings::VisitFlags;
use crate::tools::{Context, Exit, Failure, FlowRequest, Source, Status, graph_for};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check a flow, and look its goals up
    #[command(arg(flags::profile()))]
    Validate {
        #[command(flatten)]
        flow: FlowArg,
        #[command(flatten)]
        graph: GraphFlags,
    },
    /// Print the JSON Schema of a flow's inputs, or with no file the format of flows
    Schema {
        /// The document, - for stdin, or the name of a saved flow
        file: Option<PathBuf>,
    },
    /// Run a flow in a browser
    #[command(arg(flags::profile()), args(compat::flags::visit()))]
    #[command(arg(compat::flags::undoing("allow-download")))]
    Run(Box<Run>),
}

#[derive(clap::Args)]
struct FlowArg {
    /// The document, - for stdin, or the name of a saved flow
    file: PathBuf,
}

#[derive(clap::Args)]
struct GraphFlags {
    /// The crawled site in which goals are looked up [default: the flow's host]
    #[arg(long)]
    host: Option<String>,
    /// Look goals up in this graph file
    #[arg(long, value_name = "FILE", conflicts_with = "host")]
    graph: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Run {
    #[command(flatten)]
    flow: FlowArg,
    #[command(flatten)]
    graph: GraphFlags,
    /// Give an input its value; repeats
    // These abbreviations worked before `--insecure` made them ambiguous.
    #[arg(long, aliases = ["i", "in"], value_name = "NAME=VALUE")]
    input: Vec<String>,
    /// Let clicks and forms write, if the flow declares that too
    #[arg(long)]
    allow_submit: bool,
    /// Let it upload files, if the flow declares that too
    #[arg(long)]
    allow_upload: bool,
    /// Skip its downloads
    #[arg(long)]
    no_allow_download: bool,
    /// The part of the artifact store in which duplicates are told [default: the flow's name]
    #[arg(long, value_name = "NAME")]
    scope: Option<String>,
    /// Keep files here [default: artifacts in the data folder]
    #[arg(long, value_name = "DIR")]
    artifacts_root: Option<PathBuf>,
    /// Show the steps, with no browser and no files
    #[arg(long)]
    dry_run: bool,
    /// Print the run's record as JSON
    #[arg(long)]
    json: bool,
    /// Print a line of JSON for each event, then one for the record
    #[arg(long)]
    jsonl: bool,
    #[command(flatten)]
    visit: VisitFlags,
}

impl From<GraphFlags> for Source {
    fn from(GraphFlags { host, graph }: GraphFlags) -> Self {
        Self { host, graph: graph.map(Into::into), snapshot: None }
    }
}

pub fn run(args: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    let json = Ui::new(true, false);
    let printed = match args.command {
        Command::Run(run) => return run.start(context, ui),
        Command::Validate { flow, graph } => validate(&flow.file, &graph.into(), context),
        Command::Schema { file: None } => Ok(json!(flow::format())),
        Command::Schema { file: Some(file) } => {
            let flow = document(&file, context).and_then(|document| Flow::read(&document));
            flow.map(|flow| flow.input_schema()).map_err(Failure::from)
        }
    };
    Ok(printed
        .and_then(|result| json.json(&result))
        .map_or_else(|failure| json.fail(&failure), |()| Exit::Success))
}

/// The document in a file, else the saved flow of that name.
fn document(file: &Path, context: &Context) -> Result<Value, Invalid> {
    let name = file.to_str().filter(|name| !file.exists() && !name.contains('/') && *name != "-");
    let saved = name.and_then(|name| Library::new(&context.home).load(name).ok());
    saved.map_or_else(|| read_document(file), Ok)
}

fn validate(file: &Path, source: &Source, context: &Context) -> Result<Value, Failure> {
    let flow = Flow::read(&document(file, context)?)?;
    Ok(json!(FlowSummary::of(&flow, graph_for(&flow, source, context)?.as_ref())))
}

/// A line of `--jsonl`.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Line<'a> {
    Step(&'a Event),
    Result(Value),
}

impl Run {
    fn start(self, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
        let (json, jsonl) = (self.json, self.jsonl);
        let show = |event: &Event| match (jsonl, json) {
            (true, _) => ui.json_line(&Line::Step(event)),
            (_, true) => Ok(()),
            _ => ui.line(line(event)),
        };
        let (record, exit) = match self.finish(context, show) {
            Ok(ended) => ended,
            Err(failure) if jsonl => {
                return ui.json_line(&Line::Result(failure.to_json())).map(|()| failure.exit);
            }
            Err(mut failure) => {
                let written = failure.to_json();
                let path = written["path"].as_str().unwrap_or_default();
                if !json && failure.status == Status::Invalid && !path.is_empty() {
                    failure.message = format!("{path}: {}", failure.message);
                }
                return Err(failure);
            }
        };
        match (jsonl, json) {
            (true, _) => ui.json_line(&Line::Result(json!(record)))?,
            (_, true) => ui.json(&record)?,
            _ => {
                for (name, rows) in &record.collected {
                    ui.line(format_args!("{name}:"))?;
                    let rows = rows.as_array().into_iter().flatten();
                    ui.lines(
                        rows.map(|row| format!("  {}", row["t"].as_str().unwrap_or_default())),
                    )?;
                }
                record.warnings.iter().for_each(|warning| ui.warn(warning));
            }
        }
        Ok(exit)
    }

    fn finish(
        self,
        context: &Context,
        show: impl Fn(&Event) -> Result<(), Failure>,
    ) -> Result<(RunRecord, Exit), Failure> {
        let assigned = |input: &String| {
            let error = format!("write \"{input}\" as NAME=VALUE");
            let (name, value) =
                input.split_once('=').ok_or(Invalid { path: "inputs".into(), error })?;
            Ok::<_, Invalid>((name.to_owned(), value.into()))
        };
        let request = FlowRequest {
            document: document(&self.flow.file, context)?,
            source: self.graph.into(),
            inputs: self.input.iter().map(assigned).collect::<Result<_, _>>()?,
            granted: Capabilities {
                allow_submit: self.allow_submit,
                allow_upload: self.allow_upload,
                allow_download: !self.no_allow_download,
            },
            id: None,
            scope: self.scope,
            artifacts_root: self.artifacts_root,
            dry_run: self.dry_run,
        };
        let stop = &context.progress.stop;
        // A run whose output nobody reads any more is stopped.
        let listener = |event: &Event| show(event).unwrap_or_else(|_| stop.cancel());
        let record = request.run(&self.visit, context, listener)?;
        let exit = match record.status {
            RunStatus::Ok => Exit::Success,
            RunStatus::Aborted if stop.is_cancelled() => Exit::Interrupted,
            _ => Exit::Failed,
        };
        Ok((record, exit))
    }
}

/// An event as its status, its op at the depth of its step, and its message.
fn line(event: &Event) -> String {
    let depth = "  ".repeat(event.step.matches('.').count());
    format!("{:<8} {depth}{}: {}", variant_name(event.status), event.op, event.message)
}
