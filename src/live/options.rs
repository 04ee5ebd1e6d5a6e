//! How a session is set up, and what it says of itself.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Fault, LiveError};
use crate::browser::{Guard, Launch};
use crate::http::Trust;
use crate::model::{Provenance, parse_typed_url};

/// The session that is meant when none is named.
pub const DEFAULT_NAME: &str = "default";

/// After how many seconds without use a session ends, unless it is told otherwise.
pub const DEFAULT_IDLE: u64 = 30 * 60;

/// What a session is started with.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Options {
    pub name: String,
    /// The profile whose logins it uses and whose graphs it adds to.
    pub profile: crate::model::Profile,
    /// The page to open first.
    pub url: Option<String>,
    pub headed: bool,
    /// The debugging address of a running Chromium, to use in place of starting one.
    pub attach: Option<String>,
    /// Whether to use the tabs that a person shares through the browser extension.
    #[serde(default)]
    pub extension: bool,
    pub program: Option<PathBuf>,
    pub proxy: Option<Url>,
    #[serde(default)]
    pub trust: Trust,
    pub allow_writes: bool,
    pub allow_eval: bool,
    /// The idle timeout in seconds. With 0 the session never ends by itself.
    pub idle: u64,
    /// Whether browsing leaves the graph as it is.
    pub forgetful: bool,
    pub login_config: Option<PathBuf>,
    /// Whether logins that `pwg login` saved stay unused.
    pub no_session: bool,
    /// Where a person is to sign in, in a session that is only for that.
    #[serde(default)]
    pub sign_in_at: Option<Url>,
}

impl Options {
    /// A headless, guarded session.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), idle: DEFAULT_IDLE, ..Self::default() }
    }

    /// Whether pages' timers are run early. A person's page keeps its own pace, and a write must not
    /// carry the time of a clock that is ahead.
    pub(super) fn skips_time(&self) -> bool {
        !self.is_shared() && !self.allow_writes && self.sign_in_at.is_none()
    }

    /// Whether a person can use the browser too.
    pub(super) fn is_shared(&self) -> bool {
        self.headed || self.is_attached()
    }

    /// Whether the browser is a person's own, with their logins.
    pub(super) fn is_attached(&self) -> bool {
        self.attach.is_some() || self.extension
    }

    /// Whether each change's async stack is asked for. That goes through the console, so not in a person's own browser.
    pub(super) fn traces_stacks(&self) -> bool {
        !self.is_attached()
    }

    /// Whether it stores what browsing finds. The extension records its own tabs, without what is typed.
    pub(super) fn stores_states(&self) -> bool {
        !self.forgetful && !self.extension
    }

    /// Who is credited with what happens in the browser between calls.
    pub(super) fn actor_between_calls(&self) -> Provenance {
        if self.is_shared() { Provenance::Person } else { Provenance::Agent }
    }

    /// The error for something that would write without permission.
    pub(super) fn refuse_write(&self, why: &str) -> LiveError {
        Fault::Forbidden
            .because(format!("the guard stops this, as {why}"))
            .hint(self.write_advice())
    }

    /// How a caller gets permission to write.
    pub(super) fn write_advice(&self) -> &'static str {
        if self.allow_writes {
            "To let a call write, set its allow_writes."
        } else {
            "To write, start the session with --allow-writes."
        }
    }

    pub(super) fn launch(&self) -> Launch {
        Launch {
            saves_processor: false,
            program: self.program.clone(),
            headed: self.headed,
            proxy: self.proxy.clone(),
            // A socket that was held during a read-only call could not send for a later call that may write.
            guard: Guard {
                allow_websocket: self.allow_writes || self.sign_in_at.is_some(),
                ..Guard::default()
            },
            webdriver: None,
            trust: self.trust.clone(),
            first_url: self
                .url
                .as_deref()
                .and_then(|url| parse_typed_url(url).ok())
                .or(self.sign_in_at.clone()),
        }
    }
}

/// What the web app needs to know of a session besides its status.
#[derive(Clone, Serialize, Deserialize)]
pub struct About {
    pub profile: crate::model::Profile,
    pub sign_in_at: Option<Url>,
}

/// A running session.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Running {
    pub name: String,
    /// The id of the process that holds the browser.
    pub process: u32,
    /// The browser's name and version.
    pub browser: String,
    /// headless, headed, attached or extension.
    pub mode: String,
    pub allow_writes: bool,
    pub allow_eval: bool,
    /// After how many seconds without use it ends. 0 is never.
    pub idle_seconds: u64,
    /// What its current tab shows.
    pub url: String,
    pub tabs: usize,
    /// How many states it has added to the graph.
    pub new_states: usize,
}
