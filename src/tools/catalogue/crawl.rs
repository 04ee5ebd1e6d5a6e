//! The `crawl` tool: `pwg crawl` as a job.

use std::ffi::{OsStr, OsString};

use schemars::JsonSchema;
use serde::Deserialize;

use super::job_status::{JobState, state};
use crate::model::{SiteKey, parse_typed_url};
use crate::tools::{Context, Failure, FileArg};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The URL where the crawl begins.
    start: String,
    /// A login config file, in a folder that the operator allows.
    login_config: Option<FileArg>,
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
    /// How long to wait for the crawl's end before answering "running", at most 100.
    #[serde(default = "default_wait")]
    wait_seconds: u64,
}

fn default_wait() -> u64 {
    30
}

pub fn run(args: Args, context: &Context) -> Result<JobState, Failure> {
    let start = start_of(&args.start)?;
    let mut line = vec!["crawl".into(), "--json".into(), flag("start", start.as_str())];
    line.extend(settings(&args, context)?);
    state(&context.jobs().start(SiteKey::of(&start), &line)?, args.wait_seconds, context)
}

/// Reads the argument `start`.
pub(super) fn start_of(text: &str) -> Result<url::Url, Failure> {
    parse_typed_url(text).map_err(|cause| {
        Failure::usage(format!("\"{text}\" is not a web address: {cause}"))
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
    line.extend(args.resume.then(|| "--resume".into()));
    line.extend(args.include.iter().map(|pattern| flag("include", pattern)));
    line.extend(args.exclude.iter().map(|pattern| flag("exclude", pattern)));
    if let Some(file) = &args.login_config {
        line.push(flag("login-config", context.access.admit(file)?));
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
