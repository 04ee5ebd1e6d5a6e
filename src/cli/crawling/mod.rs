//! What the commands that open a browser share: flags, running a crawl, and its summary.

mod browser_flags;
mod flags;
mod summary;
pub(super) mod values;
mod visit_flags;

use std::path::Path;

use serde_json::{Value, json};

pub use self::browser_flags::BrowserFlags;
pub use self::flags::CrawlFlags;
pub use self::values::web_url;
pub use self::visit_flags::VisitFlags;
use super::signals::stop_on_signal;
use super::{Ui, block_on};
use crate::crawl::{Crawled, Progress, Settings, crawl};
use crate::store::Home;
use crate::tools::{Exit, Failure};

/// Crawls until the work or the budget ends, or a signal comes.
pub fn run_crawl(settings: &Settings, ui: &Ui) -> Result<Crawled, Failure> {
    let (home, bar) = (Home::locate()?, ui.progress());
    let mut shown = 0;
    let show = |Progress { states, visits, waiting, url, .. }: &Progress| {
        let counts = format!("[{states} states / {visits} visits] {url}");
        if bar.is_visible() {
            bar.set(*states, (states + waiting).min(settings.limits.max_states), counts);
        } else if std::mem::replace(&mut shown, *states) != *states {
            ui.notice(counts);
        }
    };
    Ok(block_on(async { crawl(&home, settings, &stop_on_signal(), show).await })??)
}

/// Prints how a crawl went, and says how the program ends.
pub fn conclude(
    crawled: &Crawled,
    files: &[&Path],
    as_json: bool,
    ui: &Ui,
) -> Result<Exit, Failure> {
    let report = &crawled.report;
    if as_json {
        let mut result = json!({ "status": if report.complete { "ok" } else { "partial" } });
        if let (Some(result), Ok(Value::Object(report))) =
            (result.as_object_mut(), serde_json::to_value(report))
        {
            result.extend(report);
            result.insert(
                "output_path".into(),
                json!(files.first().map(|path| path.display().to_string())),
            );
        }
        ui.json(&result)?;
    } else {
        ui.lines(summary::lines(report, files))?;
        report.warnings.iter().for_each(|warning| ui.warn(warning));
    }
    Ok(Exit::of_crawl(report))
}

/// Says of each flag that was given and no longer means anything why that is.
pub fn note_retired(flags: &[(bool, &str, &str)], ui: &Ui) {
    for (_, flag, why) in flags.iter().filter(|(given, ..)| *given) {
        ui.notice(format_args!("{flag} has no effect: {why}."));
    }
}
