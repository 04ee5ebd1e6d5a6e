//! `pwg perform`: walk an answer in a browser, and fill, upload, download or submit.

use std::path::PathBuf;

use super::crawling::VisitFlags;
use super::goal::RouteFlags;
use super::signals::stop_on_signal;
use super::source::SourceFlags;
use super::{Ui, block_on, show};
use crate::replay::{Task, rehearse, start_url};
use crate::tools::catalogue::perform::{Choice, file_to_upload, in_browser};
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    route: RouteFlags,
    /// Take this of the answers that `pwg howto --all` lists, counting from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    index: usize,
    /// Give a field a value; repeats
    #[arg(long, value_name = "LABEL=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Upload this file
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// The field that takes the file, where there are several
    #[arg(long, value_name = "LABEL", requires = "file")]
    file_field: Option<String>,
    /// The button that sends the form, or that confirms an action
    #[arg(long, value_name = "NAME")]
    button: Option<String>,
    /// Where a download goes
    #[arg(long, value_name = "DIR", default_value = ".")]
    out_dir: PathBuf,
    /// Send the form with its file, or use a control that writes
    #[arg(long)]
    allow_submit: bool,
    /// Choose the file, which a page may send at once, but do not send the form
    #[arg(long)]
    allow_upload: bool,
    /// List the steps, and open no browser
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    source: SourceFlags,
    #[command(flatten)]
    visit: VisitFlags,
}

pub fn run(mut args: Args, ui: &Ui) -> Result<Exit, Failure> {
    args.source.default_host(args.route.start.as_deref().filter(|start| start.contains("://")));
    let (source, context) = args.source.resolve()?;
    let choice = Choice { goal: args.route.into(), index: args.index, source };
    let (graph, plan) = choice.resolve(&context)?;
    let task = Task {
        values: args.set,
        file: args.file.map(file_to_upload).transpose()?,
        file_field: args.file_field,
        button: args.button,
        out_dir: Some(args.out_dir),
        allow_submit: args.allow_submit,
        allow_upload: args.allow_upload || args.allow_submit,
    };
    let done = if args.dry_run {
        rehearse(&plan, &task)
    } else {
        let settings = args.visit.settings(start_url(&graph)?, ui)?;
        block_on(async {
            in_browser(&context.home, settings, &graph, &plan, &task, stop_on_signal()).await
        })??
    };
    ui.answer(&done, show::performed)
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (label, value) = text.split_once('=').ok_or("write it as LABEL=VALUE")?;
    Ok((label.to_owned(), value.to_owned()))
}
