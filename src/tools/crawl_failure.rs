//! The crawler's errors as failures.

use super::{Exit, Failure, Status};
use crate::auth::AuthError;
use crate::browser::BrowserError;
use crate::crawl::CrawlError;
use crate::model::{CrawlReport, Stop};

impl From<CrawlError> for Failure {
    fn from(error: CrawlError) -> Self {
        let status = match error {
            CrawlError::Store(error) => return error.into(),
            CrawlError::Interrupted => {
                return Self::new(Status::Stopped, error).exit(Exit::Interrupted);
            }
            CrawlError::Auth(error) => return error.into(),
            CrawlError::SiteDown { .. } | CrawlError::RobotsUnavailable { .. } => {
                Status::SiteUnreachable
            }
            CrawlError::Redirected { .. } => Status::Redirected,
            CrawlError::Robots(_) => Status::ForbiddenByRobots,
            CrawlError::CannotResume(_) => Status::CannotResume,
            CrawlError::Browser(BrowserError::NotFound | BrowserError::NoSuchProgram(_)) => {
                Status::NoBrowser
            }
            CrawlError::Browser(_) => Status::BrowserFailed,
        };
        Self::from_advice(status, &error)
    }
}

impl From<AuthError> for Failure {
    fn from(error: AuthError) -> Self {
        let status = match error {
            AuthError::Store(error) => return error.into(),
            AuthError::Browser(error) => return CrawlError::Browser(error).into(),
            AuthError::Unreachable { .. } => Status::SiteUnreachable,
            AuthError::LoginConfig { .. } | AuthError::BadSeed { .. } => Status::InvalidLoginConfig,
            AuthError::Exchange(_) | AuthError::StoredLogin(_) => Status::Unusable,
            AuthError::LoginLeftOut(_) | AuthError::HttpAuthNeeded(_) => Status::LoginNeeded,
            AuthError::NoPassword { .. } | AuthError::Keyring(_) => Status::NoPassword,
            AuthError::LoginFailed { .. }
            | AuthError::StoredLoginFailed { .. }
            | AuthError::SecondFactor { .. }
            | AuthError::HttpAuthScheme(_)
            | AuthError::HttpAuthUnsaved(_)
            | AuthError::NotSignedIn(_)
            | AuthError::Session { .. } => Status::LoginFailed,
        };
        Self::from_advice(status, &error)
    }
}

impl Exit {
    /// How the program ends after a crawl that gave this report.
    pub fn of_crawl(report: &CrawlReport) -> Self {
        match report.stop() {
            Some(Stop::Interrupted) => Self::Interrupted,
            Some(Stop::SignedOut) => Self::Failed,
            _ => Self::Success,
        }
    }
}
