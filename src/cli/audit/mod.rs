//! `pwg audit`: score sites' goals.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Ui;
use crate::audit::{Verdict, ask, judge, read_sites};
use crate::store::{Graph, Home};
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// The sites to audit; all if none is named
    #[arg(value_name = "SITE")]
    names: Vec<String>,
    /// The sites file
    #[arg(long, value_name = "FILE", default_value = "audit/sites.json")]
    sites: PathBuf,
    /// Score the graphs in this folder, NAME.json or a data folder NAME, with no browser
    #[arg(long, value_name = "DIR")]
    graphs: Option<PathBuf>,
    /// Score the sites that you have crawled, with no browser
    #[arg(long, conflicts_with = "graphs", required_unless_present = "graphs")]
    stored: bool,
    /// Show every goal, not only those that are not right
    #[arg(long)]
    verbose: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let sites = read_sites(&args.sites, &args.names)
        .map_err(|error| Failure::from_advice("invalid_sites", &error))?;
    let mut totals = BTreeMap::<String, [usize; 3]>::new();
    for site in sites {
        let home = match &args.graphs {
            Some(folder) => Home::at(folder.join(&site.name)),
            None => Home::locate()?,
        };
        let file = args.graphs.as_ref().map(|folder| folder.join(format!("{}.json", site.name)));
        let host = site.start_url(site.port).map(String::from).unwrap_or_default();
        let graph = match file.filter(|file| file.is_file()) {
            Some(file) => Graph::from_file(&file),
            None => home.open(&host),
        };
        let Ok(graph) = graph.inspect_err(|error| ui.warn(error)) else { continue };
        ui.line(&site.name)?;
        for goal in &site.goals {
            let reply = ask(&graph, goal)?;
            let (verdict, faults) = judge(&goal.expect, &reply);
            for group in ["all", goal.phrasing()] {
                totals.entry(group.to_owned()).or_default()[verdict as usize] += 1;
            }
            if args.verbose || verdict != Verdict::Right {
                let (name, phrasing) = (verdict.name(), goal.phrasing());
                ui.line(format!("  {name:6} {} ({phrasing}) {}", goal.text, faults.join(", ")))?;
                ui.line(format!("    expected {}", goal.expect))?;
                ui.lines(reply.answers.iter().map(|answer| format!("    answered {answer}")))?;
                ui.lines(reply.nearest.iter().map(|answer| format!("    nearest  {answer}")))?;
            }
        }
    }
    for (group, [right, missed, wrong]) in totals {
        ui.line(format!("{group}: {right} right, {missed} missed, {wrong} wrong"))?;
    }
    Ok(Exit::Success)
}
