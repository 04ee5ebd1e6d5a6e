//! `pwg recipe`: look for a goal on the live site.

use std::path::{Path, PathBuf};

use serde_json::json;
use url::Url;

use crate::crawl::Settings;
use crate::replay::{Asked, CacheState, Plan, recipe};
use crate::tools::catalogue::ask::{SearchFlags, stored_start};
use crate::tools::output::{output_path, write_file};
use crate::tools::settings::values::web_url;
use crate::tools::{Context, Failure, pictures};

/// Where a recipe goes unless `--out` says.
pub const DEFAULT_BASE: &str = "out/recipe";

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("question").required(true).multiple(true).args(["words", "goal", "pattern"])))]
pub struct Args {
    /// Where to begin; not needed when only one site is stored
    #[arg(long, visible_alias = "page", value_name = "URL", value_parser = web_url)]
    start: Option<Url>,
    /// Write the answer to BASE.json
    #[arg(long, value_name = "BASE", default_value = DEFAULT_BASE)]
    out: PathBuf,
    /// Also save a picture of the route's end to BASE.png
    #[arg(long, display_order = 90)]
    screenshot: bool,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(mut args: Args, context: &Context) -> Result<Asked, Failure> {
    let start = args.start.map_or_else(|| stored_start(None, context), Ok)?;
    let question = args.search.question(start)?;
    output_path(&args.out, "json")?; // A bad path is better found before the search than after it.
    let progress = &context.progress;
    let asked = progress.block_on(recipe(&context.home, &question, &progress.stop))??;
    write(&asked, &args.out, args.screenshot.then_some(&question.settings), context)?;
    Ok(asked)
}

/// Writes an answer to `BASE.json` in pinchtab-webgraph's format. With `screenshot`, a browser with
/// those settings also walks the route, and a picture of its end goes to `BASE.png`.
pub fn write(
    asked: &Asked,
    base: &Path,
    screenshot: Option<&Settings>,
    context: &Context,
) -> Result<(), Failure> {
    if asked.cache_state == CacheState::LiveFailed || asked.found.results.is_empty() {
        return Ok(());
    }
    let plan = Plan::of(&asked.graph, asked.found.clone(), 0)?;
    let (answer, last) = (&plan.answer, plan.steps.last().map(|step| &step.control));
    let clicks = plan.steps.iter().take(plan.steps.len().saturating_sub(1)).map(|step| {
        json!({ "label": step.control.name, "selector": step.control.locator.css, "href": step.control.href })
    });
    let mut form = json!(answer.form);
    if form.is_object() {
        form["opensAt"] = json!(answer.opens_at);
    }
    let recipe = json!({
        "goal": plan.goal,
        "start": plan.start.url,
        "triggerPage": answer.state_url,
        "trigger": answer.trigger_label,
        "triggerKind": answer.action_kind,
        "triggerHref": last.and_then(|control| control.href.as_ref()),
        "triggerAccept": last.and_then(|control| control.accept.as_ref()),
        "triggerSelector": last.map(|control| &control.locator.css),
        "shortestClicks": answer.clicks,
        "steps": answer.steps,
        "opensAt": answer.opens_at,
        "form": form,
        "pathStructured": clicks.collect::<Vec<_>>(),
        "commands": answer.commands,
    });
    let path = output_path(base, "json")?;
    write_file(&path, &format!("{recipe:#}\n"))?;
    context.progress.notice(format_args!("Wrote {}", path.display()));
    if let Some(settings) = screenshot
        && let Some(end) =
            pictures::step_screenshots(context, settings, &asked.graph, &plan)?.last()
    {
        pictures::save(end, &output_path(base, "png")?)?;
    }
    Ok(())
}
