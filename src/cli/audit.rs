//! `pwg audit`: crawl sites, score their goals, and compare them with their golden snapshots.

use std::path::{Path, PathBuf};

use super::show::Reading;
use super::text::table;
use super::{Ui, block_on};
use crate::audit::{
    Audit, AuditError, GoalVerdict, Graphs, Outcome, SiteOutcome, read_sites, report,
};
use crate::query::diff_report::text_lines;
use crate::store::Home;
use crate::tools::output::write_file;
use crate::tools::{Exit, Failure, Status, stop_on_signal};

#[derive(clap::Args)]
pub struct Args {
    /// The sites to audit; all if none is named
    #[arg(value_name = "SITE")]
    names: Vec<String>,
    /// The sites file, whose commands are run
    #[arg(long, value_name = "FILE", default_value = "audit/sites.json")]
    sites: PathBuf,
    /// Where the reports go, and under graphs/ the crawls
    #[arg(long, value_name = "DIR", default_value = "out/audit")]
    out: PathBuf,
    /// Score the graphs in this folder, NAME.json or a data folder NAME, with no browser
    #[arg(long, value_name = "DIR")]
    graphs: Option<PathBuf>,
    /// Score the sites that you have crawled, with no browser
    #[arg(long, conflicts_with = "graphs")]
    stored: bool,
    /// Do not walk the right answers after each crawl
    #[arg(long)]
    no_replay: bool,
    /// Accept what has changed, and write the golden snapshots
    #[arg(long)]
    update: bool,
    /// Also fail if fewer goals than this are right
    #[arg(long, value_name = "N", default_value_t = 0)]
    baseline: usize,
    /// Also fail on duplicate states; both values do the same
    #[arg(long, value_parser = ["dup", "full"])]
    gate: Option<String>,
    /// Show every goal, not only those that are not right
    #[arg(long)]
    verbose: bool,
    /// Write each goal's candidates into the folder of --out, for `make train`, and score nothing
    #[arg(long, hide = true, conflicts_with = "update")]
    write_candidates: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, home: Home, ui: &Ui) -> Result<Exit, Failure> {
    let sites = read_sites(&args.sites, &args.names)?;
    let model = home.model();
    let graphs = match args.graphs {
        Some(folder) => Graphs::Folder(folder),
        None if args.stored => Graphs::Stored(home),
        None => Graphs::Crawl(args.out.join("graphs")),
    };
    std::fs::create_dir_all(&args.out).map_err(|cause| Failure::file("make", &args.out, &cause))?;
    let candidates = args.write_candidates.then(|| args.out.clone());
    let audit = Audit { graphs, update: args.update, replay: !args.no_replay, model, candidates };
    let audit_all = async {
        let mut outcomes = Vec::new();
        for site in &sites {
            ui.notice(format_args!("Auditing {}", site.name));
            outcomes.push(audit.site(site).await);
            tokio::task::yield_now().await; // Lets a signal end the scoring of stored graphs too.
        }
        outcomes
    };
    let Some(outcomes) = block_on(async { stop_on_signal().run_until_cancelled(audit_all).await })?
    else {
        return Ok(Exit::Interrupted);
    };
    let is_absent = |site: &&SiteOutcome| site.crawl.is_none() && site.regressions.is_empty();
    if outcomes.iter().all(|site| is_absent(&site)) {
        return Err(Failure::new(Status::NoCacheForHost, "none of the sites has a graph")
            .hint("Check the sites file and --graphs, or leave that out to crawl the sites."));
    }
    let warnings = outcomes.iter().filter(is_absent).map(|s| format!("{} has no graph", s.name));
    let warnings = warnings.collect();
    let outcome = Outcome::new(outcomes, audit.ranking(), args.baseline, args.gate.is_some());
    write_reports(&outcome, &args.out)?;
    ui.answer(&outcome, |outcome| {
        let exit = if outcome.status == "ok" { Exit::Success } else { Exit::Failed };
        Ok(Reading { lines: lines(outcome, args.verbose, &args.out), warnings, exit })
    })
}

fn write_reports(outcome: &Outcome, folder: &Path) -> Result<(), Failure> {
    write_file(&folder.join("report.json"), &format!("{:#}\n", serde_json::json!(outcome)))?;
    let junit = folder.join("junit.xml");
    let unwritable = |cause| Failure::file("write", &junit, &std::io::Error::other(cause));
    write_file(&junit, &report::junit(outcome).map_err(unwritable)?)?;
    write_file(&folder.join("report.md"), &report::summary(outcome))?;
    write_file(&folder.join("report.html"), &report::audit_page(outcome))
}

fn lines(outcome: &Outcome, verbose: bool, out: &Path) -> Vec<String> {
    let mut blocks: Vec<_> = outcome.sites.iter().map(|site| details(site, verbose)).collect();
    blocks.retain(|block| block.len() > 1);
    blocks.push(table(report::SITE_HEADINGS, report::site_rows(outcome)));
    blocks.push(table(report::PHRASING_HEADINGS, report::phrasing_rows(outcome)));
    let mut end: Vec<_> = outcome.regressions().map(|one| format!("Regression: {one}")).collect();
    if end.is_empty() {
        end.push(outcome.all_clear().to_owned());
    } else if outcome.sites.iter().any(|site| !site.changes.is_empty()) {
        end.push("If a change is meant, accept it with --update.".to_owned());
    }
    if outcome.replays() != [0; 3] {
        end.push(format!(
            "Right answers that arrived by clicking: {}.",
            report::replayed(outcome.replays())
        ));
    }
    end.push(format!("Ranked by {}. The reports are in {}", outcome.ranking, out.display()));
    blocks.push(end);
    blocks.join(&String::new())
}

fn details(site: &SiteOutcome, verbose: bool) -> Vec<String> {
    let mut lines = vec![site.name.clone()];
    lines.extend(
        text_lines(&site.changes, &site.not_compared).iter().map(|line| format!("  {line}")),
    );
    for scored in site.goals.iter().filter(|scored| verbose || scored.verdict != GoalVerdict::Right)
    {
        let (verdict, text) = (scored.verdict.name(), &scored.goal.text);
        lines.push(format!("  {verdict:6} {text} ({})", scored.remarks()));
        lines.extend(scored.comparison().iter().map(|line| format!("         {line}")));
    }
    for replayed in site.checks.replays.iter().flatten() {
        lines.extend(
            replayed.trouble.iter().map(|trouble| format!("  replay {}: {trouble}", replayed.goal)),
        );
    }
    lines
}

impl From<AuditError> for Failure {
    fn from(error: AuditError) -> Self {
        match error {
            AuditError::UnknownSite { .. } => {
                Self::from_advice(Status::InvalidArgs, &error).exit(Exit::Usage)
            }
            _ => Self::from_advice(Status::InvalidSites, &error),
        }
    }
}
