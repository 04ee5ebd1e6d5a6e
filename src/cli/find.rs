//! `pwg find`: the views that hold a text.

use super::{Ui, show};
use crate::tools::catalogue::{find_content, find_content_hosts};
use crate::tools::{Context, Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// The text to look for, or a few of its words
    #[arg(value_name = "TEXT", required = true)]
    words: Vec<String>,
    #[command(flatten)]
    find: find_content::Args,
    /// Look in every crawled site
    #[arg(long, conflicts_with_all = ["host", "graph", "snapshot", "start"])]
    all_hosts: bool,
}

pub fn run(args: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    let mut find = find_content::Args { text: args.words.join(" "), ..args.find };
    if args.all_hosts {
        let everywhere = find_content_hosts::Args { text: find.text, limit: find.limit };
        return ui.answer(&find_content_hosts::run(everywhere, context)?, show::found_across_hosts);
    }
    find.source.infer_host(None, context)?;
    ui.answer(&find_content::run(find, context)?, show::found)
}
