//! `pwg doctor`: whether this machine is ready to crawl and to answer.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Ui, block_on};
use crate::browser;
use crate::crawl::CrawlError;
use crate::model::count;
use crate::store::Home;
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// The Chromium or Chrome to check, in place of PWG_BROWSER or the one on the PATH
    #[arg(long, value_name = "PROGRAM")]
    browser: Option<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

/// What was found, or what is wrong.
type Finding = Result<String, Failure>;

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let checks =
        [("browser", start_browser(args.browser)), ("data", write_data()), ("sites", open_sites())];
    let healthy = checks.iter().all(|(_, finding)| finding.is_ok());
    if args.json {
        let checks: Value =
            checks.iter().map(|(name, finding)| (*name, to_json(finding))).collect();
        ui.json(&json!({"status": if healthy { "ok" } else { "failed" }, "checks": checks}))?;
    } else {
        for (name, finding) in &checks {
            match finding {
                Ok(found) => ui.line(format_args!("ok      {name:8} {found}"))?,
                Err(failure) => {
                    ui.line(format_args!("FAILED  {name:8} {failure}"))?;
                    ui.lines(failure.hint.iter().map(|hint| format!("{:17}{hint}", "")))?;
                }
            }
        }
    }
    Ok(if healthy { Exit::Success } else { Exit::Failed })
}

fn to_json(finding: &Finding) -> Value {
    finding.as_ref().map_or_else(Failure::to_json, |found| json!({"status": "ok", "found": found}))
}

fn start_browser(named: Option<PathBuf>) -> Finding {
    let (version, program) = block_on(browser::check(named))?.map_err(|error| {
        let did_not_start = matches!(error, browser::BrowserError::Start { .. });
        let failure = Failure::from(CrawlError::from(error));
        if !did_not_start {
            return failure;
        }
        // The error's own advice is to run this command.
        failure
            .hint("Repair or reinstall it, or name another browser with --browser or PWG_BROWSER.")
    })?;
    Ok(format!("{version}, at {}", program.display()))
}

fn write_data() -> Finding {
    let home = Home::locate()?;
    let folder = home.private_dir("sites")?;
    tempfile::tempfile_in(&folder).map_err(|cause| Failure::file("write in", &folder, &cause))?;
    Ok(format!("{} can be written", home.path().display()))
}

fn open_sites() -> Finding {
    let home = Home::locate()?;
    let sites = home.sites()?;
    for site in &sites {
        home.open_site(site).map_err(|error| {
            let mut failure = Failure::from(error);
            failure.message.insert_str(0, &format!("{site}: "));
            failure
        })?;
    }
    Ok(format!("{} stored, none damaged", count(sites.len(), "site")))
}
