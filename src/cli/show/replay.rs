//! What was done in a browser.

use serde_json::{Map, Value};

use super::{Reading, Shown};
use crate::cli::text::{clip, columns};
use crate::model::{count, variant_name};
use crate::replay::{Data, ListData, Matched, PageSummary, Performed, RecordData, StepResult};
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
    match &done.data {
        Some(Data::List(list)) => lines.extend(rows(list)),
        Some(Data::Record(record)) => lines.extend(fields(record)),
        None => lines.extend(done.page.iter().flat_map(page)),
    }
    lines.extend(done.error.iter().map(|error| format!("Failed: {error}")));
    lines.extend(
        done.screenshot.iter().map(|file| format!("A screenshot is in {}", file.display())),
    );
    let exit = if done.error.is_some() { Exit::Failed } else { Exit::Success };
    Ok(Reading { lines, warnings: done.warnings.clone(), exit })
}

/// A list as a table, with the link that names each row.
fn rows(list: &ListData) -> Vec<String> {
    /// The widest column, in characters.
    const WIDTH: usize = 100;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let row = |row: &Map<String, Value>| {
        let cells = list.columns.iter().map(|name| clip(&text(&row[name]), WIDTH));
        cells.chain([text(&row["links"][0]["href"])]).collect::<Vec<_>>()
    };
    let mut table = vec![list.columns.iter().cloned().chain([String::new()]).collect()];
    table.extend(list.rows.iter().map(row));
    let more =
        if list.more { format!("; --page {} has more", list.page + 1) } else { String::new() };
    let table = if list.rows.is_empty() { Vec::new() } else { columns(&table) };
    let total = format!("{}{more}", count(list.rows.len(), "row"));
    [vec![String::new()], table, vec![total]].concat()
}

fn fields(record: &RecordData) -> Vec<String> {
    let field = |(label, value): (&String, &Value)| {
        format!("{label}: {}", value.as_str().unwrap_or_default())
    };
    let mut lines = vec![String::new()];
    lines.extend(record.fields.iter().map(field));
    lines.extend(record.text.lines().map(|line| format!("  {line}")));
    lines.extend(record.truncated.then(|| "The page has more than is shown here.".to_owned()));
    lines
}

fn page(page: &PageSummary) -> Vec<String> {
    /// The most characters of a page's text that are printed.
    const LENGTH: usize = 300;
    let text: Vec<_> =
        page.headings.iter().take(1).map(String::as_str).chain(page.text.lines()).collect();
    let text = (!text.is_empty()).then(|| format!("  {}", clip(&text.join(" · "), LENGTH)));
    [format!("The page showed “{}”", page.title)].into_iter().chain(text).collect()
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
