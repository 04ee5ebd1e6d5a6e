//! What was done in a browser.

use super::{Reading, Shown};
use crate::model::variant_name;
use crate::replay::{Matched, Performed, StepResult};
use crate::tools::Exit;

pub fn performed(done: &Performed) -> Shown {
    let mut lines: Vec<_> = done.steps.iter().map(stride).collect();
    lines.extend(done.sent.iter().map(|request| format!("Sent {request}")));
    lines.extend(done.messages.iter().map(|message| format!("The app said: {message}")));
    lines.extend(done.file.iter().map(|file| format!("Saved {}", file.display())));
    lines
        .extend(done.repaired.then(|| "The app has changed, and the graph was mended.".to_owned()));
    lines
        .extend(done.url.iter().filter(|url| !url.is_empty()).map(|url| format!("Ended at {url}")));
    lines.extend(done.error.iter().map(|error| format!("Failed: {error}")));
    lines.extend(
        done.screenshot.iter().map(|file| format!("A screenshot is in {}", file.display())),
    );
    let exit = if done.error.is_some() { Exit::Failed } else { Exit::Success };
    Ok(Reading { lines, warnings: done.warnings.clone(), exit })
}

/// One step of a walk, on one line.
pub fn stride(step: &StepResult) -> String {
    let word = |name: String| name.replace('_', " ");
    let matched = step
        .matched
        .filter(|matched| *matched != Matched::Exact)
        .map(|matched| format!("by {}", word(variant_name(matched))));
    let blocked =
        (!step.blocked.is_empty()).then(|| format!("blocked {}", step.blocked.join(", ")));
    let remarks: Vec<_> = [matched, step.reason.clone(), blocked].into_iter().flatten().collect();
    let remarks =
        if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) };
    format!("{:8} {}{remarks}", word(variant_name(step.status)), step.line)
}
