//! The `session` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::live::{Client, DEFAULT_NAME, Options, Request, Running};
use crate::tools::live::InSession;
use crate::tools::{Context, Failure, FileArg};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Op {
    Start,
    Status,
    Stop,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// start, status or stop.
    op: Op,
    /// For start: the page to open first.
    url: Option<String>,
    /// For start: let calls that ask for it write to sites. The operator must allow writes too.
    #[serde(default)]
    allow_writes: bool,
    /// For start: a login config file that the operator allows.
    login_config: Option<FileArg>,
    #[serde(flatten)]
    session: InSession,
}

/// The sessions that were started, run, or were stopped.
#[derive(Serialize, JsonSchema)]
pub struct Sessions {
    pub status: &'static str,
    pub sessions: Vec<Running>,
}

impl From<Vec<Running>> for Sessions {
    fn from(sessions: Vec<Running>) -> Self {
        Self { status: "ok", sessions }
    }
}

pub fn run(args: Args, context: &Context) -> Result<Sessions, Failure> {
    let Args { op, url, allow_writes, login_config, session } = args;
    Ok(Sessions::from(match op {
        Op::Status if session.session.is_none() => Client::all(&context.home),
        Op::Status => vec![session.call(&Request::Status, context)?],
        Op::Stop => vec![session.call(&Request::Stop, context)?],
        Op::Start => {
            if allow_writes {
                context.permit_writes()?;
            }
            let login_config = login_config.map(|file| context.admit_login(&file)).transpose()?;
            let named = Options::named(session.session.as_deref().unwrap_or(DEFAULT_NAME));
            let profile = context.home.profile().clone();
            vec![Client::start(&Options { url, allow_writes, login_config, profile, ..named })?]
        }
    }))
}
