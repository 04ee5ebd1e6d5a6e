//! `pwg linkcrawl`: a crawl that also writes a graph of pages and links.

use std::path::PathBuf;

use url::Url;

use super::Ui;
use super::crawling::{CrawlFlags, conclude, run_crawl, web_url};
use super::export::save;
use super::output::{output_path, replace};
use crate::export::Format;
use crate::export::original::write_link_graph;
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// Where to begin
    #[arg(value_parser = web_url)]
    url: Url,
    /// Write the link graph to BASE.json, and a page to explore it in to BASE.html
    #[arg(long, value_name = "BASE", default_value = "out/webgraph")]
    out: PathBuf,
    #[command(flatten)]
    flags: CrawlFlags,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let as_json = args.flags.json;
    let settings = args.flags.settings(args.url, ui)?;
    let file = output_path(&args.out, "json")?;
    let page = output_path(&args.out, "html")?;
    let crawled = run_crawl(&settings, ui)?;
    replace(&file, |out| Ok(write_link_graph(&crawled.graph, out)?))?;
    save(&crawled.graph, Format::Html, &page)?;
    conclude(&crawled, &[&file, &page], as_json, ui)
}
