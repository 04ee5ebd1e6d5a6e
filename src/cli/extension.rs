//! `pwg extension`: setting up the browser extension.

use serde_json::json;

use super::show::{Reading, Shown};
use super::{Ui, block_on};
use crate::extension::{Installed, Status, install, serve, uninstall};
use crate::live::Lender;
use crate::model::count;
use crate::store::Home;
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    op: Op,
}

#[derive(clap::Subcommand)]
enum Op {
    /// Write or update the extension, and register pwg with the browsers that are found
    Install,
    /// Say whether it is installed and connected; exit with 1 if something is wrong
    Status,
    /// Remove its files and registrations; graphs and saved sessions stay
    Uninstall,
    /// What a browser starts
    #[command(hide = true)]
    Host,
}

pub fn run(args: Args, home: &Home, ui: &Ui) -> Result<Exit, Failure> {
    match args.op {
        Op::Install => ui.answer(&install(home)?, installed),
        Op::Status => {
            let found = Status::of(home);
            let exit = ui.answer(&found, status)?;
            Ok(if found.installed.is_some() && found.problems.is_empty() {
                exit
            } else {
                Exit::Failed
            })
        }
        Op::Uninstall => {
            let removed = uninstall(home)?;
            let mut lines: Vec<_> =
                removed.iter().map(|path| format!("Removed {}", path.display())).collect();
            lines.push(match removed.is_empty() {
                true => "The extension is not installed.".to_owned(),
                false => "Remove pwg from each browser's list of extensions too.".to_owned(),
            });
            ui.answer(&json!({ "status": "ok", "removed": removed }), |_| {
                Ok(Reading::answer(lines))
            })
        }
        Op::Host => Ok(block_on(serve(home))?.map(|()| Exit::Success)?),
    }
}

fn installed(done: &Installed) -> Shown {
    let mut lines = vec![format!("Wrote the extension {}.", done.version)];
    lines.push(match &done.registered[..] {
        [] => "No browser was found. Install one, and run this again.".to_owned(),
        names => format!("Registered pwg with {}.", names.join(", ")),
    });
    lines.extend(done.reloaded.iter().map(|browser| format!("Told {browser} to load it anew.")));
    lines.extend([
        "If a browser does not have it yet, add it by hand:".to_owned(),
        "  Chrome   Open chrome://extensions, turn on Developer mode, click Load unpacked, and choose".to_owned(),
        format!("           {}", done.chrome.display()),
        "  Firefox  Open about:debugging#/runtime/this-firefox, click Load Temporary Add-on, and choose".to_owned(),
        format!("           {}", done.firefox.join("manifest.json").display()),
    ]);
    Ok(Reading::answer(lines))
}

fn status(found: &Status) -> Shown {
    let Some(version) = &found.installed else {
        let line = "The extension is not installed. Run `pwg extension install`.";
        return Ok(Reading::answer(vec![line.to_owned()]));
    };
    let connected = |one: &Lender| {
        let sites = if one.sites.is_empty() { "no site".to_owned() } else { one.sites.join(", ") };
        let paused = if one.paused { ", paused" } else { "" };
        format!(
            "Connected   {}: on for {sites}{paused}; {} shared",
            one.browser,
            count(one.tabs, "tab")
        )
    };
    let mut lines = vec![
        format!("Installed   {version}"),
        format!("Registered  {}", found.registered.join(", ")),
    ];
    lines.extend(found.connected.iter().map(connected));
    if found.connected.is_empty() {
        lines.push("Connected   no browser; one connects once its panel is opened".to_owned());
    }
    lines.extend(found.problems.iter().map(|problem| format!("Problem     {problem}")));
    Ok(Reading::answer(lines))
}
