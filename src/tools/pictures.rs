//! Pictures of a route, taken by walking it.

use std::path::Path;

use super::output::replace;
use super::{Context, Failure, Status};
use crate::crawl::{CrawlError, Settings};
use crate::replay::{Plan, Replayer, StepScreenshot, Task, markdown_guide, start_url};
use crate::store::Graph;

/// Walks a plan without writing, and gives a marked picture of each click and one of the end.
pub fn step_screenshots(
    context: &Context,
    settings: &Settings,
    graph: &Graph,
    plan: &Plan,
) -> Result<Vec<StepScreenshot>, Failure> {
    let (sender, mut taken) = tokio::sync::mpsc::unbounded_channel();
    let walk = async {
        let mut replayer = Replayer::start(&context.home, settings).await?;
        replayer.screenshots = Some(sender);
        replayer.perform_and_close(graph, plan, &Task::default()).await
    };
    let done = context.progress.block_on(context.progress.stop.run_until_cancelled(walk))?;
    if let Some(error) = done.ok_or(CrawlError::Interrupted)??.error {
        return Err(
            Failure::new(Status::Error, error).hint("`pwg perform` shows each step of the route.")
        );
    }
    Ok(std::iter::from_fn(|| taken.try_recv().ok()).collect())
}

/// A plan's guide, with its pictures saved in a folder.
pub fn illustrated_guide(
    context: &Context,
    graph: &Graph,
    plan: &Plan,
    folder: &Path,
) -> Result<String, Failure> {
    let mut pictures = Vec::new();
    for (number, shot) in
        (1..).zip(step_screenshots(context, &Settings::new(start_url(graph)?), graph, plan)?)
    {
        let path = folder.join(format!("step-{number}.png"));
        save(&shot, &path)?;
        pictures.push((shot.caption, path.to_string_lossy().into_owned()));
    }
    Ok(markdown_guide(plan, &pictures))
}

/// Writes a picture, and makes its folder if need be.
pub fn save(shot: &StepScreenshot, path: &Path) -> Result<(), Failure> {
    replace(path, |out| Ok(out.write_all(&shot.png)))
}
