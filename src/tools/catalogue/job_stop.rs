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
    let named = context.jobs().find(Some(&args.job))?;
    named.stop();
    // A background call may have ended by starting a job of its own.
    let current = state(&named, named.wait(0, &context.progress)?, context)?;
    let job = context.jobs().find(Some(&current.job))?;
    if job.id != named.id {
        job.stop();
    }
    state(&job, job.wait(GRACE_SECONDS, &context.progress)?, context)
}
