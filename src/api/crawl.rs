//! What a program may say about a crawl.

use std::path::PathBuf;
use std::time::Duration;

use super::Error;
use crate::crawl::{Limits, Settings};
use crate::tools::catalogue::crawl::start_of;

/// A crawl to run with [`DataFolder::crawl`](super::DataFolder::crawl). It has the defaults and the
/// write guard of `pwg crawl`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Crawl(pub(super) Settings);

impl Crawl {
    /// A crawl that begins at a URL. With no scheme, a local host gets `http` and any other `https`.
    ///
    /// # Errors
    ///
    /// If the text is no web address, or holds a username or password.
    pub fn new(start: &str) -> Result<Self, Error> {
        start_of(start).map(Settings::new).map(Self).map_err(Error::of)
    }

    /// Stops after finding this many states.
    pub fn max_states(mut self, states: usize) -> Self {
        self.0.limits = Limits { time: self.0.limits.time, ..Limits::up_to(states.max(1)) };
        self
    }

    /// Stops after this long. Zero sets no limit.
    pub fn time_budget(mut self, time: Duration) -> Self {
        self.0.limits.time = Some(time).filter(|time| !time.is_zero());
        self
    }

    /// Clicks again only where a page, or what it loads, has changed since the last crawl.
    pub fn refresh(mut self) -> Self {
        self.0.refresh = true;
        self
    }

    /// Signs in first, as a login config file says.
    pub fn login_config(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.site.access.login_config = Some(file.into());
        self
    }

    /// Goes as a visitor, even if a session is saved or the site was last crawled signed in.
    pub fn no_session(mut self) -> Self {
        self.0.site.access.no_session = true;
        self
    }

    /// Uses this Chromium or Firefox, by name or path, in place of `PWG_BROWSER` or one on PATH.
    pub fn browser(mut self, program: impl Into<PathBuf>) -> Self {
        self.0.site.browser.program = Some(program.into());
        self
    }
}
