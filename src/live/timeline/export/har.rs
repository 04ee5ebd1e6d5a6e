//! A session's network log as HAR 1.2, with a page for each step of its timeline.

use std::time::Duration;

use humantime::parse_rfc3339;
use serde_json::{Value, json};

use super::Exported;
use crate::browser::text;
use crate::live::timeline::{NetworkLog, Step};

const CONTENTS: &str = "It has the requests of the tabs that were open. Secrets are masked, and only responses to scripts have bodies.";

/// With `is_trimmed`, the requests from before the first step are left out.
pub fn write(steps: &[Step], log: NetworkLog, is_trimmed: bool) -> Exported {
    let timed: Vec<_> =
        steps.iter().filter_map(|step| Some((parse_rfc3339(&step.time).ok()?, step))).collect();
    let id = |step: &Step| format!("step_{}", step.number);
    let started = |entry: &Value| parse_rfc3339(text(&entry["startedDateTime"])).ok();
    let (mut entries, cut) = (log.entries, log.cut);
    if let Some((first, _)) = timed.first().filter(|_| is_trimmed) {
        entries.retain(|entry| started(entry) >= Some(*first));
    }
    entries.sort_by_cached_key(started);
    for entry in &mut entries {
        let Some(time) = started(entry) else { continue };
        let latest = timed.iter().rfind(|(began, _)| *began <= time);
        if let Some((_, step)) =
            latest.filter(|(began, step)| time <= *began + Duration::from_millis(step.ms + 1))
        {
            entry["pageref"] = id(step).into();
        }
    }
    let page = |step: &Step| {
        json!({
            "startedDateTime": step.time,
            "id": id(step),
            "title": step.line(),
            "pageTimings": {},
        })
    };
    let comment = [CONTENTS.to_owned()].into_iter().chain(cut.iter().cloned());
    let document = json!({ "log": {
        "version": "1.2",
        "creator": { "name": "pwg", "version": env!("CARGO_PKG_VERSION") },
        "pages": timed.iter().map(|(_, step)| page(step)).collect::<Vec<_>>(),
        "entries": entries,
        "comment": comment.collect::<Vec<_>>().join(" "),
    }});
    let mut exported = Exported { text: format!("{document:#}\n"), cut, ..Exported::default() };
    for step in steps.iter().filter(|step| step.gap.is_some()) {
        exported.omit(step, "its requests belong to no page of the log", false);
    }
    exported
}
