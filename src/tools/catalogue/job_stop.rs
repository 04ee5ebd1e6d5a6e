//! The `job_stop` tool.

use schemars::JsonSchema;
use serde::Deserialize;

use super::job_status::{JobState, state};
use crate::tools::{Context, Failure};

/// How long a job is given to publish what it has.
const GRACE_SECONDS: u64 = 60;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The job that another tool returned.
    job: String,
}

pub fn run(args: Args, context: &Context) -> Result<JobState, Failure> {
    let job = context.jobs().find(Some(&args.job))?;
    job.stop();
    state(&job, job.wait(GRACE_SECONDS, &context.watch)?, context)
}
