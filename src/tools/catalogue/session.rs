//! The `session` tool.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::live::timeline::{Format, TimelineReport};
use crate::live::{Client, DEFAULT_NAME, Options, Request, Running};
use crate::tools::live::InSession;
use crate::tools::timeline::TimelineSource;
use crate::tools::{Context, Failure, FileArg};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Op {
    Start,
    Status,
    Stop,
    Timeline,
    Replay,
    Export,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// start, status or stop; or list the timeline of actions, replay it or export it.
    op: Op,
    /// For start: the page to open first.
    url: Option<String>,
    /// For start: let calls that ask for it write to sites. For replay: run the steps that write. The operator must allow writes too.
    #[serde(default)]
    allow_writes: bool,
    /// For start: a login config file that the operator allows.
    login_config: Option<FileArg>,
    /// For timeline, replay and export: a saved timeline, in place of the session's own.
    file: Option<FileArg>,
    /// For timeline, replay and export: the number of the first step.
    from: Option<usize>,
    /// For timeline: then begin a new one.
    #[serde(default)]
    clear: bool,
    /// For replay: the values that were not kept, such as passwords, by name.
    #[serde(default)]
    inputs: BTreeMap<String, String>,
    /// For export: timeline if left out.
    format: Option<Format>,
    /// For export: a file to write, in a folder that the operator allows. Else the result holds the document.
    out: Option<FileArg>,
    /// For export: leave out the steps that the format cannot express, and list them.
    #[serde(default)]
    partial: bool,
    #[serde(flatten)]
    session: InSession,
}

/// The result of any op.
#[derive(Serialize, JsonSchema)]
pub struct Answer {
    #[serde(flatten)]
    report: TimelineReport,
    /// The sessions that were started, run, or were stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    sessions: Option<Vec<Running>>,
}

impl From<Vec<Running>> for Answer {
    fn from(sessions: Vec<Running>) -> Self {
        Self { report: TimelineReport::ok(), sessions: Some(sessions) }
    }
}

impl From<TimelineReport> for Answer {
    fn from(report: TimelineReport) -> Self {
        Self { report, sessions: None }
    }
}

pub fn run(args: Args, context: &Context) -> Result<Answer, Failure> {
    let Args { op, url, allow_writes, login_config, session, file, from, .. } = args;
    let name = session.session.as_deref();
    let source = TimelineSource { context, session: name, file, from };
    Ok(match op {
        Op::Status if name.is_none() => Client::all(&context.home).into(),
        Op::Status => vec![session.call::<Running>(&Request::Status, context)?].into(),
        Op::Stop => vec![session.call::<Running>(&Request::Stop, context)?].into(),
        Op::Start => {
            if allow_writes {
                context.permit_writes()?;
            }
            let login_config = login_config.map(|file| context.admit_login(&file)).transpose()?;
            let named = Options::named(name.unwrap_or(DEFAULT_NAME));
            let profile = context.home.profile().clone();
            vec![Client::start(&Options { url, allow_writes, login_config, profile, ..named })?]
                .into()
        }
        Op::Timeline => source.list(args.clear)?.into(),
        Op::Replay => source.replay(allow_writes, &|name| args.inputs.get(name).cloned())?.into(),
        Op::Export => {
            source.export(args.format.unwrap_or_default(), args.partial, args.out.as_ref())?.into()
        }
    })
}
