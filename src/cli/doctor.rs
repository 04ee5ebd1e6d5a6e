//! `pwg doctor`: whether this machine is ready to crawl and to answer.

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Ui, block_on};
use crate::crawl::CrawlError;
use crate::model::count;
use crate::query::read_pins;
use crate::secrets::Vault;
use crate::store::{Home, StoreError};
use crate::tools::{Exit, Failure, Status};
use crate::{browser, extension};

#[derive(clap::Args)]
pub struct Args {
    /// The Chromium or Chrome to check, in place of PWG_BROWSER or the one on the PATH
    #[arg(long, value_name = "PROGRAM")]
    browser: Option<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

/// What was found, or each thing that is wrong.
type Finding = Result<String, Vec<Failure>>;

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let checks = [
        ("browser", start_browser(args.browser).map_err(|failure| vec![failure])),
        ("data", check_data().map_err(|failure| vec![failure])),
        ("sites", check_sites()),
    ];
    let checks: Vec<_> =
        checks.into_iter().chain(check_extension().map(|it| ("extension", it))).collect();
    let healthy = checks.iter().all(|(_, finding)| finding.is_ok());
    if args.json {
        let checks: Value =
            checks.iter().map(|(name, finding)| (*name, to_json(finding))).collect();
        ui.json(&json!({"status": if healthy { "ok" } else { "failed" }, "checks": checks}))?;
    } else {
        for (name, finding) in &checks {
            match finding {
                Ok(found) => ui.line(format_args!("ok      {name:8} {found}"))?,
                Err(failures) => {
                    for failure in failures {
                        ui.line(format_args!("FAILED  {name:8} {failure}"))?;
                        ui.lines(failure.hint.iter().map(|hint| format!("{:17}{hint}", "")))?;
                    }
                }
            }
        }
    }
    Ok(if healthy { Exit::Success } else { Exit::Failed })
}

/// A failed check is its first failure, with all of them under `problems`.
fn to_json(finding: &Finding) -> Value {
    match finding {
        Ok(found) => json!({"status": "ok", "found": found}),
        Err(failures) => {
            let mut first = failures.first().map(Failure::to_json).unwrap_or_default();
            first["problems"] = failures.iter().map(Failure::to_json).collect();
            first
        }
    }
}

fn start_browser(named: Option<PathBuf>) -> Result<String, Failure> {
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

fn check_data() -> Result<String, Failure> {
    let home = Home::locate()?;
    let folder = home.private_dir("sites")?;
    // A full disk still takes an empty file.
    let write = || {
        let mut file = tempfile::tempfile_in(&folder)?;
        file.write_all(&[1; 1 << 16])?;
        file.sync_data()
    };
    write().map_err(|cause| Failure::file("write in", &folder, &cause))?;
    Vault::open(home.path()).map_err(StoreError::from)?;
    Ok(format!("{} can be written", home.path().display()))
}

fn check_sites() -> Finding {
    let home = Home::locate().map_err(|error| vec![error.into()])?;
    let sites = home.all_sites().map_err(|error| vec![error.into()])?;
    let mut failures = Vec::new();
    for site in &sites {
        let home = home.clone().with_profile(site.profile.clone());
        let in_store = home.check_site(&site.key).into_iter().map(Failure::from);
        for mut failure in in_store.chain(read_pins(&home, &site.key).err().map(Failure::from)) {
            failure.message.insert_str(0, &format!("{site}: "));
            failures.push(failure);
        }
    }
    if !failures.is_empty() {
        return Err(failures);
    }
    Ok(format!("{} stored, none damaged", count(sites.len(), "site")))
}

/// None if it has not been installed.
fn check_extension() -> Option<Finding> {
    let status = extension::Status::of(&Home::locate().ok()?);
    let version = status.installed.as_ref()?;
    if !status.problems.is_empty() {
        let failure = |problem| Failure::new(Status::Error, problem);
        return Some(Err(status.problems.into_iter().map(failure).collect()));
    }
    Some(Ok(format!("{version}, registered for {}", status.registered.join(", "))))
}
