//! The flags of every command that opens a site: its login, the guard and the browser.
//!
//! They name programs, headers and allowances. They have no serde derive, so no tool caller can set them.

use std::path::PathBuf;

use url::Url;

use super::BrowserFlags;
use crate::auth::Access;
use crate::browser::RequestPattern;
use crate::crawl::Settings;
use crate::tools::{Context, Failure, FileArg};

#[derive(Default, clap::Args)]
pub struct VisitFlags {
    #[command(flatten)]
    login: LoginFlags,
    #[command(flatten)]
    guard: GuardFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Login")]
struct LoginFlags {
    /// Sign in first, as this file says; the password comes from the keyring or PWG_PASSWORD
    #[arg(long, value_name = "FILE")]
    login_config: Option<PathBuf>,
    /// Go as a visitor, even if a session is saved or the last crawl was signed in
    #[arg(long)]
    no_session: bool,
    /// Text in a URL that means that the crawl has been signed out
    #[arg(long, value_name = "TEXT")]
    auth_path: Option<String>,
    /// A shell command that saves a new session when the saved one has expired
    #[arg(long, value_name = "COMMAND")]
    relogin_cmd: Option<String>,
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Write guard")]
struct GuardFlags {
    /// Let matching requests through, as in 'POST /api/views/*' or 'POST /graphql Orders'; repeats
    #[arg(long, value_name = "PATTERN")]
    allow_request: Vec<RequestPattern>,
    /// The same, but only while a page loads and before any click; repeats
    #[arg(long, value_name = "PATTERN")]
    allow_on_load: Vec<RequestPattern>,
    /// Let WebSockets send after a click too
    #[arg(long)]
    allow_websocket: bool,
    /// Block even GraphQL queries and searches that go by POST
    #[arg(long)]
    strict: bool,
}

impl VisitFlags {
    /// The default settings for a site, with these flags applied.
    pub fn settings(&self, start: Url) -> Result<Settings, Failure> {
        let Self { login, guard, browser } = self;
        let mut settings = browser.settings(start)?;
        let guarded = &mut settings.site.browser.guard;
        guarded.allowed = guard.allow_request.clone();
        guarded.allowed_on_load = guard.allow_on_load.clone();
        guarded.allow_websocket = guard.allow_websocket;
        guarded.strict = guard.strict;
        settings.site.access = Access {
            login_config: login.login_config.clone(),
            no_session: login.no_session,
            auth_path: login.auth_path.clone().filter(|part| !part.is_empty()),
            relogin_command: login.relogin_cmd.clone(),
            ignore_robots: false,
        };
        Ok(settings)
    }

    /// Signs in with the login config that a tool caller named, if the operator allows that file.
    pub fn admit_login(
        &mut self,
        file: Option<&FileArg>,
        context: &Context,
    ) -> Result<(), Failure> {
        if let Some(file) = file {
            self.login.login_config = Some(context.admit_login(file)?);
        }
        Ok(())
    }
}
