//! What is needed to open a site: its URL, its login and a browser.

use std::path::PathBuf;

use url::Url;

use crate::browser::Launch;
use crate::page::Timeouts;

/// How to open one site.
#[derive(Clone, Debug)]
pub struct SiteSettings {
    pub start: Url,
    pub access: Access,
    pub browser: Launch,
    pub timeouts: Timeouts,
}

/// The user's options for signing in.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub login_config: Option<PathBuf>,
    /// Whether to leave a session saved by `pwg login` unused.
    pub no_session: bool,
    /// A part of a URL that means that the user is signed out.
    pub auth_path: Option<String>,
    /// A shell command that renews the saved session.
    pub relogin_command: Option<String>,
    pub ignore_robots: bool,
}

impl SiteSettings {
    /// The defaults for a site.
    pub fn new(start: Url) -> Self {
        let mut browser = Launch::default();
        browser.guard.site = Some(start.clone());
        Self { start, access: Access::default(), browser, timeouts: Timeouts::default() }
    }
}
