//! `pwg ask`: answer from the store, and on a miss from the live site.

use std::path::PathBuf;

use url::Url;

use super::crawling::web_url;
use super::recipe::{SearchFlags, show_asked, write_recipe};
use super::signals::stop_on_signal;
use super::source::stored_start;
use super::{Ui, block_on, show};
use crate::replay::{Question, ask};
use crate::tools::catalogue::{find_content, find_content_hosts, list_content, list_content_hosts};
use crate::tools::{Access, Context, Exit, Failure, Source};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("question").required(true).multiple(true).args(["words", "goal", "pattern", "find", "list_content"])))]
pub struct Args {
    /// Where the route begins, which also names the site; not needed when there is only one
    #[arg(long, value_name = "URL", value_parser = web_url)]
    start: Option<Url>,
    /// Look for text in the stored content
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["words", "goal", "list_content"])]
    find: Option<String>,
    /// List the stored tables and lists
    #[arg(long, conflicts_with_all = ["words", "goal"])]
    list_content: bool,
    /// Ask the content of every crawled site
    #[arg(long, conflicts_with_all = ["graph", "words", "goal", "pattern"])]
    all_hosts: bool,
    /// The most items that --find shows
    #[arg(long, value_name = "N", default_value_t = find_content::default_limit())]
    limit: usize,
    /// Walk a stored answer in a browser before giving it
    #[arg(long)]
    verify: bool,
    /// Read this graph file in place of the stored site
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// Also write the answer to BASE.json, as `pwg recipe` does
    #[arg(long, value_name = "BASE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(mut args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let context = Context::new(Access::Anywhere)?;
    if args.start.is_none() && !args.all_hosts {
        args.start = Some(stored_start(args.graph.clone(), &context)?);
    }
    let (limit, start) = (args.limit, args.start.as_ref().map(Url::to_string));
    let host = start.clone().filter(|_| args.graph.is_none());
    let source = Source { host, graph: args.graph.map(Into::into), snapshot: None };
    match (args.find, args.start.filter(|_| !args.all_hosts)) {
        (Some(text), None) => {
            let found =
                find_content_hosts::run(find_content_hosts::Args { text, limit }, &context)?;
            ui.answer(&found, show::found_across_hosts)
        }
        (Some(text), Some(_)) => ui.answer(
            &find_content::run(find_content::Args { text, start, limit, source }, &context)?,
            show::found,
        ),
        (None, None) => {
            let lists = list_content_hosts::run(list_content_hosts::Args {}, &context)?;
            ui.answer(&lists, show::collections_across_hosts)
        }
        (None, Some(_)) if args.list_content => {
            ui.answer(&list_content::run(source, &context)?, show::collections)
        }
        (None, Some(start)) => {
            let stored = source.graph.is_some().then(|| context.open(&source)).transpose()?;
            let screenshot = args.search.screenshot;
            let question = Question { verify: args.verify, ..args.search.question(start, ui)? };
            let asked = block_on(async {
                ask(&context.home, stored, &question, &stop_on_signal()).await
            })??;
            if let Some(base) = args.out.or(screenshot.then(|| "out/recipe".into())) {
                write_recipe(
                    &asked,
                    &base,
                    screenshot.then_some((&context.home, &question.settings)),
                    ui,
                )?;
            }
            ui.answer(&asked, show_asked)
        }
    }
}
