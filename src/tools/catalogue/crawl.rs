//! The `crawl` operation. The command does the work itself, and the tool hands it to a job.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::job_status::{JobState, JobStatus, state};
use crate::auth::last_config;
use crate::crawl::{Crawled, Progress, Settings, crawl};
use crate::export::pinchtab::write_interaction_graph;
use crate::model::{CrawlReport, SiteKey, Stop, hide_login, parse_typed_url};
use crate::query::{Summary, graph_summary};
use crate::tools::first_model::fetch_after_crawl;
use crate::tools::output::{output_path, replace};
use crate::tools::settings::{CrawlOptions, values};
use crate::tools::{Context, Exit, Failure, FileArg, site_uri};

/// The longest that a crawl takes while its caller waits for the end, unless the call says.
const USUAL_TIMEOUT: u64 = 1800;

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Args {
    /// Where to begin
    #[arg(value_parser = values::web_url, required_unless_present = "start", conflicts_with = "start")]
    #[serde(skip)]
    url: Option<Url>,
    /// The URL to begin at.
    #[arg(long, value_name = "URL", value_parser = values::web_url_text)]
    #[arg(help = "Where to begin, as a flag")]
    #[schemars(with = "String")]
    #[serde(deserialize_with = "Option::deserialize")] // Makes it required.
    start: Option<String>,
    /// Also write the graph to BASE.json, as pinchtab-webgraph does
    #[arg(long, value_name = "BASE", alias = "o")]
    #[serde(skip)]
    out: Option<PathBuf>,
    /// Leave each state's list of controls out of that file
    #[arg(long)]
    #[serde(skip)]
    no_dump_controls: bool,
    /// A login config file that the operator allows.
    #[arg(skip)]
    login_config: Option<FileArg>,
    /// Use the last crawl's login config. It counts only with no login_config.
    #[arg(skip)]
    #[serde(default)]
    reuse_login: bool,
    /// Go as a visitor, even if a session is saved or the last crawl was signed in.
    #[arg(skip)]
    #[serde(default)]
    no_session: bool,
    #[command(flatten)]
    #[serde(flatten)]
    options: CrawlOptions,
    /// Also write the graph to this .json file. The operator must allow its folder.
    #[arg(skip)]
    out_path: Option<FileArg>,
    /// Store text, tables and lists. True if left out.
    #[arg(skip)]
    capture_content: Option<bool>,
    /// Store forms. True if left out.
    #[arg(skip)]
    read_forms: Option<bool>,
    /// No effect. Each screen is told apart by its own route and content.
    #[arg(skip)]
    single_url: Option<bool>,
    /// As time_budget, but the status is then "timeout". Over MCP, 1800 without wait_seconds.
    #[arg(skip)]
    timeout_seconds: Option<u64>,
    /// Answer "running" if the crawl has not ended after this long. At most 100. If left out, 30,
    /// or over MCP 50, which is also the most there.
    #[arg(skip)]
    wait_seconds: Option<u64>,
}

impl Args {
    /// The file that the graph is also written to.
    fn output_file(&self, context: &Context) -> Result<Option<PathBuf>, Failure> {
        let Some(file) = &self.out_path else {
            return self.out.as_ref().map(|base| output_path(base, "json")).transpose();
        };
        let file = context.access.admit(&file.clone().ending_in_json())?;
        if file.extension().is_none_or(|extension| extension != "json") {
            return Err(Failure::usage("out_path is a link to a file that is not JSON")
                .hint("Choose another out_path."));
        }
        Ok(Some(file))
    }
}

/// A crawl that has ended, as `pwg crawl --json` and a crawl's job print it.
#[derive(Serialize)]
pub struct Finished {
    status: JobStatus,
    #[serde(flatten)]
    pub report: CrawlReport,
    output_path: Option<String>,
    /// What became of fetching the sentence encoder, if that was due.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_notice: Option<String>,
    /// Every file that was written. `output_path` is the first.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

impl Finished {
    pub fn new(report: CrawlReport, files: Vec<PathBuf>) -> Self {
        let status = if report.complete { JobStatus::Ok } else { JobStatus::Partial };
        let output_path = files.first().map(|file| file.display().to_string());
        Self { status, report, output_path, model_notice: None, files }
    }
}

/// Crawls in this process.
pub fn work(mut args: Args, context: &Context) -> Result<Finished, Failure> {
    let text = args.start.as_deref().unwrap_or_default();
    let start =
        args.url.take().map_or_else(|| values::web_url(text).map_err(Failure::usage), Ok)?;
    let site = SiteKey::of(&start);
    args.options.visit.admit_login(args.login_config.as_ref(), context)?;
    let mut settings = args.options.settings(start)?;
    let access = &mut settings.site.access;
    access.no_session |= args.no_session;
    if args.reuse_login && !access.no_session && access.login_config.is_none() {
        access.login_config = last_config(&context.home, &site);
    }
    settings.reach.capture_content &= args.capture_content.unwrap_or(true);
    settings.reach.read_forms &= args.read_forms.unwrap_or(true);

    let file = args.output_file(context)?;
    let Crawled { graph, report, .. } = crawl_site(&settings, context)?;
    if let Some(file) = &file {
        replace(file, |out| Ok(write_interaction_graph(&graph, !args.no_dump_controls, out)?))?;
    }
    let model_notice = fetch_after_crawl(&graph, context);
    Ok(Finished { model_notice, ..Finished::new(report, file.into_iter().collect()) })
}

/// Crawls until the work or the budget ends, or the call is cancelled.
pub fn crawl_site(settings: &Settings, context: &Context) -> Result<Crawled, Failure> {
    let (progress, mut shown) = (&context.progress, 0);
    let show = |Progress { states, visits, waiting, url, .. }: &Progress| {
        let total = (states + waiting).min(settings.limits.max_states);
        let has_grown = std::mem::replace(&mut shown, *states) != *states;
        progress.advance(
            *states,
            total,
            has_grown,
            format_args!("[{states} states / {visits} visits] {url}"),
        );
    };
    Ok(progress.block_on(crawl(&context.home, settings, &progress.stop, show))??)
}

/// Where a crawl stands. Once it has ended, this also has pinchtab-webgraph's keys.
#[derive(Serialize, JsonSchema)]
pub struct Started {
    #[serde(flatten)]
    state: JobState,
    #[serde(flatten)]
    ended: Option<Ended>,
}

#[derive(Serialize, JsonSchema)]
struct Ended {
    /// Whether nothing was left to visit.
    complete: bool,
    /// The file of out_path, else the site's folder.
    output_path: String,
    /// The exit code of `pwg crawl`.
    returncode: u8,
    /// A copy of `report`.
    meta: CrawlReport,
    /// What graph_summary now says of the site.
    summary: Option<Summary>,
    /// The MCP resource that holds the graph.
    resource_uri: String,
}

/// Starts the crawl as a job, and waits for it as long as the caller can.
pub fn run(mut args: Args, context: &Context) -> Result<Started, Failure> {
    let waits_for_end = context.progress.is_attended() && args.wait_seconds.is_none();
    let budget = args.options.time_budget().map(|time| time.as_secs());
    let usual = (waits_for_end && budget.is_none()).then_some(USUAL_TIMEOUT);
    let timeout = args.timeout_seconds.or(usual);
    let timeout = timeout.filter(|&seconds| seconds > 0 && budget.is_none_or(|it| seconds < it));
    if let Some(seconds) = timeout {
        args.options.set_time_budget(seconds);
    }

    // A refusal is reported as itself, not as a job that failed. The job checks the files again.
    let start = start_of(args.start.as_deref().unwrap_or_default())?;
    args.options.visit.admit_login(args.login_config.as_ref(), context)?;
    args.output_file(context)?;
    let job = context.jobs().start("crawl", &args, SiteKey::of(&start), context)?;
    let printed = job.attend(args.wait_seconds, context)?;
    let file = printed.as_ref().map(|printed| printed["output_path"].as_str().map(str::to_owned));
    let mut state = state(&job, printed, context)?;
    let ended = file
        .zip(state.report.clone())
        .map(|(file, report)| ended(report, file, job.site(), context));
    let late = timeout.map(Stop::TimeBudget);
    if late.is_some() && ended.as_ref().is_some_and(|ended| ended.meta.stop() == late) {
        state.status = JobStatus::Timeout;
    }
    Ok(Started { state, ended })
}

fn ended(report: CrawlReport, file: Option<String>, site: &SiteKey, context: &Context) -> Ended {
    Ended {
        complete: report.complete,
        output_path: file.unwrap_or_else(|| context.home.site_path(site).display().to_string()),
        returncode: Exit::of_crawl(&report).code(),
        meta: report,
        summary: context.home.open_site(site).ok().as_ref().map(graph_summary),
        resource_uri: site_uri(&context.home.site(site), ""),
    }
}

/// Reads the argument `start`.
pub fn start_of(text: &str) -> Result<Url, Failure> {
    parse_typed_url(text).map_err(|cause| {
        Failure::usage(format!("\"{}\" is not a web address: {cause}", hide_login(text)))
            .hint("Give start as a URL such as https://example.com/.")
    })
}
