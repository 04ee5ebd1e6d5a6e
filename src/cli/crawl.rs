//! `pwg crawl`: a web app into the store.

use std::path::PathBuf;

use url::Url;

use super::Ui;
use super::crawling::{CrawlFlags, conclude, run_crawl, web_url};
use super::output::{output_path, replace};
use crate::export::original::write_interaction_graph;
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// Where to begin
    #[arg(value_parser = web_url, required_unless_present = "start", conflicts_with = "start")]
    url: Option<Url>,
    /// Where to begin, as a flag
    #[arg(long, value_name = "URL", value_parser = web_url)]
    start: Option<Url>,
    /// Also write the graph to BASE.json, as pinchtab-webgraph does
    #[arg(long, value_name = "BASE")]
    out: Option<PathBuf>,
    /// Leave each state's list of controls out of that file
    #[arg(long, overrides_with = "dump_controls")]
    no_dump_controls: bool,
    #[arg(long, hide = true)]
    dump_controls: bool,
    #[command(flatten)]
    flags: CrawlFlags,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let start = args.url.or(args.start).ok_or_else(|| Failure::usage("no URL was given"))?;
    let as_json = args.flags.json;
    let settings = args.flags.settings(start, ui)?;
    let file = args.out.map(|base| output_path(&base, "json")).transpose()?;
    let crawled = run_crawl(&settings, ui)?;
    if let Some(file) = &file {
        let with_controls = args.dump_controls || !args.no_dump_controls;
        replace(file, |out| Ok(write_interaction_graph(&crawled.graph, with_controls, out)?))?;
    }
    conclude(&crawled, file.as_deref().as_slice(), as_json, ui)
}
