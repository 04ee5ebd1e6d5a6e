//! Walking a site's right answers in a browser, while it is still served.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::goal::Verb;
use super::score::{GoalVerdict, ask, judge};
use super::visit::pwg;
use super::{AuditError, AuditedSite};
use crate::store::Home;

/// How the replay of one answer went.
#[derive(Debug, Serialize, Deserialize)]
pub struct Replayed {
    pub goal: String,
    pub arrival: ReplayEnd,
    /// The steps that did not go as planned, with their reasons.
    pub trouble: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplayEnd {
    Clicked,
    /// A URL was loaded in place of a click.
    Url,
    Failed,
}

/// How many replays ended each way: by clicks, by a URL, and not at all.
pub fn tally<'r>(replays: impl Iterator<Item = &'r Replayed> + Clone) -> [usize; 3] {
    let count = |arrival| replays.clone().filter(|one| one.arrival == arrival).count();
    [ReplayEnd::Clicked, ReplayEnd::Url, ReplayEnd::Failed].map(count)
}

/// Performs each how-to goal whose answer is right, without permission to write.
pub async fn replay(
    site: &AuditedSite,
    start: &Url,
    home: &Home,
    model: Option<&Path>,
) -> Result<Vec<Replayed>, AuditError> {
    let graph = home.open_crawled(start.as_str())?.with_model(model.map(Path::to_owned));
    let downloads = tempfile::tempdir().map_err(AuditError::at(&std::env::temp_dir()))?;
    let mut replays = Vec::new();
    for goal in site.goals.iter().filter(|goal| goal.verb == Verb::Howto) {
        let reply = ask(&graph, goal)?;
        if reply.answers.is_empty() || judge(&goal.expect, &reply).0 != GoalVerdict::Right {
            continue;
        }
        let mut command = pwg("perform", home)?;
        command.env("PWG_MODEL", model.unwrap_or("none".as_ref())).kill_on_drop(true);
        command.args(["--json", &format!("--host={start}"), &format!("--goal={}", goal.text)]);
        command.args(goal.start.iter().map(|start| format!("--start={start}")));
        let output =
            command.arg("--out-dir").arg(downloads.path()).args(&site.replay).output().await;
        let done = serde_json::from_slice(&output.map_err(AuditError::at("pwg".as_ref()))?.stdout);
        replays.push(read(&goal.text, &done.unwrap_or_default()));
    }
    Ok(replays)
}

fn read(goal: &str, done: &Value) -> Replayed {
    let arrival =
        match (done["status"] == "ok" && done["arrived"] == true, done["url_fallback"] == true) {
            (false, _) => ReplayEnd::Failed,
            (true, true) => ReplayEnd::Url,
            (true, false) => ReplayEnd::Clicked,
        };
    let steps = done["steps"].as_array().into_iter().flatten();
    let detours = steps.filter(|step| {
        step["role"] == "click" && step["status"] == "skipped" && step["matched"].is_null()
    });
    let detours = detours.filter_map(|step| {
        Some(format!("{}: {}", step["line"].as_str()?, step["reason"].as_str()?))
    });
    let trouble = detours.chain(done["error"].as_str().map(str::to_owned)).collect();
    Replayed { goal: goal.to_owned(), arrival, trouble }
}
