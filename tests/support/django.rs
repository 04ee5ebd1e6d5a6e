//! A copy of the audit's Django site.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use serde_json::json;

use super::{Running, Sandbox, repo, wait_for};

/// The site in a sandbox, with `login.json` and the password to go with it.
pub struct Django {
    pub sandbox: Sandbox,
    pub port: u16,
    /// The URL of the admin's index.
    pub start: String,
}

impl Django {
    /// Copies the site, sharing only its installed packages.
    pub fn new() -> Self {
        let mut sandbox = Sandbox::new();
        sandbox.set_env("PWG_PASSWORD", "audit-pass-1");
        let script = "audit/site.sh install django-admin && mkdir \"$1/site\" &&
            ln -s \"$(audit/site.sh folder django-admin)/venv\" \"$1/site/venv\" &&
            cp -R audit/common.sh audit/django-admin \"$1\"";
        let mut shell = Command::new("sh");
        shell.current_dir(repo("")).args(["-c", script, "sh"]).arg(sandbox.path(""));
        assert!(shell.status().unwrap().success());
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let start = format!("http://127.0.0.1:{port}/admin/");
        let login = json!({"127.0.0.1": {"url": format!("{start}login/"), "username": "admin"}});
        sandbox.write("login.json", login.to_string());
        Self { sandbox, port, start }
    }

    /// Seeds the database afresh and crawls the index and its links. It serves until the result is dropped.
    pub fn serve_and_crawl(&self) -> Running {
        let mut serve = self.sandbox.program(self.sandbox.path("django-admin/site.sh"));
        serve
            .args(["serve", "site", &self.port.to_string()])
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let server = Running(serve.spawn().unwrap());
        wait_for("Django", || TcpStream::connect(("127.0.0.1", self.port)).ok());
        self.sandbox
            .run(&["crawl", &self.start, "--max-depth", "1", "--login-config", "login.json"])
            .success();
        server
    }
}
