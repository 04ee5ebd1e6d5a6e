//! `pwg test`: try goals on a site, judge the answers, and get a report.

mod issue;
mod rating;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::SystemTime;

use super::Ui;
use super::prompt::prompt;
use crate::audit::{AuditGoal, Rating, Trial, ask, report, save_goals};
use crate::model::count;
use crate::query::list_forms;
use crate::store::Graph;
use crate::tools::catalogue::teach::teach;
use crate::tools::output::write_file;
use crate::tools::{Context, Exit, Failure, Source, Status};

#[derive(clap::Args)]
pub struct Args {
    /// A URL of the crawled site, where the routes begin
    #[arg(long, value_name = "URL")]
    start: Option<String>,
    /// A goal to try, or "find: TEXT"; repeats. With none, you are asked for goals
    #[arg(long)]
    goal: Vec<String>,
    /// The HTML report [default: test-report-HOST-DATE-TIME.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Add the goals that you judge to this sites file, for `pwg audit`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Offer to post the results as an issue of this GitHub repository, through `gh`
    #[arg(long, value_name = "OWNER/NAME", value_parser = issue::repository)]
    repo: Option<String>,
    /// Confirm the issue's preview in advance
    #[arg(long)]
    yes: bool,
    /// The most goals to suggest
    #[arg(long, value_name = "N", default_value_t = 5)]
    max_suggested: usize,
    #[command(flatten)]
    source: Source,
}

pub fn run(mut args: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    let is_attended = std::io::stdin().is_terminal();
    args.goal.retain(|goal| !goal.trim().is_empty());
    if args.goal.is_empty() && !is_attended {
        return Err(Failure::new(
            Status::InvalidArgs,
            "there is no goal, and no terminal to ask at",
        )
        .hint("Give one or more with --goal."));
    }
    args.source.infer_host(args.start.as_deref(), context)?;
    let graph = context.open(&args.source)?;
    let crawl = graph.report();
    let out = args.out.unwrap_or_else(|| report_name(&crawl.host));
    // A file that cannot be used is better found before the judging than after it.
    args.save.as_ref().map(|file| save_goals(file, crawl, &[])).transpose()?;
    write_file(&out, &report::trial_page(crawl, &[]))?;

    if args.goal.is_empty() {
        suggest(&graph, args.max_suggested, ui)?;
    }
    let (mut given, mut trials, mut taught) = (args.goal.iter().cloned(), Vec::new(), 0);
    let mut next = || {
        if args.goal.is_empty() {
            prompt("Goal, or find: TEXT, or nothing to finish:", ui)
        } else {
            Ok(given.next().unwrap_or_default())
        }
    };
    while let Some(line) = Some(next()?).filter(|line| !line.is_empty()) {
        let goal = AuditGoal { start: args.start.clone(), ..AuditGoal::typed(&line) };
        let mut trial = Trial { reply: ask(&graph, &goal)?, goal, rating: Rating::Unrated };
        show(&trial, ui)?;
        let lesson = if is_attended { rating::rate(&mut trial, &graph, ui)? } else { None };
        if let (Some(lesson), Some(host)) = (lesson, &args.source.host) {
            taught += teach(&context.home, &context.home.find(host)?, vec![lesson])?.len();
        }
        trials.push(trial);
        write_file(&out, &report::trial_page(crawl, &trials))?;
    }

    ui.line(format_args!("The report is in {}", out.display()))?;
    if taught > 0 {
        ui.line(format_args!("Taught {}; `pwg teach --list` shows them", count(taught, "phrase")))?;
    }
    if let Some(file) = &args.save {
        let (text, saved) = save_goals(file, crawl, &trials)?;
        if saved > 0 {
            write_file(file, &text)?;
        }
        ui.line(format_args!("Saved {} in {}", count(saved, "judged goal"), file.display()))?;
    }
    if let Some(repository) = args.repo
        && !trials.is_empty()
    {
        let confirm = || Ok(args.yes || (is_attended && prompt("Post it? [y/N]", ui)? == "y"));
        issue::offer(&repository, &crawl.host, &trials, confirm, ui)?;
    }
    Ok(Exit::Success)
}

fn report_name(host: &str) -> PathBuf {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let now = now.replace(['-', ':', 'Z'], "").replace('T', "-");
    let host = host.replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
    format!("test-report-{host}-{now}.html").into()
}

/// Names the nearest forms and downloads, as things to ask about.
fn suggest(graph: &Graph, most: usize, ui: &Ui) -> Result<(), Failure> {
    let mut forms = list_forms(graph)?.forms;
    forms.sort_by_key(|form| form.clicks.unwrap_or(usize::MAX));
    let mut seen = std::collections::HashSet::new();
    let names = forms.into_iter().map(|f| f.title.filter(|t| !t.is_empty()).unwrap_or(f.label));
    let names = names.filter(|name| seen.insert(name.clone())).take(most);
    ui.lines(names.map(|name| format!("You could try: {name}")))
}

fn show(trial: &Trial, ui: &Ui) -> Result<(), Failure> {
    ui.line(&trial.goal.text)?;
    ui.lines(trial.reply.lines().iter().map(|line| format!("  {line}")))?;
    let first = trial.reply.answers.iter().take(1);
    ui.lines(first.flat_map(|answer| &answer.steps).map(|step| format!("    {step}")))
}
