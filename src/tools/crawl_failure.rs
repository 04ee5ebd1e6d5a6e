//! The crawler's errors as failures.

use url::Url;

use super::{Exit, Failure};
use crate::browser::BrowserError;
use crate::crawl::{CrawlError, Settings};
use crate::model::{CrawlReport, Stop};

impl From<CrawlError> for Failure {
    fn from(error: CrawlError) -> Self {
        let status = match error {
            CrawlError::Store(error) => return error.into(),
            CrawlError::Interrupted => return Self::new("stopped", error).exit(Exit::Interrupted),
            CrawlError::Unreachable { .. } | CrawlError::SiteDown { .. } => "site_unreachable",
            CrawlError::Redirected { .. } => "redirected",
            CrawlError::Robots(_) => "forbidden_by_robots",
            CrawlError::LoginConfig { .. } => "invalid_login_config",
            CrawlError::LoginLeftOut(_) => "login_needed",
            CrawlError::NoPassword { .. } => "no_password",
            CrawlError::LoginFailed { .. } | CrawlError::Session { .. } => "login_failed",
            CrawlError::CannotResume(_) => "cannot_resume",
            CrawlError::Browser(BrowserError::NotFound | BrowserError::NoSuchProgram(_)) => {
                "no_browser"
            }
            CrawlError::Browser(_) => "browser_failed",
        };
        match Self::from_advice(status, &error) {
            failure if failure.hint.is_none() && status == "invalid_login_config" => failure.hint(
                r#"A login config is a JSON file such as {"HOST": {"url": "…/login", "username": "ada"}}."#,
            ),
            failure => failure,
        }
    }
}

impl Settings {
    /// The defaults for a start that a user gave. Its URL is stored, so it may hold no login.
    pub fn checked(start: Url) -> Result<Self, Failure> {
        if !start.username().is_empty() || start.password().is_some() {
            return Err(Failure::usage("the URL holds a username or password").hint(
                "Take it out, and sign in with --login-config or --header 'Authorization: …'.",
            ));
        }
        Ok(Self::new(start))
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
