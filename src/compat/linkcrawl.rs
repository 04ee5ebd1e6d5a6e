//! `pwg linkcrawl`: a crawl that also writes a graph of pages and links.

use std::path::PathBuf;

use url::Url;

use crate::export::Format;
use crate::export::pinchtab::write_link_graph;
use crate::tools::catalogue::crawl::{Finished, crawl_site};
use crate::tools::operator::export::save;
use crate::tools::output::{output_path, replace};
use crate::tools::settings::CrawlOptions;
use crate::tools::settings::values::web_url;
use crate::tools::{Context, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// Where to begin
    #[arg(value_parser = web_url)]
    url: Url,
    /// Write the link graph to BASE.json, and a page to explore it in to BASE.html
    #[arg(long, value_name = "BASE", alias = "o", default_value = "out/webgraph")]
    out: PathBuf,
    #[command(flatten)]
    options: CrawlOptions,
}

pub fn run(args: Args, context: &Context) -> Result<Finished, Failure> {
    let settings = args.options.settings(args.url)?;
    let file = output_path(&args.out, "json")?;
    let page = output_path(&args.out, "html")?;
    let crawled = crawl_site(&settings, context)?;
    replace(&file, |out| Ok(write_link_graph(&crawled.graph, out)?))?;
    save(&crawled.graph, Format::Html, &page)?;
    Ok(Finished::new(crawled.report, vec![file, page]))
}
