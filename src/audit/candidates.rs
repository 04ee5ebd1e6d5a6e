//! Writing the candidates for a site's goals, from which `make train` fits the ranking's weights.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::goal::Verb;
use super::score::is_right;
use super::{AuditError, AuditedSite};
use crate::query::{Examples, examples};
use crate::store::Graph;

#[derive(serde::Serialize)]
struct Line {
    goal: serde_json::Value,
    #[serde(flatten)]
    candidates: Examples,
}

/// Adds a line of JSON for each how-to goal to `NAME.jsonl` in a folder. A sealed site adds none.
pub fn append(site: &AuditedSite, graph: &Graph, folder: &Path) -> Result<(), AuditError> {
    let path = folder.join(format!("{}.jsonl", site.name));
    let goals = site.goals.iter().filter(|goal| goal.verb == Verb::Howto && goal.start.is_none());
    for goal in goals.filter(|_| !site.sealed) {
        let candidates =
            examples(graph, &goal.text, |answer| is_right(&goal.expect, &answer.into()))
                .map_err(|error| AuditError::Step(error.to_string()))?;
        let goal = json!({"text": goal.text, "phrasing": goal.phrasing()});
        let write = || {
            let line = serde_json::to_string(&Line { goal, candidates })? + "\n";
            OpenOptions::new().create(true).append(true).open(&path)?.write_all(line.as_bytes())
        };
        write().map_err(AuditError::at(&path))?;
    }
    Ok(())
}
