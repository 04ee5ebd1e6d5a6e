//! The `diff` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::query::{Diff, GoldenError, Outline, diff_golden, diff_snapshots};
use crate::store::Graph;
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
    /// A golden file to compare with, in place of an earlier snapshot.
    #[arg(long, value_name = "FILE")]
    #[arg(help = "Compare with this golden file, which `pwg audit --update` wrote")]
    pub golden: Option<FileArg>,
    #[command(flatten)]
    #[serde(flatten)]
    pub source: Source,
}

pub fn run(args: Args, context: &Context) -> Result<Diff, Failure> {
    let new = context.open_crawled(&args.source)?;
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
