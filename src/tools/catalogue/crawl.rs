//! The `crawl` tool: `pwg crawl` as a job.

use std::ffi::{OsStr, OsString};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::job_status::{JobState, JobStatus, state};
use crate::auth::last_config;
use crate::model::{CrawlReport, SiteKey, Stop, hide_login, parse_typed_url};
use crate::query::{Summary, graph_summary};
use crate::tools::{Context, Exit, Failure, FileArg, graph_uri};

/// The most that a crawl takes while its caller waits for the end, unless the call says.
const USUAL_TIMEOUT: u64 = 1800;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The URL where the crawl begins.
    start: String,
    /// A login config file that the operator allows.
    login_config: Option<FileArg>,
    /// With no login_config, use the one that the site's last crawl used.
    #[serde(default)]
    reuse_login: bool,
    /// Go as a visitor, even if a session is saved or the last crawl was signed in.
    #[serde(default)]
    no_session: bool,
    /// Stop after finding this many screens.
    max_states: Option<u64>,
    /// Stop after visiting this many pages and controls.
    max_visits: Option<u64>,
    /// Go no further than this many clicks from the start.
    max_depth: Option<u64>,
    /// Stop after this many seconds.
    time_budget: Option<u64>,
    /// Follow links to other hosts too.
    #[serde(default)]
    cross_host: bool,
    /// Visit at most this many pages on other hosts.
    max_cross_host: Option<u64>,
    /// How many browser windows work at once.
    workers: Option<u64>,
    /// Visit only URLs that match one of these globs or regular expressions.
    #[serde(default)]
    include: Vec<String>,
    /// Visit no URL that matches one of these globs or regular expressions.
    #[serde(default)]
    exclude: Vec<String>,
    /// Go on with the site's unfinished crawl.
    #[serde(default)]
    resume: bool,
    /// Also write the graph to this .json file, in a folder that the operator allows.
    out_path: Option<FileArg>,
    /// Store text, tables and lists. True if left out.
    capture_content: Option<bool>,
    /// Store forms. True if left out.
    read_forms: Option<bool>,
    /// No effect: each screen is told apart by its own route and content.
    #[expect(dead_code, reason = "callers of the original send it")]
    single_url: Option<bool>,
    /// As time_budget, but the status is then "timeout". Over MCP, 1800 without wait_seconds.
    timeout_seconds: Option<u64>,
    /// Answer "running" if the crawl has not ended after this long, at most 100. If left out, 30,
    /// or over MCP 50, which is also the most there.
    wait_seconds: Option<u64>,
}

/// Where a crawl stands. Once it has ended, this also has the original's keys.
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
    /// The same as report.
    meta: CrawlReport,
    /// What graph_summary now says of the site.
    summary: Option<Summary>,
    /// The MCP resource that holds the graph.
    resource_uri: String,
}

pub fn run(mut args: Args, context: &Context) -> Result<Started, Failure> {
    let stays = context.watch.is_attended() && args.wait_seconds.is_none();
    let budget = args.time_budget.filter(|&seconds| seconds > 0);
    let timeout = args.timeout_seconds.or((stays && budget.is_none()).then_some(USUAL_TIMEOUT));
    let timeout = timeout.filter(|&seconds| seconds > 0 && budget.is_none_or(|it| seconds < it));
    args.time_budget = timeout.or(budget);

    let start = start_of(&args.start)?;
    let mut line = vec!["crawl".into(), "--json".into(), flag("start", start.as_str())];
    line.extend(settings(&args, context)?);
    let site = SiteKey::of(&start);
    if args.reuse_login && !args.no_session && args.login_config.is_none() {
        line.extend(last_config(&context.home, &site).map(|file| flag("login-config", file)));
    }
    let job = context.jobs().start(site, &line)?;
    let printed = job.attend(args.wait_seconds, context)?;
    let file = printed.as_ref().map(|printed| printed["output_path"].as_str().map(str::to_owned));
    let mut state = state(&job, printed, context)?;
    let ended = file
        .zip(state.report.clone())
        .map(|(file, report)| ended(report, file, job.site(), context));
    let late = timeout.map(|seconds| Stop::TimeBudget(seconds).to_string());
    if ended.as_ref().is_some_and(|ended| Some(&ended.meta.stopped) == late.as_ref()) {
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
        resource_uri: graph_uri(site.as_str()),
    }
}

/// Reads the argument `start`.
pub fn start_of(text: &str) -> Result<url::Url, Failure> {
    parse_typed_url(text).map_err(|cause| {
        Failure::usage(format!("\"{}\" is not a web address: {cause}", hide_login(text)))
            .hint("Give start as a URL such as https://example.com/.")
    })
}

/// The flags of `pwg crawl` that the arguments ask for.
fn settings(args: &Args, context: &Context) -> Result<Vec<OsString>, Failure> {
    let mut line = Vec::new();
    for (name, limit) in [
        ("max-states", args.max_states),
        ("max-visits", args.max_visits),
        ("max-depth", args.max_depth),
        ("time-budget", args.time_budget),
        ("max-cross-host", args.max_cross_host),
        ("workers", args.workers),
    ] {
        line.extend(limit.map(|limit| flag(name, limit.to_string())));
    }
    line.extend(args.cross_host.then(|| "--cross-host".into()));
    line.extend((args.capture_content == Some(false)).then(|| "--no-capture-content".into()));
    line.extend((args.read_forms == Some(false)).then(|| "--no-read-forms".into()));
    line.extend(args.no_session.then(|| "--no-session".into()));
    line.extend(args.resume.then(|| "--resume".into()));
    line.extend(args.include.iter().map(|pattern| flag("include", pattern)));
    line.extend(args.exclude.iter().map(|pattern| flag("exclude", pattern)));
    if let Some(file) = &args.login_config {
        line.push(flag("login-config", context.admit_login(file)?));
    }
    if let Some(file) = &args.out_path {
        // `--out` appends the extension, so the file that is checked is the one that is written.
        let file = context.access.admit(&file.clone().ending_in_json())?;
        if file.extension().is_none_or(|extension| extension != "json") {
            return Err(Failure::usage("out_path is a link to a file that is not JSON")
                .hint("Choose another out_path."));
        }
        line.push(flag("out", file.with_extension("")));
    }
    Ok(line)
}

/// Joined by `=`, a value cannot be read as another flag.
fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut flag = OsString::from(format!("--{name}="));
    flag.push(value);
    flag
}
