//! Showing an answer: a walk that fills in nothing, sends nothing, and reports a picture a step.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::catalogue::perform::Choice;
use super::{Context, Failure};
use crate::crawl::{CrawlError, Settings};
use crate::query::{HowToStatus, howto};
use crate::replay::{Plan, Replayer, StepScreenshot, Task, start_url};

#[derive(Deserialize)]
pub struct TourRequest {
    /// Its index counts the answers, and then the near misses.
    #[serde(flatten)]
    choice: Choice,
    /// The answer's steps. They are preferred to the index, which a crawl or a replay can shift.
    steps: Vec<String>,
}

/// Walks the chosen answer. The result is that of `perform`.
pub fn tour(
    TourRequest { choice, steps }: TourRequest,
    context: &Context,
) -> Result<Value, Failure> {
    let Choice { route, index, source } = choice;
    let graph = context.open(&source)?;
    let mut found = howto(&graph, &route.params(true))?;
    found.results.extend(found.low_confidence.take().into_iter().flatten());
    if !found.results.is_empty() {
        found.status = HowToStatus::Ok;
    }
    let index = found.results.iter().position(|answer| answer.steps == steps).unwrap_or(index);
    let plan = Plan::of(&graph, found, index)?;
    let settings = Settings::new(start_url(&graph)?);

    let (sender, mut scenes) = mpsc::unbounded_channel();
    let walk = async {
        let mut replayer = Replayer::start(&context.home, &settings).await?;
        (replayer.screenshots, replayer.learns) = (Some(sender), false);
        replayer.perform_and_close(&graph, &plan, &Task::default()).await
    };
    let relay = async {
        while let Some(StepScreenshot { caption, png }) = scenes.recv().await {
            let image = json!({"mime_type": "image/png", "data": STANDARD.encode(png)});
            context.progress.report(caption, &image);
        }
    };
    let both = context.progress.stop.run_until_cancelled(async { tokio::join!(walk, relay).0 });
    Ok(json!(context.progress.block_on(both)?.ok_or(CrawlError::Interrupted)??))
}
