//! What the extension asks of its host. One thread answers in order, since the store blocks.

use std::collections::{BTreeSet, HashMap};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::asking::{Directions, ask};
use super::files;
use super::recording::{Recordings, TabEvents};
use crate::advice::advice;
use crate::auth::{AuthError, is_login_page, save_for_site};
use crate::browser::Cookie;
use crate::live::{Fault, LiveError};
use crate::model::Profile;
use crate::page::{Observation, PageSession, Session};
use crate::store::Home;

/// How often unused graphs are closed, so that a crawl can replace them.
const TICK: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Request {
    /// It comes first. Nothing else is answered unless the versions agree.
    Hello {
        version: String,
    },
    /// The names of the profiles that have a site.
    Profiles,
    Record(TabEvents),
    TabClosed {
        tab: i64,
    },
    Ask {
        tab: i64,
        profile: Profile,
        url: Url,
        goal: String,
        action: Option<String>,
    },
    /// The ref of the control of a step of the tab's last answer, if the page has it.
    Locate {
        tab: i64,
        step: usize,
        seen: Box<Observation>,
    },
    SaveLogin {
        profile: Profile,
        url: Url,
        seen: Box<Observation>,
        page: PageSession,
        cookies: Vec<Cookie>,
    },
}

struct Worker {
    home: Home,
    recordings: Recordings,
    /// The last answer for each tab.
    answers: HashMap<i64, Directions>,
    /// Why the extension is not served.
    problem: Option<String>,
}

/// Starts the thread that answers requests by their ids. It ends when the sender is dropped.
pub fn start(
    home: Home,
    reply: impl Fn(u64, Result<Value, LiveError>) + Send + 'static,
) -> (Sender<(u64, Value)>, JoinHandle<()>) {
    let (sender, requests) = mpsc::channel();
    let thread = std::thread::spawn(move || {
        let problem = Some("the extension has not said its version".to_owned());
        let mut worker =
            Worker { recordings: Recordings::new(&home), answers: HashMap::new(), home, problem };
        loop {
            match requests.recv_timeout(TICK) {
                Ok((id, request)) => reply(id, worker.answer(request)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            worker.recordings.close_stale_graphs();
        }
    });
    (sender, thread)
}

impl Worker {
    fn answer(&mut self, request: Value) -> Result<Value, LiveError> {
        // The parser's own message could quote a cookie.
        let request = serde_json::from_value(request).map_err(|_| {
            let unreadable = "pwg cannot read this request".to_owned();
            Fault::Usage.because(self.problem.clone().unwrap_or(unreadable))
        })?;
        if let Request::Hello { version } = &request {
            self.problem = files::mismatch(version);
        }
        if let Some(problem) = &self.problem {
            return Err(Fault::Usage.because(problem));
        }
        let of = |profile| self.home.clone().with_profile(profile);
        Ok(match request {
            Request::Hello { .. } => Value::Null,
            Request::Profiles => {
                let used = self.home.all_sites()?.into_iter().map(|site| site.profile);
                json!(used.chain([Profile::default()]).collect::<BTreeSet<_>>())
            }
            Request::Record(events) => json!(self.recordings.record(events)?),
            Request::TabClosed { tab } => {
                self.recordings.forget(tab);
                self.answers.remove(&tab);
                Value::Null
            }
            Request::Ask { tab, profile, url, goal, action } => {
                let directions = ask(&of(profile), &url, goal, action)?;
                json!(self.answers.entry(tab).insert_entry(directions).get())
            }
            Request::Locate { tab, step, seen } => {
                json!(self.answers.get(&tab).and_then(|answer| answer.locate(step, &seen)))
            }
            Request::SaveLogin { profile, url, seen, page, cookies } => {
                if is_login_page(&seen) {
                    let error = Fault::Usage.because("this page asks for a login");
                    return Err(error.hint("Sign in first."));
                }
                let session = Session::of_page(page, cookies);
                let unusable = |cause| AuthError::Exchange(advice!("nothing was saved: {cause}"));
                json!(save_for_site(&of(profile), session, &url, unusable)?.1)
            }
        })
    }
}
