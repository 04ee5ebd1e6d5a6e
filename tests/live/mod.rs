//! Live sessions, each call a fresh process, in a real browser.

mod acting;
mod causes;
mod frameworks;
mod life_cycle;
mod pixels;
mod remembering;
mod secrets;
mod seeing;
mod shared;
mod sources;
mod timeline;

use serde_json::Value;

use crate::support::{Output, Reply, Request, Sandbox, Server, repo};

/// A sandbox and a site. The sessions that it leaves are stopped.
struct Yard {
    sandbox: Sandbox,
    site: Server,
}

/// The pages of `fixtures/live`, where placing an order leads to a page that nothing links to.
fn boatworks(request: &Request) -> Option<Reply> {
    let folder = repo("fixtures/live");
    match (request.method.as_str(), request.path.as_str()) {
        ("POST", "/orders") => Some(Reply::redirect("/placed.html")),
        ("POST", _) => Some(Reply::html("<title>Done</title><h1>Done</h1>")),
        _ => Reply::file(&folder, request),
    }
}

impl Yard {
    fn new() -> Self {
        Self::on(Server::new(boatworks))
    }

    fn on(site: Server) -> Self {
        Self { sandbox: Sandbox::new(), site }
    }

    /// Starts a session on a path of the site.
    fn start(self, path: &str, flags: &str) -> Self {
        self.ok(&format!("session start {} {flags}", self.site.url(path)));
        self
    }

    /// Runs a command line, whose words are split as a shell would.
    fn run(&self, line: &str) -> Output {
        let words = shlex::split(line).unwrap();
        self.sandbox.run(&Vec::from_iter(words.iter().map(String::as_str)))
    }

    /// What a command that succeeds prints.
    #[track_caller]
    fn ok(&self, line: &str) -> String {
        self.run(line).success().stdout
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).json()
    }

    /// Asserts that a command succeeds and prints a text.
    #[track_caller]
    fn says(&self, line: &str, expected: &str) {
        let printed = self.ok(line);
        assert!(printed.contains(expected), "`{line}` did not say {expected:?}:\n{printed}");
    }

    /// Asserts that a command fails with a status, and gives its cause and hint.
    #[track_caller]
    fn fails(&self, line: &str, status: &str) -> String {
        let failure = self.json(line);
        assert_eq!(failure["status"], status, "`{line}`: {failure:#}");
        format!("{} {}", failure["error"], failure["hint"])
    }

    /// The ref of the first control whose outline begins like this after its number.
    #[track_caller]
    fn ref_of(&self, control: &str) -> String {
        let outline = self.ok("page look");
        let before =
            outline.split_once(&format!(" {control}")).unwrap_or_else(|| panic!("{outline}")).0;
        before.rsplit('[').next().unwrap().to_owned()
    }

    /// Commands and what they print, without what differs from run to run.
    fn transcript(&self, lines: &[&str]) -> String {
        let all: String =
            lines.iter().map(|line| format!("$ pwg {line}\n{}\n", self.run(line))).collect();
        let ids = regex::Regex::new(r"\bs[0-9a-f]{16}\b").unwrap();
        ids.replace_all(&all.replace(&self.site.host(), "HOST"), "ID").into_owned()
    }
}

impl Drop for Yard {
    fn drop(&mut self) {
        self.run("session stop --all");
    }
}
