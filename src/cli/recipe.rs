//! `pwg recipe`: look for a goal on the live site.

use std::path::{Path, PathBuf};

use serde_json::json;
use url::Url;

use super::crawling::{CrawlFlags, note_retired, web_url};
use super::goal::GoalFlags;
use super::output::{output_path, write_file};
use super::show::{Reading, Shown};
use super::signals::stop_on_signal;
use super::source::stored_start;
use super::{Ui, block_on, pictures, show};
use crate::crawl::Settings;
use crate::replay::{Asked, CacheState, MOST_DISCOVERED, Plan, Question, recipe};
use crate::store::Home;
use crate::tools::catalogue::howto::Goal;
use crate::tools::{Access, Context, Exit, Failure};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("question").required(true).multiple(true).args(["words", "goal", "pattern"])))]
pub struct Args {
    /// Where to begin; not needed when only one site is stored
    #[arg(long, visible_alias = "page", value_name = "URL", value_parser = web_url)]
    start: Option<Url>,
    /// Write the answer to BASE.json
    #[arg(long, value_name = "BASE", default_value = "out/recipe")]
    out: PathBuf,
    #[arg(long, hide = true)]
    graph: Option<PathBuf>,
    #[command(flatten)]
    search: SearchFlags,
}

/// What `ask` and `recipe` look for, and how far.
#[derive(clap::Args)]
pub struct SearchFlags {
    #[command(flatten)]
    goal: GoalFlags,
    /// Give up after this many states
    #[arg(long, value_name = "N", default_value_t = MOST_DISCOVERED)]
    max_discover: usize,
    /// Also save a picture of the route's end to BASE.png
    #[arg(long)]
    pub screenshot: bool,
    #[arg(long, alias = "max-nav", hide = true)]
    max_links: Vec<String>,
    #[command(flatten)]
    crawl: CrawlFlags,
}

impl SearchFlags {
    pub fn question(self, start: Url, ui: &Ui) -> Result<Question, Failure> {
        let by_promise = "links are followed by how well they fit the goal";
        note_retired(&[(!self.max_links.is_empty(), "--max-links or --max-nav", by_promise)], ui);
        let params = Goal::from(self.goal).params(false);
        let settings = self.crawl.up_to(self.max_discover.max(1)).settings(start, ui)?;
        Ok(Question { params, settings, verify: false })
    }
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    note_retired(&[(args.graph.is_some(), "--graph", "a recipe comes from the live site")], ui);
    let context = Context::new(Access::Anywhere)?;
    let start = args.start.map_or_else(|| stored_start(None, &context), Ok)?;
    let (home, screenshot) = (context.home, args.search.screenshot);
    let question = args.search.question(start, ui)?;
    output_path(&args.out, "json")?;
    let asked = block_on(async { recipe(&home, &question, &stop_on_signal()).await })??;
    write_recipe(&asked, &args.out, screenshot.then_some((&home, &question.settings)), ui)?;
    ui.answer(&asked, show_asked)
}

pub fn show_asked(asked: &Asked) -> Shown {
    let mut reading = show::howto(&asked.found)?;
    let walk = asked.verified.as_ref();
    reading.lines.extend(match (asked.cache_state, walk) {
        (CacheState::Hit, None) => None,
        (CacheState::Hit, Some(_)) => Some("The route was walked, and works.".to_owned()),
        (CacheState::Updated, _) => {
            Some("This comes from the live site, and is stored now.".to_owned())
        }
        (CacheState::LiveFailed, None) => {
            Some("A search of the live site found nothing either.".to_owned())
        }
        (CacheState::LiveFailed, Some(walk)) => {
            walk.error.as_ref().map(|error| format!("The walk {error}"))
        }
    });
    let exit =
        if asked.cache_state == CacheState::LiveFailed { Exit::Failed } else { reading.exit };
    Ok(Reading { exit, ..reading })
}

/// Writes an answer in the original's format, and with a browser's settings a picture of its end.
pub fn write_recipe(
    asked: &Asked,
    base: &Path,
    camera: Option<(&Home, &Settings)>,
    ui: &Ui,
) -> Result<(), Failure> {
    if asked.cache_state == CacheState::LiveFailed || asked.found.results.is_empty() {
        return Ok(());
    }
    let plan = Plan::of(&asked.graph, asked.found.clone(), 0)?;
    let (answer, last) = (&plan.answer, plan.legs.last().map(|leg| &leg.control));
    let way = plan.legs.iter().take(plan.legs.len().saturating_sub(1)).map(|leg| {
        json!({ "label": leg.control.name, "selector": leg.control.locator.css, "href": leg.control.href })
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
        "pathStructured": Vec::from_iter(way),
        "commands": answer.commands,
    });
    let path = output_path(base, "json")?;
    write_file(&path, &format!("{recipe:#}\n"))?;
    ui.notice(format_args!("Wrote {}", path.display()));
    if let Some((home, settings)) = camera
        && let Some(end) = pictures::scenes(home, settings, &asked.graph, &plan)?.last()
    {
        pictures::save(end, &output_path(base, "png")?)?;
    }
    Ok(())
}
