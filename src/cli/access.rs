//! `pwg access`: which profile reaches which pages and actions.

use std::collections::BTreeSet;

use super::flags::Repeated;
use super::{Ui, text};
use crate::access::{AccessTable, Crawls};
use crate::model::count;
use crate::store::Home;
use crate::tools::settings::VisitFlags;
use crate::tools::{Context, Exit, Failure, Status, probe_all};

/// The most characters of a page's pattern or an action's name in the text table.
const WIDEST_CELL: usize = 70;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    repeated: Repeated,
    /// The crawled site; not needed when there is only one
    #[arg(long)]
    host: Option<String>,
    /// As each profile, load the pages that only others saw; exit with 1 if one opens, or may, with no link
    #[arg(long)]
    probe: bool,
    /// How to print the table
    #[arg(long, ignore_case = true, default_value = "text", conflicts_with = "json")]
    format: Format,
    #[command(flatten)]
    visit: VisitFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Html,
}

pub fn run(args: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    let host = args.host.map_or_else(|| only_site(&context.home), Ok)?;
    let mut profiles = args.repeated.profiles;
    let mut named = BTreeSet::new();
    profiles.retain(|profile| named.insert(profile.clone()));
    if profiles.is_empty() {
        profiles = context.home.profiles_of(&Home::key(&host)?)?;
    }
    if profiles.is_empty() {
        profiles.push(context.home.profile().clone()); // Opening it gives the usual error.
    }
    let crawls = Crawls::open(&context.home, &host, profiles)?;
    let probes = args.probe.then(|| probe_all(&crawls, &args.visit, context)).transpose()?;
    let mut table = AccessTable::new(&crawls, probes);
    if table.profiles.len() == 1 {
        table
            .warnings
            .push("there is only one profile; crawl with --profile NAME to add another".to_owned());
    }
    let exit = if table.status == "ok" { Exit::Success } else { Exit::Failed };
    if ui.is_json() || args.format == Format::Json {
        return ui.json(&table).map(|()| exit);
    }
    table.warnings.iter().for_each(|warning| ui.warn(warning));
    match args.format {
        Format::Html => ui.document(|out| Ok(out.write_all(table.to_html().as_bytes())))?,
        Format::Csv => {
            table.findings().iter().for_each(|finding| ui.warn(finding));
            ui.document(|out| Ok(table.write_csv(out)))?;
        }
        Format::Text | Format::Json => ui.lines(lines(&table))?,
    }
    Ok(exit)
}

/// The one site that any profile has crawled.
fn only_site(home: &Home) -> Result<String, Failure> {
    let sites: BTreeSet<_> = home.all_sites()?.iter().map(|site| site.key.to_string()).collect();
    match &Vec::from_iter(sites)[..] {
        [only] => Ok(only.clone()),
        [] => Err(Failure::new(Status::NoCacheForHost, "no site has been crawled")
            .hint("Crawl it as each user first, with `pwg crawl URL --profile NAME`.")),
        all => Err(Failure::usage("there are several sites, so --host must name one")
            .hint(format!("The crawled hosts are: {}.", all.join(", ")))),
    }
}

fn lines(table: &AccessTable) -> Vec<String> {
    let clipped = |row: Vec<String>| row.iter().map(|cell| text::clip(cell, WIDEST_CELL)).collect();
    let rows: Vec<_> =
        std::iter::once(table.headings()).chain(table.cells().map(clipped)).collect();
    let mut lines = text::columns(&rows);
    lines.extend([String::new(), AccessTable::LEGEND.to_owned()]);
    if let Some(probes) = &table.probes {
        let unlinked = probes.iter().filter(|probe| probe.is_unlinked()).count();
        lines.push(String::new());
        lines.extend(table.findings());
        lines.push(format!(
            "{} probed, and {unlinked} opened with no link.",
            count(probes.len(), "page")
        ));
    }
    lines
}
