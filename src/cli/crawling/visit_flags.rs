//! The flags of every command that opens a site: its login, the guard and the browser.

use std::path::PathBuf;

use url::Url;

use super::BrowserFlags;
use crate::auth::Access;
use crate::browser::RequestPattern;
use crate::cli::Ui;
use crate::crawl::Settings;
use crate::tools::Failure;

#[derive(clap::Args)]
pub struct VisitFlags {
    #[command(flatten)]
    login: LoginFlags,
    #[command(flatten)]
    guard: GuardFlags,
    #[command(flatten)]
    browser: BrowserFlags,
    #[arg(long, aliases = ["restart-cmd", "login-cmd", "max-restarts", "probe-timeout"], hide = true)]
    config: Vec<String>,
}

#[derive(clap::Args)]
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

#[derive(clap::Args)]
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
    pub fn settings(self, start: Url, ui: &Ui) -> Result<Settings, Failure> {
        let Self { login, guard, browser, config } = self;
        let bridge = (
            !config.is_empty(),
            "A flag for the browser bridge",
            "pwg starts and restarts its own browser",
        );
        super::note_retired(&[bridge], ui);
        let mut settings = browser.settings(start, ui)?;
        let guarded = &mut settings.site.browser.guard;
        (guarded.allowed, guarded.allow_websocket, guarded.strict) =
            (guard.allow_request, guard.allow_websocket, guard.strict);
        guarded.allowed_on_load = guard.allow_on_load;
        settings.site.access = Access {
            login_config: login.login_config,
            no_session: login.no_session,
            auth_path: login.auth_path.filter(|part| !part.is_empty()),
            relogin_command: login.relogin_cmd,
            ignore_robots: false,
        };
        Ok(settings)
    }
}
