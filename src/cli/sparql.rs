//! `pwg sparql`: a person's own query, in the format that they choose.

use super::Ui;
use super::explore::QueryFlags;
use super::result_format::{Format, print_answer};
use crate::query::{DEFAULT_MEGABYTES, Language, serve_sparql};
use crate::tools::catalogue::sparql;
use crate::tools::{Context, Exit, Failure, Source};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    query: QueryFlags,
    /// How to print the answer; a table, or Turtle for CONSTRUCT and DESCRIBE, if left out
    #[arg(long, ignore_case = true, conflicts_with = "json")]
    format: Option<Format>,
    /// Exit with 1 if there are rows, an ASK is true, or the query names an unknown term
    #[arg(long)]
    fail_on_rows: bool,
    /// Stop the query when it needs more memory than this
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_MEGABYTES)]
    #[arg(value_parser = clap::value_parser!(u64).range(64..))]
    memory: u64,
    /// Ask every crawled site at once
    #[arg(long, conflicts_with_all = ["host", "graph", "snapshot"])]
    all_hosts: bool,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    let Some(query) = args.query.read_or_list(Language::Sparql, ui)? else {
        return Ok(Exit::Success);
    };
    let (mut source, all_hosts) = (args.source, args.all_hosts);
    if !all_hosts {
        source.infer_host(None, context)?;
    }
    let QueryFlags { limit, timeout, .. } = args.query;
    let asked = sparql::Args { query, all_hosts, limit, timeout, source };
    let answer = sparql::answer(&asked, args.memory, context)?;
    let (has_rows, is_in_doubt) = (answer.has_rows(), answer.has_unknown_term);
    if ui.is_json() {
        ui.json(&answer.into_rows())?;
    } else {
        print_answer(answer, args.format, ui)?;
    }
    Ok(if args.fail_on_rows && (has_rows || is_in_doubt) { Exit::Failed } else { Exit::Success })
}

/// The child process that runs a query.
pub fn serve(ui: &Ui) -> Result<Exit, Failure> {
    ui.document(|out| Ok(serve_sparql(out))).map(|()| Exit::Success)
}
