//! `pwg find`: the views that hold a text.

use super::source::SourceFlags;
use super::{Ui, show};
use crate::tools::catalogue::{find_content, find_content_hosts};
use crate::tools::{Access, Context, Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// The text to look for, or a few of its words
    #[arg(value_name = "TEXT", required = true)]
    words: Vec<String>,
    /// Begin the routes here, not at the crawl's start
    #[arg(long, value_name = "URL")]
    start: Option<String>,
    /// The most items to show
    #[arg(long, value_name = "N", default_value_t = find_content::default_limit())]
    limit: usize,
    /// Look in every crawled site
    #[arg(long, conflicts_with_all = ["host", "graph", "snapshot", "start"])]
    all_hosts: bool,
    #[command(flatten)]
    source: SourceFlags,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let (text, start, limit) = (args.words.join(" "), args.start, args.limit);
    if args.all_hosts {
        let context = Context::new(Access::Anywhere)?;
        let found = find_content_hosts::run(find_content_hosts::Args { text, limit }, &context)?;
        return ui.answer(&found, show::found_across_hosts);
    }
    let (source, context) = args.source.resolve()?;
    let found = find_content::run(find_content::Args { text, start, limit, source }, &context)?;
    ui.answer(&found, show::found)
}
