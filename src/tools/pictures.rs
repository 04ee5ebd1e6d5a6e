//! Pictures of a route, taken by walking it.

use std::path::Path;

use super::output::replace;
use super::{Context, Failure, Status};
use crate::crawl::{CrawlError, Settings};
use crate::replay::{Plan, Replayer, StepScreenshot, Task, markdown_guide, start_url};
use crate::store::Graph;

/// How often a guide's route is walked before it is given up.
const MOST_WALKS: usize = 3;

/// Walks a plan without writing, and gives a marked picture of each click and one of the end.
pub fn step_screenshots(
    context: &Context,
    settings: &Settings,
    graph: &Graph,
    plan: &Plan,
) -> Result<Vec<StepScreenshot>, Failure> {
    Ok(walk(context, settings, graph, plan)?.0)
}

/// The pictures of a walk, and the first step that had to be given up for another way, with its reason.
fn walk(
    context: &Context,
    settings: &Settings,
    graph: &Graph,
    plan: &Plan,
) -> Result<(Vec<StepScreenshot>, Option<String>), Failure> {
    let (sender, mut taken) = tokio::sync::mpsc::unbounded_channel();
    let walk = async {
        let mut replayer = Replayer::start(&context.home, settings).await?;
        replayer.screenshots = Some(sender);
        replayer.perform_and_close(graph, plan, &Task::default()).await
    };
    let done = context.progress.block_on(context.progress.stop.run_until_cancelled(walk))?;
    let done = done.ok_or(CrawlError::Interrupted)??;
    if let Some(error) = done.error {
        return Err(
            Failure::new(Status::Error, error).hint("`pwg perform` shows each step of the route.")
        );
    }
    let detour = done.steps.iter().find(|step| step.is_detour());
    let detour = detour
        .map(|step| format!("[{}]: {}", step.line, step.reason.as_deref().unwrap_or_default()));
    Ok((std::iter::from_fn(|| taken.try_recv().ok()).collect(), detour))
}

/// A guide with its pictures saved in a folder. It holds only a route that worked from end to end. A
/// walk that takes a detour stores what it learnt, so `resolve` then gives a better plan.
pub fn illustrated_guide(
    context: &Context,
    resolve: impl Fn() -> Result<(Graph, Plan), Failure>,
    folder: &Path,
) -> Result<String, Failure> {
    let mut walks = 0;
    let (plan, shots) = loop {
        let (graph, plan) = resolve()?;
        walks += 1;
        match walk(context, &Settings::new(start_url(&graph)?), &graph, &plan)? {
            (shots, None) => break (plan, shots),
            (_, Some(detour)) if walks == MOST_WALKS => {
                return Err(Failure::new(
                    Status::Error,
                    format!("no route works as it is stored; {detour}"),
                )
                .hint("Crawl the site again."));
            }
            _ => {}
        }
    };
    let mut pictures = Vec::new();
    for (number, shot) in (1..).zip(shots) {
        let path = folder.join(format!("step-{number}.png"));
        save(&shot, &path)?;
        pictures.push((shot.caption, path.to_string_lossy().into_owned()));
    }
    Ok(markdown_guide(&plan, &pictures))
}

/// Writes a picture, and makes its folder if need be.
pub fn save(shot: &StepScreenshot, path: &Path) -> Result<(), Failure> {
    replace(path, |out| Ok(out.write_all(&shot.png)))
}
