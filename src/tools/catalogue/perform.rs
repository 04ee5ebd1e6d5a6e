//! The `perform` tool.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

use super::howto::Goal;
use crate::crawl::{CrawlError, Settings};
use crate::replay::{Performed, Plan, Replayer, Task, rehearse, resolve, start_url};
use crate::store::{Graph, Home};
use crate::tools::{Context, Failure, FileArg, Source, block_on};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    choice: Choice,
    /// Values for the form's fields, by their labels. Other fields are left alone.
    #[serde(default)]
    values: Map<String, Value>,
    /// A file to upload, in a folder that the operator allows.
    upload_file: Option<FileArg>,
    /// The label of the field that takes the file, where there are several.
    file_field: Option<String>,
    /// The name of the button that sends the form, or that confirms an action.
    button: Option<String>,
    /// Where a download goes, in a folder that the operator allows. The data folder if left out.
    out_dir: Option<FileArg>,
    /// Send the form with its file, or use a control that writes. The operator must allow writes too.
    #[serde(default)]
    allow_submit: bool,
    /// Choose the file, which a page may send at once, but do not send the form.
    #[serde(default)]
    allow_upload: bool,
    /// List the steps, and open no browser.
    #[serde(default)]
    dry_run: bool,
    /// A login config file that the operator allows. The crawl's login if left out.
    login_config: Option<FileArg>,
}

/// The arguments that choose one answer.
#[derive(Deserialize, JsonSchema)]
pub struct Choice {
    #[serde(flatten)]
    pub goal: Goal,
    /// Which of the answers to take, counting from 0.
    #[serde(default)]
    pub index: usize,
    #[serde(flatten)]
    pub source: Source,
}

impl Choice {
    /// The graph, and the plan for the chosen answer.
    pub fn resolve(self, context: &Context) -> Result<(Graph, Plan), Failure> {
        let Self { goal, index, source } = self;
        let graph = context.open(&source)?;
        let plan = resolve(&graph, &goal.params(false), index)?;
        Ok((graph, plan))
    }
}

pub fn run(args: Args, context: &Context) -> Result<Performed, Failure> {
    if (args.allow_submit || args.allow_upload) && !args.dry_run {
        context.permit_writes()?;
    }
    let (graph, plan) = args.choice.resolve(context)?;
    let file = args.upload_file.map(|file| context.access.admit(&file)).transpose()?;
    let task = Task {
        values: args.values.iter().map(|(label, value)| (label.clone(), as_typed(value))).collect(),
        file: file.map(file_to_upload).transpose()?,
        file_field: args.file_field,
        button: args.button,
        out_dir: Some(match &args.out_dir {
            Some(folder) => context.access.admit_folder(folder)?,
            None => context.home.private_dir("downloads")?,
        }),
        allow_submit: args.allow_submit,
        allow_upload: args.allow_upload || args.allow_submit,
    };
    if args.dry_run {
        return Ok(rehearse(&plan, &task));
    }
    let mut settings = Settings::new(start_url(&graph)?);
    settings.site.access.login_config =
        args.login_config.map(|file| context.admit_login(&file)).transpose()?;
    block_on(in_browser(&context.home, settings, &graph, &plan, &task, context.watch.stop.clone()))?
}

/// Starts a browser, performs a task in it, and ends it.
pub async fn in_browser(
    home: &Home,
    mut settings: Settings,
    graph: &Graph,
    plan: &Plan,
    task: &Task,
    stop: CancellationToken,
) -> Result<Performed, Failure> {
    // A socket that was held on the way could not carry the write.
    settings.site.browser.guard.allow_websocket |= task.allow_submit;
    let started = stop.run_until_cancelled(Replayer::start(home, &settings)).await;
    let mut replayer = started.ok_or(CrawlError::Interrupted)??;
    let Some(done) = stop.run_until_cancelled(replayer.perform(graph, plan, task)).await else {
        let mut failure = Failure::from(CrawlError::Interrupted);
        if let Some(sent) = replayer.abandon().await {
            failure.message = format!("it was stopped after {sent}");
            failure.hint = Some("Check the site before trying again.".to_owned());
        }
        return Err(failure);
    };
    replayer.close().await;
    Ok(done?)
}

/// The absolute path of a file that can be read.
pub fn file_to_upload(path: PathBuf) -> Result<PathBuf, Failure> {
    let checked = || match std::fs::File::open(&path)?.metadata()?.is_file() {
        true => std::path::absolute(&path),
        false => Err(std::io::Error::other("it is not a file")),
    };
    checked().map_err(|cause| Failure::file("upload", &path, &cause))
}

/// A JSON value as a person would type it. A list is the choices of a multiple select.
fn as_typed(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(all) => Vec::from_iter(all.iter().map(as_typed)).join(","),
        other => other.to_string(),
    }
}
