//! A crawl's closing summary, for people.

use std::path::PathBuf;

use crate::cli::Ui;
use crate::model::{CrawlReport, Stop, TimeSpent, count, first_few};
use crate::tools::catalogue::crawl::Finished;
use crate::tools::{Exit, Failure};

/// The most requests that a line names. The JSON summary has up to 100.
const MOST_REQUESTS: usize = 5;

/// Prints how a crawl went. Its warnings come last, where they are not missed.
pub fn crawled(finished: &Finished, ui: &Ui) -> Result<Exit, Failure> {
    if ui.is_json() {
        ui.json(finished)?;
    } else {
        ui.lines(lines(&finished.report, &finished.files))?;
        finished.model_notice.iter().for_each(|notice| ui.notice(notice));
        finished.report.warnings.iter().for_each(|warning| ui.warn(warning));
    }
    Ok(Exit::of_crawl(&finished.report))
}

fn lines(report: &CrawlReport, files: &[PathBuf]) -> Vec<String> {
    let counts = &report.counts;
    let found = [
        (counts.states, "state"),
        (counts.templates, "template"),
        (counts.edges, "edge"),
        (counts.forms, "form"),
        (counts.downloads, "download"),
    ];
    let skipped = report
        .skipped
        .iter()
        .map(|(reason, number)| format!("{number} {}", reason.replace('_', "-")));
    let blocked: Vec<_> = report.blocked.iter().map(|blocked| blocked.request.clone()).collect();
    let signed_in = if report.signed_in { ", signed in," } else { "" };
    let mut lines = vec![
        format!(
            "Crawled {}{signed_in} in {} s with {}",
            report.host,
            report.seconds,
            count(report.page_loads, "page load")
        ),
        format!("  Found    {}", list(found.map(|(number, noun)| count(number, noun)))),
        format!("  Skipped  {}", list(skipped)),
        format!("  Blocked  {}", list([first_few(&blocked, MOST_REQUESTS)])),
    ];
    if !report.inferred_reads.is_empty() {
        lines.push(format!(
            "  Passed   as reads: {}",
            first_few(&report.inferred_reads, MOST_REQUESTS)
        ));
    }
    lines.extend(report.reused.map(|controls| {
        format!("  Reused   the last crawl's results for {}", count(controls, "control"))
    }));
    lines.extend(report.time.as_ref().and_then(longest_parts).map(|it| format!("  Time     {it}")));
    lines.push(format!("  Stopped  {}", why_stopped(report)));
    lines.extend(files.iter().map(|file| format!("  Wrote    {}", file.display())));
    for blocked in &report.blocked {
        let (Some(view), request) = (&blocked.emptied, &blocked.request) else { continue };
        lines.push(match &blocked.allow {
            Some(flag) => format!("A view of {view} stayed empty. If {request} only reads, add {flag}"),
            None => format!(
                "A view of {view} stayed empty without {request}, which is excluded or says that it writes."
            ),
        });
    }
    lines
}

/// The parts of a crawl that took a second or more, longest first.
fn longest_parts(time: &TimeSpent) -> Option<String> {
    let mut parts = vec![
        (time.starting, "starting"),
        (time.opening_windows, "opening windows"),
        (time.loading, "loading"),
        (time.clicking, "clicking"),
        (time.reading, "reading"),
        (time.pausing, "pausing"),
        (time.other, "other work"),
        (time.idle, "idle"),
    ];
    parts.retain(|(seconds, _)| *seconds >= 1.0);
    parts.sort_by(|a, b| b.0.total_cmp(&a.0));
    (!parts.is_empty())
        .then(|| list(parts.iter().map(|(seconds, what)| format!("{seconds:.0} s {what}"))))
}

fn list(parts: impl IntoIterator<Item = String>) -> String {
    Some(parts.into_iter().collect::<Vec<_>>().join(", "))
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| "nothing".to_owned())
}

fn why_stopped(report: &CrawlReport) -> String {
    if report.complete {
        return "complete: nothing was left to visit".to_owned();
    }
    let stop = report.stop();
    if let Some((flag, value)) = stop.and_then(Stop::limit) {
        return format!("incomplete: cut by --{flag} {value}; raise it to see more");
    }
    match stop {
        Some(Stop::PagesNeedLogin) => {
            "incomplete: some pages asked for a login, so it expired or does not cover them".into()
        }
        Some(Stop::OnlyLoginForm) => {
            "incomplete: nothing behind the login form was reached; sign in to see more".into()
        }
        Some(Stop::StartPageEmpty) => {
            "incomplete: the start page stayed empty after a request was blocked".into()
        }
        Some(Stop::Interrupted) => "incomplete: interrupted; go on with --resume".into(),
        _ => format!("incomplete: {}; go on with --resume", report.stopped.replace('-', " ")),
    }
}
