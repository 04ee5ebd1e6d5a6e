//! `pwg cache`: the sites in the data folder.

use std::path::PathBuf;

use super::Ui;
use super::text::table;
use crate::model::{CrawlReport, SiteKey, count};
use crate::store::{Graph, Home, StoreError};
use crate::tools::catalogue::graph_summary;
use crate::tools::{Access, Context, Exit, Failure, Source, Status};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Use this data folder
    #[arg(long, global = true, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Really remove; without it, clear only says what it would remove
    #[arg(long, global = true)]
    yes: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the crawled sites (the default)
    List,
    /// Print the folder that holds a site
    Path { host: Option<String> },
    /// Print what a site's crawl reported, as JSON
    Show { host: Option<String> },
    /// List a site's snapshots, which queries take as --snapshot
    History { host: Option<String> },
    /// Remove a site with its history
    Clear {
        host: Option<String>,
        /// Remove every site
        #[arg(long, conflicts_with = "host")]
        all: bool,
    },
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let home = args.home.map_or_else(Home::locate, |path| Ok(Home::at(path)))?;
    let context = Context::at(home, Access::Anywhere);
    let home = &context.home;
    let named = |host: Option<String>| match host {
        Some(host) => Home::key(&host).map_err(|error| Failure::from(error).exit(Exit::Usage)),
        None => {
            Err(Failure::new(Status::InvalidArgs, "no host was named").hint(context.site_advice()?))
        }
    };
    match args.action.unwrap_or(Action::List) {
        Action::List => list(home, ui),
        Action::Path { host } => path(home, named(host)?, ui),
        Action::Show { host } => {
            let source = Source { host: Some(named(host)?.to_string()), ..Source::default() };
            let summary = graph_summary::run(source, &context)?;
            summary.warnings.iter().for_each(|warning| ui.warn(warning));
            ui.json(&summary.meta)
        }
        Action::History { host } => history(home, &named(host)?, ui),
        Action::Clear { all: true, .. } => clear(home, home.sites()?, args.yes, ui),
        Action::Clear { host, .. } => clear(home, vec![named(host)?], args.yes, ui),
    }?;
    Ok(Exit::Success)
}

fn list(home: &Home, ui: &Ui) -> Result<(), Failure> {
    let sites = home.sites()?;
    if sites.is_empty() {
        let folder = home.path().display();
        return ui.line(format_args!("No sites in {folder}. Add one with `pwg crawl URL`."));
    }
    let row = |site: &SiteKey| row(site.as_str(), home.open_site(site), ui);
    ui.lines(table(headings("SITE"), sites.iter().map(row).collect()))
}

fn history(home: &Home, site: &SiteKey, ui: &Ui) -> Result<(), Failure> {
    let snapshots = home.history(site.as_str())?;
    if snapshots.is_empty() {
        return ui.line(format_args!("No crawl of {site} has finished."));
    }
    let rows = snapshots
        .iter()
        .map(|snapshot| row(&snapshot.name, home.open_snapshot(site.as_str(), &snapshot.name), ui));
    ui.lines(table(headings("SNAPSHOT"), rows.collect()))
}

/// The row of a site or a snapshot. One that cannot be opened is listed too, with a warning.
fn row(name: &str, opened: Result<Graph, StoreError>, ui: &Ui) -> [String; 5] {
    match opened {
        Ok(graph) => {
            graph.warnings().iter().for_each(|warning| ui.warn(warning));
            report_row(name, graph.report())
        }
        Err(error) => {
            ui.warn(format_args!("{name}: {error}"));
            [name, "-", "-", "unreadable", "-"].map(str::to_owned)
        }
    }
}

fn headings(first: &str) -> [&str; 5] {
    [first, "STATES", "FORMS", "CRAWL", "START"]
}

fn report_row(name: &str, report: &CrawlReport) -> [String; 5] {
    let crawl = match report.stopped.as_str() {
        _ if report.complete => "complete",
        "" => "-",
        stopped => stopped,
    };
    let (states, forms) = (report.counts.states.to_string(), report.counts.forms.to_string());
    [name, &states, &forms, crawl, &report.start].map(str::to_owned)
}

/// A site that is not stored yet has a path too.
fn path(home: &Home, named: SiteKey, ui: &Ui) -> Result<(), Failure> {
    let site = match home.find(named.as_str()) {
        Err(StoreError::UnknownHost { .. }) => named,
        found => found?,
    };
    ui.line(home.site_path(&site).display())
}

fn clear(home: &Home, sites: Vec<SiteKey>, yes: bool, ui: &Ui) -> Result<(), Failure> {
    if sites.is_empty() {
        return ui.line("There are no sites to remove.");
    }
    for named in &sites {
        let host = named.as_str();
        let outcome = if yes {
            home.remove(host).map(|site| format!("Removed {site}."))
        } else {
            home.find(host).and_then(|site| {
                let snapshots = count(home.history(host)?.len(), "finished snapshot");
                Ok(format!("Would remove {site}, with {snapshots}. Add --yes to do it."))
            })
        };
        match outcome {
            Err(StoreError::UnknownHost { .. }) => ui.line(format_args!("{host} is not stored.")),
            outcome => ui.line(outcome?),
        }?;
    }
    Ok(())
}
