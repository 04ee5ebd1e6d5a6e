//! The `perform` tool.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

use super::howto::RouteArgs;
use crate::crawl::{CrawlError, Settings};
use crate::live::{Client, Perform, Request};
use crate::query::HowToParams;
use crate::replay::{
    Paging, Performed, Plan, ReplayError, Replayer, Task, dry_run, resolve, start_url,
};
use crate::store::{Graph, Home};
use crate::tools::settings::VisitFlags;
use crate::tools::{Context, Failure, FileArg, Source};

/// The flags that a session has no use for, since it has its browser, login and guard already.
const NOT_IN_SESSION: [&str; 19] = [
    "graph",
    "snapshot",
    "login_config",
    "no_session",
    "auth_path",
    "relogin_cmd",
    "allow_request",
    "allow_on_load",
    "allow_websocket",
    "strict",
    "browser",
    "webdriver",
    "headed",
    "proxy",
    "ca_cert",
    "insecure",
    "header",
    "render_ms",
    "nav_timeout",
];

#[derive(Deserialize, JsonSchema, clap::Args)]
pub struct Args {
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: Choice,
    /// Values for the form's fields, by their labels. Other fields are left alone.
    #[arg(skip)]
    #[serde(default)]
    values: Map<String, Value>,
    /// Give a field a value; repeats
    // `--se` worked before `--session` made it ambiguous.
    #[arg(long, alias = "se", value_name = "LABEL=VALUE", value_parser = assignment)]
    #[serde(skip)]
    set: Vec<(String, String)>,
    /// A file to upload, in a folder that the operator allows.
    #[arg(long = "file", value_name = "PATH", help = "Upload this file")]
    upload_file: Option<FileArg>,
    /// The label of the field that takes the file. It is needed where there are several.
    #[arg(long, value_name = "LABEL", requires = "upload_file")]
    #[arg(help = "The field that takes the file, where there are several")]
    file_field: Option<String>,
    /// The name of the button that sends the form, or that confirms an action.
    #[arg(long, value_name = "NAME")]
    #[arg(help = "The button that sends the form, or that confirms an action")]
    button: Option<String>,
    /// Where a download goes, in a folder that the operator allows. The data folder if left out.
    #[arg(long, value_name = "DIR", default_value = ".", help = "Where a download goes")]
    out_dir: Option<FileArg>,
    /// Send the form with its file, or use a control that writes. The operator must allow writes too.
    #[arg(long, help = "Send the form with its file, or use a control that writes")]
    #[serde(default)]
    allow_submit: bool,
    /// Choose the file, which a page may send at once, but do not send the form.
    #[arg(long)]
    #[serde(default)]
    allow_upload: bool,
    /// For a list or a search: the most rows to return. 50 if left out.
    #[arg(long, value_name = "N", help = "The most rows of a list or a search [default: 50]")]
    limit: Option<NonZeroUsize>,
    /// Which page of `limit` rows to return, from 1. It is for a list or a search.
    #[arg(long, value_name = "N", help = "Which page of that many rows [default: 1]")]
    page: Option<NonZeroUsize>,
    /// List the steps, and open no browser.
    #[arg(long)]
    #[serde(default)]
    dry_run: bool,
    /// A login config file that the operator allows. The crawl's login if left out.
    #[arg(skip)]
    login_config: Option<FileArg>,
    /// A live session to use. It takes the place of a new browser, and its tab is left at the end.
    #[arg(long, value_name = "NAME", conflicts_with_all = NOT_IN_SESSION)]
    #[arg(help = "Use the current tab of this live session, and not a new browser")]
    session: Option<String>,
    #[command(flatten)]
    #[serde(skip)]
    visit: VisitFlags,
}

/// The arguments that choose one answer.
#[derive(Deserialize, JsonSchema, clap::Args)]
pub struct Choice {
    #[command(flatten)]
    #[serde(flatten)]
    pub route: RouteArgs,
    /// Which of the answers to take, counting from 0.
    // These abbreviations worked before `--insecure` made them ambiguous.
    #[arg(long, aliases = ["i", "in"], value_name = "N", default_value_t = 0)]
    #[arg(help = "Take this of the answers that `pwg howto --all` lists, counting from 0")]
    #[serde(default)]
    pub index: usize,
    #[command(flatten)]
    #[serde(flatten)]
    pub source: Source,
}

impl Choice {
    /// The graph, and the plan for the chosen answer as a document can show it.
    pub fn resolve(self, context: &Context) -> Result<(Graph, Plan), Failure> {
        let graph = context.open(&self.source)?;
        let plan = resolve(&graph, &self.question(None, false), self.index)?;
        plan.require_stored_record()?;
        Ok((graph, plan))
    }

    /// The question, for a form that is to be sent by this button, and for a `live` browser.
    fn question(&self, button: Option<String>, live: bool) -> HowToParams {
        HowToParams { button, live, ..self.route.clone().params(false) }
    }
}

pub fn run(mut args: Args, context: &Context) -> Result<Performed, Failure> {
    if (args.allow_submit || args.allow_upload) && !args.dry_run {
        context.permit_writes()?;
    }
    let question = args.choice.question(args.button.clone(), true);
    let Choice { index, source, .. } = args.choice;
    let graph = context.open(&source)?;
    let plan = resolve(&graph, &question, index)?;
    let file = args.upload_file.map(|file| context.access.admit(&file)).transpose()?;
    let values = args.values.iter().map(|(label, value)| (label.clone(), as_typed(value)));
    let task = Task {
        values: values.chain(args.set).collect(),
        file: file.map(file_to_upload).transpose()?,
        file_field: args.file_field,
        button: args.button,
        out_dir: Some(match &args.out_dir {
            Some(folder) => context.access.admit_folder(folder)?,
            None => context.home.private_dir("downloads")?,
        }),
        allow_submit: args.allow_submit,
        allow_upload: args.allow_upload || args.allow_submit,
        paging: Some(Paging::new(args.limit, args.page)),
    };
    if args.dry_run {
        return Ok(dry_run(&plan, &task)?);
    }
    // A refusal needs no browser.
    plan.permit(&task).map_err(ReplayError::from)?;
    if let Some(name) = &args.session {
        if source.graph.is_some() || source.snapshot.is_some() || args.login_config.is_some() {
            return Err(Failure::usage("a session takes no graph, snapshot or login_config"));
        }
        // The session has another working folder.
        let out_dir = task.out_dir.as_ref().and_then(|folder| std::path::absolute(folder).ok());
        let (host, profile) = (graph.site_key(), context.home.profile().clone());
        let perform = Perform { host, profile, question, index, task: Task { out_dir, ..task } };
        return Ok(Client::new(&context.home, Some(name))?.call(&Request::Perform(perform.into()))?);
    }
    args.visit.admit_login(args.login_config.as_ref(), context)?;
    let settings = args.visit.settings(start_url(&graph)?)?;
    let stop = context.progress.stop.clone();
    context.progress.block_on(in_browser(&context.home, settings, &graph, &plan, &task, stop))?
}

/// Starts a browser, performs a task in it, and ends it.
async fn in_browser(
    home: &Home,
    mut settings: Settings,
    graph: &Graph,
    plan: &Plan,
    task: &Task,
    stop: CancellationToken,
) -> Result<Performed, Failure> {
    // A WebSocket that the guard blocked during the walk could not send the write afterwards.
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
    let checked = || {
        if !std::fs::File::open(&path)?.metadata()?.is_file() {
            return Err(std::io::Error::other("it is not a file"));
        }
        std::path::absolute(&path)
    };
    checked().map_err(|cause| Failure::file("upload", &path, &cause))
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (label, value) = text.split_once('=').ok_or("write it as LABEL=VALUE")?;
    Ok((label.to_owned(), value.to_owned()))
}

/// A JSON value as a person would type it. A list is the choices of a multiple select.
fn as_typed(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(all) => all.iter().map(as_typed).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
