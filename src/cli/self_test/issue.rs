//! Posting a self-test's results as a GitHub issue.

use std::io::{Seek, Write};
use std::process::Command;

use crate::audit::Trial;
use crate::cli::Ui;
use crate::model::markdown;
use crate::tools::{Failure, Status};

/// Checks the value of `--repo`.
pub fn repository(text: &str) -> Result<String, &'static str> {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let parts = text.split_once('/').filter(|(owner, name)| is_name(owner) && is_name(name));
    parts.map(|_| text.to_owned()).ok_or("it must be OWNER/NAME")
}

/// Shows all that would be posted, and posts it only if `confirm` then agrees.
pub fn offer(
    repository: &str,
    host: &str,
    trials: &[Trial],
    confirm: impl FnOnce() -> Result<bool, Failure>,
    ui: &Ui,
) -> Result<(), Failure> {
    let title = format!("pwg test of {host}");
    let mut body = Vec::new();
    for trial in trials {
        body.push(format!("- **{}** {}", trial.rating_name(), markdown(&trial.goal.text)));
        let details = trial.reply.lines().into_iter().chain(trial.remarks());
        body.extend(details.map(|line| format!("  - {}", markdown(&line))));
    }
    ui.line(format_args!(
        "This issue would be posted to {repository}, with the site's labels and URLs:"
    ))?;
    ui.lines(std::iter::once(&title).chain(&body).map(|line| format!("  {line}")))?;
    if !confirm()? {
        return ui.line("Nothing was posted.");
    }
    let failed = |cause: &dyn std::fmt::Display| {
        Failure::new(Status::PostFailed, format!("gh could not post the issue: {cause}"))
            .hint("Install GitHub's gh and run `gh auth login`, or attach the report by hand.")
    };
    let post = || {
        let mut file = tempfile::tempfile()?;
        file.write_all(body.join("\n").as_bytes())?;
        file.rewind()?;
        let flags = [format!("--repo={repository}"), format!("--title={title}")];
        Command::new("gh")
            .args(["issue", "create", "--body-file=-"])
            .args(flags)
            .stdin(file)
            .output()
    };
    let output = post().map_err(|error| failed(&error))?;
    if !output.status.success() {
        return Err(failed(&String::from_utf8_lossy(&output.stderr).trim()));
    }
    ui.line(format_args!("Posted {}", String::from_utf8_lossy(&output.stdout).trim()))
}
