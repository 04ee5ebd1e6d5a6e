//! `pwg ask`: answer from the store, and on a miss from the live site.

use std::path::PathBuf;

use super::{Ui, show};
use crate::compat::recipe;
use crate::tools::catalogue::crawl::start_of;
use crate::tools::catalogue::{
    ask, find_content, find_content_hosts, list_content, list_content_hosts,
};
use crate::tools::{Context, Exit, Failure, Source};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("question").required(true).multiple(true).args(["words", "goal", "pattern", "find", "list_content"])))]
pub struct Args {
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
    /// Also write the answer to BASE.json, as `pwg recipe` does
    #[arg(long, value_name = "BASE", alias = "o")]
    out: Option<PathBuf>,
    /// Also save a picture of the route's end to BASE.png
    #[arg(long, display_order = 90)]
    screenshot: bool,
    #[command(flatten)]
    ask: ask::Args,
}

pub fn run(args: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    let Args { find, limit, out, screenshot, mut ask, .. } = args;
    if args.all_hosts {
        let Some(text) = find else {
            let lists = list_content_hosts::run(list_content_hosts::Args {}, context)?;
            return ui.answer(&lists, show::collections_across_hosts);
        };
        let found = find_content_hosts::run(find_content_hosts::Args { text, limit }, context)?;
        return ui.answer(&found, show::found_across_hosts);
    }
    let start = match &ask.start {
        Some(start) => start.clone(),
        None => ask::stored_start(ask.graph.clone(), context)?.into(),
    };
    let mut source = Source { graph: ask.graph.clone(), ..Source::default() };
    source.infer_host(Some(&start), context)?;
    if let Some(text) = find {
        let args = find_content::Args { text, start: Some(start), limit, source };
        return ui.answer(&find_content::run(args, context)?, show::found);
    }
    if args.list_content {
        return ui.answer(&list_content::run(source, context)?, show::collections);
    }
    let settings = ask.search.question(start_of(&start)?)?.settings;
    ask.start = Some(start);
    let asked = ask::run(ask, context)?;
    if let Some(base) = out.or(screenshot.then(|| recipe::DEFAULT_BASE.into())) {
        recipe::write(&asked, &base, screenshot.then_some(&settings), context)?;
    }
    ui.answer(&asked, show::asked)
}
