//! A copy of one of the audit's real apps, with a folder and a port of its own.

use std::fs::Permissions;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use serde_json::json;

use super::{Running, Sandbox, repo, wait_for};

/// The password of the apps' first user.
pub const APP_PASSWORD: &str = "audit-pass-1";

/// An app in a sandbox, whose data is in `site/run`.
pub struct AuditApp {
    pub sandbox: Sandbox,
    pub port: u16,
    name: &'static str,
}

impl AuditApp {
    /// Copies an app, sharing only the folder of its installed `packages`.
    pub fn new(name: &'static str, packages: &str) -> Self {
        let mut sandbox = Sandbox::new();
        sandbox.set_env("PWG_PASSWORD", APP_PASSWORD);
        // Under root, Gitea runs as nobody.
        std::fs::set_permissions(sandbox.path(""), Permissions::from_mode(0o755)).unwrap();
        let script = r#"audit/site.sh install "$2" && mkdir "$1/site" &&
            ln -s "$(audit/site.sh folder "$2")/$3" "$1/site/$3" &&
            cp -R audit/common.sh "audit/$2" "$1""#;
        let mut shell = Command::new("sh");
        shell.current_dir(repo("")).args(["-c", script, "sh"]).arg(sandbox.path(""));
        let is_installed = shell.args([name, packages]).status().unwrap().success();
        assert!(is_installed, "{name} is missing: run `scripts/setup.sh apps`");
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        Self { sandbox, port, name }
    }

    pub fn host(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host())
    }

    /// Writes `login.json`, for the login page at a path.
    pub fn write_login(&self, path: &str, username: &str) {
        let login = json!({"127.0.0.1": {"url": self.url(path), "username": username}});
        self.sandbox.write("login.json", login.to_string());
    }

    /// Seeds the app's data afresh. It serves until the result is dropped.
    pub fn serve(&self) -> Running {
        let mut serve = self.sandbox.program(self.sandbox.path(self.name).join("site.sh"));
        let log = std::fs::File::create(self.sandbox.path("server.log")).unwrap();
        serve.args(["serve", "site", &self.port.to_string()]).stdout(Stdio::null()).stderr(log);
        let mut server = Running(serve.spawn().unwrap());
        wait_for(self.name, || {
            let has_ended = server.0.try_wait().unwrap().is_some();
            assert!(!has_ended, "{} ended:\n{}", self.name, self.sandbox.read("server.log"));
            TcpStream::connect(("127.0.0.1", self.port)).ok()
        });
        server
    }
}
