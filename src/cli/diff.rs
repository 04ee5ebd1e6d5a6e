//! `pwg diff`: how a site changed.

use super::{Ui, show};
use crate::model::{count, markdown};
use crate::query::{Diff, DiffStatus};
use crate::tools::catalogue::diff;
use crate::tools::{Context, Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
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

pub fn run(mut args: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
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

fn headline(diff: &Diff) -> String {
    format!("{} from {} to {}", count(diff.changes.len(), "change"), diff.old, diff.new)
}

fn as_text(diff: &Diff) -> Vec<String> {
    let changes = diff.changes.iter().map(|change| format!("  {change}"));
    std::iter::once(headline(diff)).chain(changes).collect()
}

fn as_markdown(diff: &Diff) -> Vec<String> {
    let mut lines = vec![format!("### {}", markdown(&headline(diff)))];
    if !diff.changes.is_empty() {
        let head = ["", "| Change | Name | Detail | Where |", "| --- | --- | --- | --- |"];
        lines.extend(head.map(str::to_owned));
    }
    lines.extend(diff.changes.iter().map(|change| {
        let cells = [&change.kind(), &change.name, &change.detail, &change.place()];
        format!("| {} |", cells.map(|cell| markdown(cell)).join(" | "))
    }));
    lines
}
