//! `collect` and `wait`: the steps that only look.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::{Value, json};

use super::Runner;
use super::outcome::{OpResult, StepOutcome};
use crate::flow::size::{MOST_ROWS, ROW_MEMORY, memory_of};
use crate::flow::steps::Step;
use crate::interact::Condition;
use crate::model::{Item, count};

impl Runner<'_> {
    pub(super) async fn collect(
        &mut self,
        step: &Step,
        into: String,
        kind: Option<String>,
    ) -> OpResult {
        let page = self.tab().await?.observe(MOST_ROWS, true).await?;
        let mut rows = Vec::new();
        let wanted = page
            .collections
            .iter()
            .filter(|one| kind.as_ref().is_none_or(|kind| one.kind == *kind));
        let found = wanted.clone().count();
        for (at, collection) in wanted.enumerate() {
            let lines = collection.items.iter().map(Item::line).collect();
            let met = self.loops.already_met(format!("{} {at}", step.path), lines);
            rows.extend(collection.items[met..].iter().map(row));
        }
        let lost = self.loops.has_met(&format!("{} {found}", step.path));
        if found == 0 || lost {
            let kinds =
                page.collections.iter().map(|one| one.kind.as_str()).collect::<BTreeSet<_>>();
            let what = if lost {
                "fewer lists than the page before; one or two cards make none".to_owned()
            } else if kinds.is_empty() {
                "no table or list".to_owned()
            } else {
                format!("no collection of that kind, only {}", Vec::from_iter(kinds).join(", "))
            };
            self.warn(format!("{}: {} has {what}", step.path, page.url));
        }
        for cut in &page.cuts {
            self.warn(format!("{}: {} is over a limit. {cut}", step.path, page.url));
        }
        // The record and the variable each hold the rows.
        self.memory.rows += 2 * rows.iter().map(memory_of).sum::<usize>();
        if self.memory.rows > ROW_MEMORY {
            return Err(StepOutcome::abort(format!(
                "a run collects at most {} MB",
                ROW_MEMORY >> 20
            )));
        }
        let added = rows.len();
        let all = self.record.collected.entry(&into).or_insert(json!([]));
        if let Some(all) = all.as_array_mut() {
            all.extend(rows);
        }
        self.variables.global.insert(into.clone(), all.clone());
        let done = StepOutcome::ok(format!("collected {} into {into}", count(added, "row")));
        Ok(done.with("into", into).with("count", added))
    }

    pub(super) async fn wait(
        &mut self,
        ms: Option<u64>,
        selector: Option<String>,
        text: Option<String>,
        timeout_ms: u64,
    ) -> OpResult {
        tokio::time::sleep(Duration::from_millis(ms.unwrap_or(0))).await;
        let Some(awaited) = text.as_ref().or(selector.as_ref()) else {
            return Ok(StepOutcome::ok(format!("waited {} ms", ms.unwrap_or(0))).with("ms", ms));
        };
        let condition = Condition {
            text: text.as_deref(),
            selector: selector.as_deref(),
            ..Condition::default()
        };
        let met = condition.wait(self.tab().await?, Duration::from_millis(timeout_ms), || ()).await;
        let outcome = if met? {
            StepOutcome::ok(format!("“{awaited}” is there"))
        } else {
            StepOutcome::error(format!("“{awaited}” did not show within {timeout_ms} ms"))
        };
        Ok(outcome.with("selector", &selector).with("text", &text))
    }
}

/// An item with the keys that graph files give it.
fn row(item: &Item) -> Value {
    let mut row = json!({ "t": item.line() });
    if !item.cells.is_empty() {
        row["cells"] = json!(item.cells);
    }
    if let Some(level) = item.level {
        row["level"] = level.into();
    }
    row
}
