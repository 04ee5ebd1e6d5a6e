//! A copy of the audit's Django site.

use std::ops::Deref;

use super::{AuditApp, Running};

/// The site in a sandbox, with `login.json` and the password to go with it.
pub struct Django {
    app: AuditApp,
    /// The URL of the admin's index.
    pub start: String,
}

impl Django {
    pub fn new() -> Self {
        let app = AuditApp::new("django-admin", "venv");
        app.write_login("/admin/login/", "admin");
        Self { start: app.url("/admin/"), app }
    }

    /// Seeds the database afresh and crawls the index and its links. It serves until the result is dropped.
    pub fn serve_and_crawl(&self) -> Running {
        let server = self.serve();
        self.sandbox
            .run(&["crawl", &self.start, "--max-depth", "1", "--login-config", "login.json"])
            .success();
        server
    }
}

impl Deref for Django {
    type Target = AuditApp;

    fn deref(&self) -> &AuditApp {
        &self.app
    }
}
