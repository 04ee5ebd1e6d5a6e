//! The `flow_run` tool: `pwg flow run`, as a job unless its caller can wait.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio_util::sync::CancellationToken;

use super::job_status::state;
use crate::crawl::Settings;
use crate::flow::{Capabilities, Event, Library, Record, read_document};
use crate::model::{SiteKey, variant_name};
use crate::store::Home;
use crate::tools::{Access, Context, Failure, FileArg, FlowRequest, Source, block_on};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The flow document. Give this, file or flow.
    doc: Option<Map<String, Value>>,
    /// A file that holds the document, in a folder that the operator allows.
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
    /// False skips its downloads.
    allow_download: Option<bool>,
    /// The part of the artifact store in which duplicates are told. The flow's name if left out.
    scope: Option<String>,
    /// Show the steps, with no browser and no files.
    #[serde(default)]
    dry_run: bool,
    /// A login config file that the operator allows. The crawl's login if left out.
    login_config: Option<FileArg>,
    /// Answer "running" if the run has not ended after this long, at most 100. If left out, 60, or
    /// over MCP 50, which is also the most there.
    wait_seconds: Option<u64>,
}

/// A run's record, or the job that is still making it.
#[derive(Serialize, JsonSchema)]
pub struct Ran {
    #[serde(flatten)]
    record: Option<Record>,
    /// Running, or as the run ended: ok, error or aborted.
    status: String,
    /// The job's id, for job_status and job_stop.
    #[serde(skip_serializing_if = "Option::is_none")]
    job: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
}

/// A run with its caller's limits, which a job takes on stdin because inputs can be secrets.
#[derive(Serialize, Deserialize)]
pub struct FlowJob {
    order: FlowRequest,
    access: Access,
    login_config: Option<PathBuf>,
}

impl FlowJob {
    pub async fn fulfil(
        self,
        home: Home,
        stop: &CancellationToken,
        listener: impl FnMut(&Event),
    ) -> Result<Record, Failure> {
        let aim = Box::new(|start| {
            let mut settings = Settings::new(start);
            settings.site.access.login_config = self.login_config;
            Ok(settings)
        });
        self.order.carry_out(&Context::at(home, self.access), aim, stop, listener).await
    }
}

pub fn run(args: Args, context: &Context) -> Result<Ran, Failure> {
    let Args { inputs, source, allow_submit, allow_upload, scope, dry_run, .. } = args;
    if (allow_submit || allow_upload) && !dry_run {
        context.permit_writes()?;
    }
    let document = match (args.doc, args.file, args.flow) {
        (Some(document), None, None) => document.into(),
        (None, Some(file), None) => read_document(&context.access.admit(&file)?)?,
        (None, None, Some(name)) => Library::new(&context.home).load(&name)?,
        _ => return Err(Failure::usage("exactly one of doc, file and flow is needed")),
    };
    let allow_download = args.allow_download.unwrap_or(true);
    let granted = Capabilities { allow_submit, allow_upload, allow_download };
    let assignment = FlowJob {
        order: FlowRequest {
            document,
            source,
            inputs,
            granted,
            scope,
            artifacts_root: None,
            dry_run,
        },
        access: context.access.clone(),
        login_config: args.login_config.map(|file| context.admit_login(&file)).transpose()?,
    };
    let watch = &context.watch;
    if dry_run || (watch.is_attended() && args.wait_seconds.is_none()) {
        let report = |event: &Event| watch.report(&event.message, event);
        return Ok(ended(
            block_on(assignment.fulfil(context.home.clone(), &watch.stop, report))??,
            None,
        ));
    }
    // What is wrong before the first step is reported as itself, not as a job that failed.
    assignment.order.check(context)?;
    let (line, input) = (["flow".into(), "job".into()], json!(assignment).to_string());
    let job = context.jobs().start_fed(SiteKey::default(), &line, &input)?;
    let state = state(&job, job.attend(args.wait_seconds.or(Some(60)), context)?, context)?;
    Ok(match state.run {
        Some(record) => ended(*record, Some(job.id)),
        None => Ran { record: None, status: "running".into(), job: Some(job.id), hint: state.hint },
    })
}

fn ended(record: Record, job: Option<String>) -> Ran {
    let status = variant_name(record.status);
    Ran { record: Some(record), status, job, hint: None }
}
