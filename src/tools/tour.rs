//! Showing an answer: a walk that fills in nothing, sends nothing, and reports a picture a step.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::catalogue::perform::Choice;
use super::{Context, Failure};
use crate::crawl::{CrawlError, Settings};
use crate::lexicon::fold;
use crate::page::mask_volatile;
use crate::replay::{Performed, Plan, Replayer, StepScreenshot, Task, resolve_shown, start_url};

#[derive(Deserialize)]
pub struct TourRequest {
    /// Its index counts the answers, and then the near misses.
    #[serde(flatten)]
    pub(super) choice: Choice,
    /// The answer's steps. If given, they decide, since a crawl or a replay can shift the index.
    pub(super) steps: Vec<String>,
}

/// A step that the live site does not offer as the graph has it.
#[derive(Serialize)]
struct Mismatch {
    step: String,
    problem: String,
}

/// Walks the chosen answer. The result is that of `perform`, with the `mismatches`.
pub fn tour(
    TourRequest { choice, steps }: TourRequest,
    context: &Context,
) -> Result<Value, Failure> {
    let Choice { route, index, source } = choice;
    let graph = context.open(&source)?;
    let plan = resolve_shown(&graph, &route.params(true), &steps, index)?;
    let settings = Settings::new(start_url(&graph)?);

    let (sender, mut scenes) = mpsc::unbounded_channel();
    let walk = async {
        let mut replayer = Replayer::start(&context.home, &settings).await?;
        (replayer.screenshots, replayer.learns) = (Some(sender), false);
        replayer.perform_and_close(&graph, &plan, &Task::default()).await
    };
    let mut mismatches = Vec::new();
    let relay = async {
        while let Some(StepScreenshot { caption, label, png }) = scenes.recv().await {
            mismatches.extend(label.and_then(|label| renamed(&plan, &caption, &label)));
            let image = json!({"mime_type": "image/png", "data": STANDARD.encode(png)});
            context.progress.report(caption, &image);
        }
    };
    let both = context.progress.stop.run_until_cancelled(async { tokio::join!(walk, relay).0 });
    let done = context.progress.block_on(both)?.ok_or(CrawlError::Interrupted)??;
    mismatches.extend(detours(&done));
    let mut result = json!(done);
    result["mismatches"] = json!(mismatches);
    Ok(result)
}

/// The mismatch of a step whose control was found under another name. A count in a name may change.
fn renamed(plan: &Plan, line: &str, label: &str) -> Option<Mismatch> {
    let stored = &plan.steps.iter().find(|step| step.line() == line)?.control;
    let is_label = |name: &String| fold(&mask_volatile(name)) == fold(&mask_volatile(label));
    // These are stored under a name that is not their element's.
    let has_other_name = stored.unnamed || stored.gesture.is_some();
    let is_same = has_other_name || is_label(&stored.name) || stored.hint.iter().any(is_label);
    (!is_same)
        .then(|| Mismatch {
            step: line.to_owned(), problem: format!("it is now called “{label}”")
        })
}

/// The mismatches of the clicks that failed, and that the walk got round.
fn detours(done: &Performed) -> impl Iterator<Item = Mismatch> {
    done.steps.iter().filter(|step| step.is_detour()).map(|step| Mismatch {
        step: step.line.clone(),
        problem: step.reason.clone().unwrap_or_default(),
    })
}
