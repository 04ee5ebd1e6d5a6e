//! `pwg diff`: how a site changed, or how two hosts or profiles differ.

use super::flags::Repeated;
use super::{Ui, show};
use crate::model::{count, markdown};
use crate::query::diff_report::{markdown_lines, text_lines};
use crate::query::{Diff, DiffStatus};
use crate::tools::catalogue::diff;
use crate::tools::{Context, Exit, Failure};

#[derive(clap::Args)]
#[command(mut_arg("host", |host| host.action(clap::ArgAction::Append).help(HOST_HELP)))]
pub struct Args {
    #[command(flatten)]
    repeated: Repeated,
    #[command(flatten)]
    diff: diff::Args,
    /// The later snapshot [default: the latest]
    #[arg(conflicts_with_all = ["snapshot", "graph"])]
    new: Option<String>,
    /// Print a Markdown table
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Exit with 1 if anything changed
    #[arg(long)]
    exit_code: bool,
}

/// How many scripts and styles are listed as text.
const LISTED_ASSETS: usize = 20;

const HOST_HELP: &str =
    "The crawled site to ask about; twice to compare two, such as staging and production";

pub fn run(mut args: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    let profiles = args.repeated.profiles.iter().map(ToString::to_string).collect();
    let [old_profile, profile] = old_and_new("--profile", profiles)?;
    let context = &context.in_profile(profile.as_deref())?;
    args.diff.old_profile = old_profile;
    [args.diff.old_host, args.diff.source.host] = old_and_new("--host", args.repeated.hosts)?;
    args.diff.source.infer_host(None, context)?;
    args.diff.source.snapshot = args.new.or(args.diff.source.snapshot);
    let result = diff::run(args.diff, context)?;
    ui.answer(&result, |result| {
        let failed = args.exit_code && result.status == DiffStatus::Changed;
        Ok(show::Reading {
            lines: if args.markdown { as_markdown(result) } else { as_text(result) },
            warnings: result.warnings.clone(),
            exit: if failed { Exit::Failed } else { Exit::Success },
        })
    })
}

/// The values of a flag for the earlier and the later side. One value alone is for the later.
fn old_and_new(flag: &str, mut values: Vec<String>) -> Result<[Option<String>; 2], Failure> {
    values.dedup();
    if values.len() > 2 {
        return Err(Failure::usage(format!("{flag} was given {} times", values.len()))
            .hint("Give it once, or twice to compare the first with the second."));
    }
    let new = values.pop();
    Ok([values.pop(), new])
}

fn headline(diff: &Diff) -> String {
    let causes = diff.changes.iter().filter(|change| change.caused_by.is_none());
    let limit = if diff.status == DiffStatus::Incomplete { " in what was compared," } else { "" };
    format!("{}{limit} from {} to {}", count(causes.count(), "change"), diff.old, diff.new)
}

fn as_text(diff: &Diff) -> Vec<String> {
    let changes = text_lines(&diff.changes, &diff.not_compared).into_iter();
    let changes = changes.chain(asset_lines(diff, |asset| format!("    {asset}")));
    std::iter::once(headline(diff)).chain(changes.map(|line| format!("  {line}"))).collect()
}

fn as_markdown(diff: &Diff) -> Vec<String> {
    let heading = format!("### {}", markdown(&headline(diff)));
    let mut lines = vec![heading];
    lines.extend(markdown_lines(&diff.changes, &diff.not_compared));
    if let [first, rest @ ..] = &asset_lines(diff, |asset| format!("- {}", markdown(asset)))[..] {
        lines.extend([String::new(), markdown(first)]);
        lines.extend_from_slice(rest);
    }
    lines
}

/// A heading and a list of the scripts and styles that differ, or why they were not compared.
fn asset_lines(diff: &Diff, item: impl Fn(&str) -> String) -> Vec<String> {
    if let Some(why) = &diff.assets_not_compared {
        return vec![format!("Scripts and styles were not compared: {why}")];
    }
    let more = diff.assets.len().saturating_sub(LISTED_ASSETS);
    let listed = diff.assets.iter().take(LISTED_ASSETS).map(ToString::to_string);
    let listed = listed.chain((more > 0).then(|| format!("and {more} more, which --json lists")));
    let heading = (!diff.assets.is_empty()).then(|| "Scripts and styles:".to_owned());
    heading.into_iter().chain(listed.map(|asset| item(&asset))).collect()
}
