//! Starting and listing sessions for a person who watches them in the web app.

use serde::Deserialize;
use serde_json::{Value, json};

use super::logins::parse_address;
use super::tour::TourRequest;
use super::{Context, Failure};
use crate::live::{About, Client, Fault, Options, Request, Running, TourCall};
use crate::model::digest;

/// After how many seconds without input a session for one task ends.
const TASK_IDLE: u64 = 10 * 60;

/// A session that a person asks for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewSession {
    url: String,
    #[serde(default)]
    allow_writes: bool,
}

/// A login that a person wants to make.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewSignIn {
    url: String,
}

/// Every running session, with its profile and purpose.
pub fn list_sessions(context: &Context) -> Result<Value, Failure> {
    let describe = |running: Running| {
        let client = Client::new(&context.home, Some(&running.name));
        // A session of an older pwg cannot say.
        let about = client.and_then(|client| client.call::<About>(&Request::About)).ok();
        let mut session = json!(running);
        session["about"] = json!(about);
        session
    };
    Ok(json!({"sessions": Client::all(&context.home).into_iter().map(describe).collect::<Value>()}))
}

/// Starts a session under a name that is free.
pub fn start_session(asked: NewSession, context: &Context) -> Result<Value, Failure> {
    let NewSession { url, allow_writes } = asked;
    if allow_writes {
        context.permit_writes()?;
    }
    let (url, profile) =
        (Some(parse_address("address", &url)?.into()), context.home.profile().clone());
    let options = Options { url, allow_writes, profile, ..Options::named("") };
    let mut number = 1;
    loop {
        match Client::start(&Options { name: format!("web-{number}"), ..options.clone() }) {
            Err(error) if error.fault == Fault::Running => number += 1,
            started => return Ok(json!({"name": started?.name})),
        }
    }
}

/// Starts a session in which to sign in at a URL, unless one runs.
pub fn start_sign_in(NewSignIn { url }: NewSignIn, context: &Context) -> Result<Value, Failure> {
    let url = parse_address("address", &url)?;
    let task = task_options("sign-in", url.as_str(), context);
    let allow_writes = context.permit_writes().is_ok();
    let options = Options { sign_in_at: Some(url), no_session: true, allow_writes, ..task };
    match Client::start(&options) {
        Err(error) if error.fault != Fault::Running => Err(error.into()),
        _ => Ok(json!({"name": options.name})),
    }
}

/// Starts a read-only session for "Show me", and marks the route's first control in it.
pub fn start_tour(request: TourRequest, context: &Context) -> Result<Value, Failure> {
    let TourRequest { choice, steps } = request;
    let host = choice.source.host.ok_or_else(|| Failure::usage("no site is named"))?;
    let host = context.home.find(&host)?.to_string();
    let options = task_options("show-me", &host, context);
    let client = Client::new(&context.home, Some(&options.name))?;
    let stop = || client.call::<Running>(&Request::Stop).ok();
    // An earlier one may have a login that has since been replaced.
    stop();
    Client::start(&options)?;
    let (question, index) = (Box::new(choice.route.params(true)), choice.index);
    let begin = Request::Tour(TourCall::Begin { host, question, steps, index });
    let progress = client.call::<Value>(&begin).inspect_err(|_| drop(stop()))?;
    Ok(json!({"name": options.name, "progress": progress}))
}

/// A session that leaves the graph alone, named for its task, its subject and the profile.
fn task_options(task: &str, subject: &str, context: &Context) -> Options {
    let profile = context.home.profile().clone();
    let name = format!("{task}-{:08x}", digest([subject, profile.as_str()]) >> 32);
    Options { profile, forgetful: true, idle: TASK_IDLE, ..Options::named(&name) }
}
