//! The crawler's errors as failures.

use super::{Exit, Failure};
use crate::auth::AuthError;
use crate::browser::BrowserError;
use crate::crawl::CrawlError;
use crate::model::{CrawlReport, Stop};

impl From<CrawlError> for Failure {
    fn from(error: CrawlError) -> Self {
        let status = match error {
            CrawlError::Store(error) => return error.into(),
            CrawlError::Interrupted => return Self::new("stopped", error).exit(Exit::Interrupted),
            CrawlError::Auth(error) => return error.into(),
            CrawlError::SiteDown { .. } | CrawlError::RobotsUnavailable { .. } => {
                "site_unreachable"
            }
            CrawlError::Redirected { .. } => "redirected",
            CrawlError::Robots(_) => "forbidden_by_robots",
            CrawlError::CannotResume(_) => "cannot_resume",
            CrawlError::Browser(BrowserError::NotFound | BrowserError::NoSuchProgram(_)) => {
                "no_browser"
            }
            CrawlError::Browser(_) => "browser_failed",
        };
        Self::from_advice(status, &error)
    }
}

impl From<AuthError> for Failure {
    fn from(error: AuthError) -> Self {
        let status = match error {
            AuthError::Store(error) => return error.into(),
            AuthError::Browser(error) => return CrawlError::Browser(error).into(),
            AuthError::Unreachable { .. } => "site_unreachable",
            AuthError::LoginConfig { .. } => "invalid_login_config",
            AuthError::LoginLeftOut(_) => "login_needed",
            AuthError::NoPassword { .. } | AuthError::Keyring(_) => "no_password",
            AuthError::LoginFailed { .. }
            | AuthError::SecondFactor { .. }
            | AuthError::NotSignedIn(_)
            | AuthError::Session { .. } => "login_failed",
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
