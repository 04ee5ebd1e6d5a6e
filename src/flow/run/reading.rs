//! `collect` and `wait`: the steps that only look.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use super::Runner;
use super::outcome::{OpResult, StepOutcome};
use crate::extract::clean_links;
use crate::flow::size::{MOST_ROWS, ROW_MEMORY, memory_of};
use crate::flow::steps::Step;
use crate::interact::{Condition, KnownList};
use crate::model::{Collection, Item, count, main_list};
use crate::page::Observation;

impl Runner<'_> {
    pub(super) async fn collect(
        &mut self,
        step: &Step,
        into: String,
        kind: Option<String>,
        selector: Option<String>,
    ) -> OpResult {
        let page = self.tab().await?.observe(MOST_ROWS, true).await?;
        let selector = selector.filter(|selector| !selector.is_empty());
        let (mut lists, cuts) = match (&selector, &kind) {
            (Some(selector), _) => {
                let found = self.tab().await?.lists_at(selector, MOST_ROWS).await?;
                (found.collections, found.cuts)
            }
            (None, Some(_)) => (page.collections.clone(), page.cuts.clone()),
            (None, None) => (self.usual_lists(step, &page).await?, page.cuts.clone()),
        };
        let kinds: BTreeSet<_> = lists.iter().map(|one| one.kind.clone()).collect();
        lists.retain(|one| kind.as_ref().is_none_or(|kind| one.kind == *kind));
        let origin = Url::parse(&page.url).and_then(|url| url.join("/"));
        let mut rows = Vec::new();
        for (at, list) in lists.iter_mut().enumerate() {
            if let Ok(origin) = &origin {
                clean_links(list, origin);
            }
            let lines = list.items.iter().map(Item::line).collect();
            let met = self.loops.already_met(format!("{} {at}", step.path), lines);
            rows.extend(list.items[met..].iter().map(row));
        }
        let lost = self.loops.has_met(&format!("{} {}", step.path, lists.len()));
        if lists.is_empty() || lost {
            let what = match selector {
                _ if lost => "fewer lists than the page before".to_owned(),
                Some(selector) if kinds.is_empty() => format!("no rows at “{selector}”"),
                None if kinds.is_empty() => "no table or list".to_owned(),
                _ => {
                    format!("no collection of that kind, only {}", Vec::from_iter(kinds).join(", "))
                }
            };
            self.warn(format!("{}: {} has {what}", step.path, page.url));
        }
        for cut in &cuts {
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

    /// The page's lists. A [short](Collection::is_short) one may be only layout, so it counts only if
    /// it is built like the main list. In a `paginate`, that is the main list of the first page.
    async fn usual_lists(&mut self, step: &Step, page: &Observation) -> OpResult<Vec<Collection>> {
        let earlier = self.loops.known_lists().and_then(|lists| lists.get(&step.path).cloned());
        let main = || KnownList::of(main_list(&page.collections)?, &[]);
        let Some(known) = earlier.or_else(main) else {
            return Ok(page.long_lists().cloned().collect());
        };
        if let Some(lists) = self.loops.known_lists() {
            lists.insert(step.path.clone(), known.clone());
        }
        let mut lists = page.collections.clone();
        lists.retain(|list| !list.is_short() || known.is(list));
        if !lists.iter().any(|list| known.is(list)) {
            lists.extend(known.read(self.tab().await?, MOST_ROWS).await?);
        }
        Ok(lists)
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

/// An item with the keys that graph files give it, and its links.
fn row(item: &Item) -> Value {
    let mut row = json!({ "t": item.line() });
    if !item.cells.is_empty() {
        row["cells"] = json!(item.cells);
    }
    if !item.links.is_empty() {
        row["links"] = json!(item.links);
    }
    if let Some(level) = item.level {
        row["level"] = level.into();
    }
    row
}
