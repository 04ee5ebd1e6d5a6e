//! The `diff` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::query::{Diff, GoldenError, Outline, diff_golden, diff_sites, diff_snapshots};
use crate::store::{Graph, Home};
use crate::tools::{Context, Failure, FileArg, Source, Status};

#[derive(Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Args {
    /// The earlier snapshot, by its name or number. The one before if left out.
    #[arg(conflicts_with = "golden")]
    #[arg(
        help = "The earlier snapshot, from `pwg cache history` [default: the one before the later]"
    )]
    pub old: Option<String>,
    /// A golden file to compare with. It takes the place of an earlier snapshot.
    #[arg(long, value_name = "FILE")]
    #[arg(help = "Compare with this golden file, which `pwg audit --update` wrote")]
    pub golden: Option<FileArg>,
    /// Another crawled site to compare with. Pages are matched by path.
    #[arg(skip)]
    pub old_host: Option<String>,
    /// Another profile to compare with.
    #[arg(skip)]
    pub old_profile: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub source: Source,
}

pub fn run(args: Args, context: &Context) -> Result<Diff, Failure> {
    let new = context.open_crawled(&args.source)?;
    if args.old_host.is_some() || args.old_profile.is_some() {
        return between_sites(args, &new, context);
    }
    match (args.golden, args.old, &args.source.host) {
        (Some(file), None, _) => {
            let path = context.access.admit(&file)?;
            Ok(diff_golden(path.display().to_string(), &Outline::read(&path)?, &new)?)
        }
        (None, old, Some(host)) => {
            let old = old.map_or_else(|| snapshot_before(&new, host, context), Ok)?;
            Ok(diff_snapshots(&context.home.open_snapshot(host, &old)?, &new)?)
        }
        _ => Err(Failure::usage("a graph is compared with a golden file or with a snapshot")
            .hint("Give golden alone, or a host and at most old.")),
    }
}

/// Compares a graph with that of another host or profile.
fn between_sites(args: Args, new: &Graph, context: &Context) -> Result<Diff, Failure> {
    let (None, Some(host)) = (args.golden, args.old_host.or(args.source.host)) else {
        return Err(Failure::usage(
            "two hosts or profiles are compared with no golden or graph file",
        )
        .hint("Leave the file out."));
    };
    let other = context.in_profile(args.old_profile.as_deref())?;
    let old = other.open_crawled(&Source { host: Some(host), graph: None, snapshot: args.old })?;
    let name = |graph: &Graph, context: &Context| {
        Home::key(&graph.site_key()).map(|key| context.home.site(&key).to_string())
    };
    let names = [name(&old, &other)?, name(new, context)?];
    if names[0] == names[1] {
        return Err(Failure::usage(format!("{} was named twice", names[0]))
            .hint("Name it once to compare its last two crawls."));
    }
    Ok(diff_sites(names, &old, new)?)
}

fn snapshot_before(new: &Graph, host: &str, context: &Context) -> Result<String, Failure> {
    let newest_first = context.home.history(host)?.into_iter().map(|snapshot| snapshot.name);
    newest_first.skip_while(|name| *name != new.name()).nth(1).ok_or_else(|| {
        Failure::new(
            Status::UnknownSnapshot,
            format!("{host} has no earlier snapshot to compare with"),
        )
        .hint("Crawl it again after it has changed, or compare it with a golden file.")
    })
}

impl From<GoldenError> for Failure {
    fn from(error: GoldenError) -> Self {
        Self::from_advice(Status::InvalidGolden, &error)
    }
}
