//! `pwg guides`: write a help centre, or check that it is still true.

use std::path::PathBuf;

use serde::Serialize;

use super::Ui;
use super::show::Reading;
use crate::guides::{ArticleResult, ArticleStatus, Folder, GuideList};
use crate::model::{count, variant_name};
use crate::tools::guides::{GuideBrowser, web_url};
use crate::tools::settings::VisitFlags;
use crate::tools::{Context, Exit, Failure, Source, Status};

#[derive(clap::Args)]
pub struct Args {
    /// The articles: a JSON file, or a text file with a goal or an action's id on each line
    #[arg(required_unless_present_any = ["all", "check"])]
    file: Option<PathBuf>,
    /// The help centre's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write an article for every action that `pwg actions` lists
    #[arg(long, conflicts_with = "check")]
    all: bool,
    /// Where readers find the app [default: where it was crawled]
    #[arg(long, value_name = "URL", conflicts_with = "check")]
    base_url: Option<String>,
    /// Write nothing: follow each article in a browser, and exit with 1 if any is stale
    #[arg(long, conflicts_with_all = ["host", "graph", "snapshot"])]
    check: bool,
    /// The app to check against [default: the one that the articles were made from]
    #[arg(long, value_name = "URL", requires = "check")]
    app: Option<String>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    visit: VisitFlags,
}

#[derive(Serialize)]
struct Report {
    /// `ok`, `failed` if an article could not be written, or `stale`.
    status: &'static str,
    articles: Vec<ArticleResult>,
}

pub fn run(args: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    let list = args.file.as_deref().map(GuideList::read).transpose()?;
    let folder = Folder::open(&args.out, args.check)?;
    let (articles, fault) = if args.check {
        (check(&args, list, &folder, context)?, "stale")
    } else {
        (write(&args, list.unwrap_or_default(), folder, context)?, "failed")
    };
    let faults = articles.iter().filter(|article| article.reason.is_some()).count();
    let report = Report { status: if faults == 0 { "ok" } else { fault }, articles };
    ui.answer(&report, |report| {
        let line = |ArticleResult { slug, status, reason, .. }: &ArticleResult| {
            let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
            format!("{:8} {slug}{reason}", variant_name(status))
        };
        let mut lines: Vec<_> = report.articles.iter().map(line).collect();
        let listed =
            report.articles.iter().filter(|it| it.status != ArticleStatus::Dropped).count();
        let (all, out) = (count(listed, "article"), args.out.display());
        lines.push(if args.check {
            format!("{faults} of {all} stale.")
        } else {
            format!("{} of {all} written to {out}/markdown and {out}/html.", listed - faults)
        });
        Ok(Reading {
            exit: if faults == 0 { Exit::Success } else { Exit::Failed },
            ..Reading::answer(lines)
        })
    })
}

fn write(
    args: &Args,
    mut list: GuideList,
    mut folder: Folder,
    context: &Context,
) -> Result<Vec<ArticleResult>, Failure> {
    list.base_url = args.base_url.clone().or(list.base_url).or(folder.base_url().cloned());
    list.base_url.as_deref().map(web_url).transpose()?;
    let mut source = args.source.clone();
    source.infer_host(None, context)?;
    let graph = context.open(&source)?;
    list.add_actions(&graph, args.all)?;
    if list.len() == 0 {
        return Err(Failure::new(Status::InvalidGuides, "there is no article to write")
            .hint("List some goals in the file, or give --all."));
    }
    folder.check_marks(&list)?;
    if list.base_url.is_none() {
        context.progress.warn(
            "the articles send readers to the crawled address; --base-url gives a public one",
        );
    }
    GuideBrowser { visit: &args.visit, context }.write(&graph, &list, None, &mut folder, |_| Ok(()))
}

fn check(
    args: &Args,
    list: Option<GuideList>,
    folder: &Folder,
    context: &Context,
) -> Result<Vec<ArticleResult>, Failure> {
    let start = web_url(args.app.as_deref().unwrap_or(folder.app()))?;
    GuideBrowser { visit: &args.visit, context }.check(folder, list.as_ref(), start)
}
