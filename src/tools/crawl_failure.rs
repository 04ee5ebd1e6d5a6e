//! The crawler's errors as failures.

use super::{Exit, Failure};
use crate::browser::BrowserError;
use crate::crawl::CrawlError;

impl From<CrawlError> for Failure {
    fn from(error: CrawlError) -> Self {
        let status = match error {
            CrawlError::Store(error) => return error.into(),
            CrawlError::Interrupted => return Self::new("stopped", error).exit(Exit::Interrupted),
            CrawlError::Unreachable { .. } | CrawlError::SiteDown { .. } => "site_unreachable",
            CrawlError::Redirected { .. } => "redirected",
            CrawlError::Robots(_) => "forbidden_by_robots",
            CrawlError::LoginConfig { .. } => "invalid_login_config",
            CrawlError::NoPassword { .. } => "no_password",
            CrawlError::LoginFailed { .. } | CrawlError::Session { .. } => "login_failed",
            CrawlError::CannotResume(_) => "cannot_resume",
            CrawlError::Browser(BrowserError::NotFound | BrowserError::NoSuchProgram(_)) => {
                "no_browser"
            }
            CrawlError::Browser(_) => "browser_failed",
        };
        Self::from_advice(status, &error)
    }
}
