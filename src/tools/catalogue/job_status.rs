//! The `job_status` tool, and the result that it shares with `crawl` and `job_stop`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::flow::{RunRecord, RunStatus};
use crate::model::CrawlReport;
use crate::tools::jobs::{Job, POLL_HINT};
use crate::tools::{Context, Failure, Status};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The job that another tool returned. The latest job if left out.
    job: Option<String>,
    /// How long to wait for the job's end before answering. At most 100.
    #[serde(default)]
    wait_seconds: u64,
}

/// Where a job stands.
#[derive(Serialize, JsonSchema)]
pub struct JobState {
    pub(super) status: JobStatus,
    /// The job's id, for job_status and job_stop.
    pub(super) job: String,
    /// The site's key, which queries take as their host. Empty for any job but a crawl.
    host: String,
    /// What the crawl has found so far. Null until it has published something.
    pub(super) report: Option<CrawlReport>,
    /// The record of a flow's run, as flow_run gives it, once that has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub(super) run: Option<Box<RunRecord>>,
    /// The result of any other tool that answered "running", once that has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) hint: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum JobStatus {
    /// The job has not ended.
    Running,
    /// The whole site was crawled, no step of the flow failed, or the tool gave its result.
    Ok,
    /// A step of the flow failed, or the tool's result has an error.
    Error,
    /// The flow could not go on, or was stopped.
    Aborted,
    /// A budget or a stop ended the crawl.
    Partial,
    /// The call's timeout_seconds ended the crawl.
    Timeout,
}

pub fn run(args: Args, context: &Context) -> Result<JobState, Failure> {
    let job = context.jobs().find(args.job.as_deref())?;
    state(&job, job.wait(args.wait_seconds, &context.progress)?, context)
}

/// Where a job stands, given what it printed if it has ended.
pub(super) fn state(
    job: &Job,
    printed: Option<Value>,
    context: &Context,
) -> Result<JobState, Failure> {
    // A call that a busy server moved to the background may have ended by naming a job of its own.
    if let Some(id) = printed.as_ref().and_then(|printed| printed["result"]["job"].as_str())
        && id != job.id
    {
        let inner = context.jobs().find(Some(id))?;
        return state(&inner, inner.wait(0, &context.progress)?, context);
    }
    let (mut run, mut result) = (None, None);
    let (status, report, hint) = match printed {
        None => (JobStatus::Running, job.progress(context)?, Some(POLL_HINT)),
        Some(printed) => {
            if let Some(error) = printed["error"].as_str() {
                let mut failure = Failure::new(Status::Failed, error);
                failure.hint = printed["hint"].as_str().map(str::to_owned);
                return Err(failure.with("cause", printed["status"].clone()).with("job", &*job.id));
            }
            // A background call wraps its result, which may have an error of its own.
            let returned = printed.get("result");
            run = Box::<RunRecord>::deserialize(returned.unwrap_or(&printed)).ok();
            if run.is_none() {
                result = returned.and_then(Value::as_object).cloned();
            }
            let status = match run.as_ref().map(|run| run.status) {
                Some(RunStatus::Error) => JobStatus::Error,
                Some(RunStatus::Aborted) => JobStatus::Aborted,
                None if printed["result"]["error"].is_string() => JobStatus::Error,
                None if returned.is_none() && printed["complete"] != true => JobStatus::Partial,
                _ => JobStatus::Ok,
            };
            let report =
                if returned.is_some() { None } else { serde_json::from_value(printed).ok() };
            (status, report, None)
        }
    };
    Ok(JobState {
        status,
        job: job.id.clone(),
        host: job.site().to_string(),
        report,
        run,
        result,
        hint,
    })
}
