//! The crawler's errors as failures.

use super::{Exit, Failure};
use crate::browser::BrowserError;
use crate::crawl::CrawlError;
use crate::model::{CrawlReport, Stop};

impl From<CrawlError> for Failure {
    fn from(error: CrawlError) -> Self {
        let status = match error {
            CrawlError::Store(error) => return error.into(),
            CrawlError::Interrupted => return Self::new("stopped", error).exit(Exit::Interrupted),
            CrawlError::Unreachable { .. }
            | CrawlError::SiteDown { .. }
            | CrawlError::RobotsUnavailable { .. } => "site_unreachable",
            CrawlError::Redirected { .. } => "redirected",
            CrawlError::Robots(_) => "forbidden_by_robots",
            CrawlError::LoginConfig { .. } => "invalid_login_config",
            CrawlError::LoginLeftOut(_) => "login_needed",
            CrawlError::NoPassword { .. } | CrawlError::Keyring(_) => "no_password",
            CrawlError::LoginFailed { .. }
            | CrawlError::SecondFactor { .. }
            | CrawlError::NotSignedIn(_)
            | CrawlError::Session { .. } => "login_failed",
            CrawlError::CannotResume(_) => "cannot_resume",
            CrawlError::Browser(BrowserError::NotFound | BrowserError::NoSuchProgram(_)) => {
                "no_browser"
            }
            CrawlError::Browser(_) => "browser_failed",
        };
        Self::from_advice(status, &error)
    }
}

impl Exit {
    /// How the program ends after a crawl that gave this report.
    pub fn of_crawl(report: &CrawlReport) -> Self {
        match &report.stopped {
            why if *why == Stop::Interrupted.to_string() => Self::Interrupted,
            why if *why == Stop::SignedOut.to_string() => Self::Failed,
            _ => Self::Success,
        }
    }
}
