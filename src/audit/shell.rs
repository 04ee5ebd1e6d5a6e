//! Running other programs.

use std::process::Stdio;

use tokio::process::Command;

use super::{AuditError, AuditedSite};

/// How many of a failed program's last lines are shown.
const LAST_LINES: usize = 3;

/// One of a site's own commands, with `$NAME` set.
pub fn site_command(site: &AuditedSite, line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]).current_dir(&site.folder).env("NAME", &site.name);
    command
}

/// Runs a program to its end and gives what it printed. `what` names the work in an error.
pub async fn output_of(what: &str, command: &mut Command) -> Result<String, AuditError> {
    let program = command.as_std().get_program().display().to_string();
    let output = command.stdin(Stdio::null()).kill_on_drop(true).output().await;
    let output = output.map_err(|error| {
        AuditError::Step(format!("{what} needs {program}, which gave: {error}"))
    })?;
    if !output.status.success() {
        let (status, said) = (output.status, last_lines(&output.stderr));
        return Err(AuditError::Step(format!("{what} failed ({status}): {said}")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn last_lines(output: &[u8]) -> String {
    let text = String::from_utf8_lossy(output);
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    lines[lines.len().saturating_sub(LAST_LINES)..].join(" ")
}
