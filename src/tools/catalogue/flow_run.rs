//! The `flow_run` tool: `pwg flow run`, as a job unless its caller can wait.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::job_status::state;
use crate::flow::{Capabilities, Event, Library, RunRecord, Scope, read_document};
use crate::model::{SiteKey, variant_name};
use crate::tools::settings::VisitFlags;
use crate::tools::{Context, Failure, FileArg, FlowRequest, Source};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// The flow document. Give this, file or flow.
    doc: Option<Map<String, Value>>,
    /// A file that holds the document. The operator must allow its folder.
    file: Option<FileArg>,
    /// The name of a flow that was saved in the web app.
    flow: Option<String>,
    /// The inputs' values by name. A file must be in a folder that the operator allows.
    #[serde(default)]
    inputs: Map<String, Value>,
    #[serde(flatten)]
    source: Source,
    /// Let clicks and forms write. The document and the operator must allow that too.
    #[serde(default)]
    allow_submit: bool,
    /// Let it upload files. The document and the operator must allow that too.
    #[serde(default)]
    allow_upload: bool,
    /// Whether the flow may download files. If false, its downloads are skipped.
    allow_download: Option<bool>,
    /// The part of the artifact store in which duplicates are told. The flow's name if left out.
    scope: Option<String>,
    /// Show the steps, with no browser and no files.
    #[serde(default)]
    dry_run: bool,
    /// A login config file that the operator allows. The crawl's login if left out.
    login_config: Option<FileArg>,
    /// Answer "running" if the run has not ended after this long. At most 100. If left out, 60, or
    /// over MCP 50, which is also the most there.
    wait_seconds: Option<u64>,
}

/// A run's record, or the job that is still making it.
#[derive(Serialize, JsonSchema)]
pub struct Ran {
    #[serde(flatten)]
    record: Option<RunRecord>,
    /// Running, or as the run ended: ok, error or aborted.
    status: String,
    /// The job's id, for job_status and job_stop.
    #[serde(skip_serializing_if = "Option::is_none")]
    job: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
}

impl Args {
    /// The run that is asked for, if the caller may ask for it.
    fn request(&self, context: &Context) -> Result<FlowRequest, Failure> {
        let Self { allow_submit, allow_upload, dry_run, .. } = *self;
        if (allow_submit || allow_upload) && !dry_run {
            context.permit_writes()?;
        }
        let document = match (&self.doc, &self.file, &self.flow) {
            (Some(document), None, None) => document.clone().into(),
            (None, Some(file), None) => read_document(&context.access.admit(file)?)?,
            (None, None, Some(name)) => Library::new(&context.home).load(name)?,
            _ => return Err(Failure::usage("exactly one of doc, file and flow is needed")),
        };
        let allow_download = self.allow_download.unwrap_or(true);
        Ok(FlowRequest {
            document,
            source: self.source.clone(),
            inputs: self.inputs.clone(),
            granted: Capabilities { allow_submit, allow_upload, allow_download },
            id: None,
            scope: self.scope.clone(),
            artifacts_root: None,
            dry_run,
        })
    }

    fn visit_flags(&self, context: &Context) -> Result<VisitFlags, Failure> {
        let mut visit = VisitFlags::default();
        visit.admit_login(self.login_config.as_ref(), context)?;
        Ok(visit)
    }
}

/// Runs the flow in this process.
pub fn work(args: Args, context: &Context) -> Result<RunRecord, Failure> {
    work_as(None, &args, context)
}

/// The same, but the run and its files are kept under `id`, whatever the document's name is.
pub fn work_as(id: Option<Scope>, args: &Args, context: &Context) -> Result<RunRecord, Failure> {
    let report = |event: &Event| context.progress.report(&event.message, event);
    FlowRequest { id, ..args.request(context)? }.run(&args.visit_flags(context)?, context, report)
}

pub fn run(args: Args, context: &Context) -> Result<Ran, Failure> {
    if args.dry_run || (context.progress.is_attended() && args.wait_seconds.is_none()) {
        return Ok(ended(work(args, context)?, None));
    }
    // What is wrong before the first step is reported as itself, not as a job that failed.
    let request = args.request(context)?;
    args.visit_flags(context)?;
    request.check(context)?;
    let job = context.jobs().start("flow_run", &args, SiteKey::default(), context)?;
    let state = state(&job, job.attend(args.wait_seconds.or(Some(60)), context)?, context)?;
    Ok(match state.run {
        Some(record) => ended(*record, Some(job.id)),
        None => Ran { record: None, status: "running".into(), job: Some(job.id), hint: state.hint },
    })
}

fn ended(record: RunRecord, job: Option<String>) -> Ran {
    let status = variant_name(record.status);
    Ran { record: Some(record), status, job, hint: None }
}
