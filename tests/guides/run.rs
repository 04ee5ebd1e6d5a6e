//! Runs a page's commands in one shell, as a reader would who has crawled the sample app.

use std::net::TcpListener;
use std::process::Stdio;

use regex::Regex;

use super::page::{Command, Page, captures};
use crate::support::{Neo4j, Running, Sandbox, installed, repo};

/// The addresses in the guides, which are all that is replaced in them.
const SAMPLE: &str = "127.0.0.1:8000";
const NEO4J: &str = "bolt://127.0.0.1:7687";
const WEB_APP_PORT: &str = "8765";

/// The sample app, and a crawl of it.
pub struct Sample {
    host: String,
    crawled: Sandbox,
    _server: Running,
}

impl Sample {
    pub fn start() -> Self {
        let crawled = Sandbox::new();
        let mut serve = crawled.program(repo("fixtures/demo/serve.py"));
        let mut server = Running(serve.arg("0").stdout(Stdio::piped()).spawn().unwrap());
        let url = server.read_line();
        crawled.run(&["crawl", url.trim()]).success();
        Self { host: captures("//(.+)/", &url).remove(0), crawled, _server: server }
    }

    /// Runs the commands of a page in order, and says what did not go as the page has it.
    pub fn follow(&self, page: &Page, commands: &[&Command]) -> Vec<String> {
        let mut sandbox = self.sandbox();
        let needs_neo4j = commands.iter().any(|command| command.text.contains(NEO4J));
        let neo4j = needs_neo4j.then(|| Neo4j::start(&sandbox.path("neo4j")));
        sandbox.set_env("NEO4J_PASSWORD", Neo4j::PASSWORD);
        let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let localise = |text: &str| {
            let text = text.replace(WEB_APP_PORT, &free.to_string()).replace(SAMPLE, &self.host);
            text.replace(NEO4J, neo4j.as_ref().map_or(NEO4J, |neo4j| &neo4j.uri))
        };
        for (name, text) in &page.files {
            sandbox.write(name, localise(text));
        }
        sandbox.write("follow.sh", script(commands.iter().map(|command| localise(&command.text))));
        let mut shell = sandbox.program("bash");
        shell.arg("follow.sh").arg(installed("utcp", "bin"));
        sandbox.finish(&mut shell).success();

        let read = |name: String| std::fs::read_to_string(sandbox.path(&name)).unwrap();
        let problems = commands.iter().enumerate().filter_map(|(at, command)| {
            let output = read(format!(".{at}.out")).replace(&self.host, SAMPLE);
            let code = read(format!(".{at}.code")).trim().parse().unwrap();
            let fault = fault(command, code, &output)?;
            Some(format!("{}: `{}` {fault}:\n{output}", page.path, command.text))
        });
        problems.collect()
    }

    /// A folder with the checkout's fixtures, and a data folder with the crawl.
    fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        let mut copy = sandbox.program("cp");
        copy.arg("-R").arg(self.crawled.path("home")).arg(".");
        sandbox.finish(&mut copy).success();
        std::os::unix::fs::symlink(repo("fixtures"), sandbox.path("fixtures")).unwrap();
        sandbox
    }
}

/// Keeps each command's output and exit code in `HOME`. The UTCP client's Python is the first argument.
fn script(commands: impl Iterator<Item = String>) -> String {
    let steps = commands
        .enumerate()
        .map(|(at, text)| format!("{{ {text}\n}} >~/.{at}.out 2>&1; echo $? >~/.{at}.code\n"));
    let end = "for job in $(jobs -p); do kill $job; done; wait";
    format!("PATH=$1:$PATH; set -o pipefail\n{}{end}\n", String::from_iter(steps))
}

/// A miss in JSON and a misspelt term both exit with 0, so the output is read too.
pub fn fault(command: &Command, code: i32, output: &str) -> Option<String> {
    if code != command.code {
        return Some(format!("exited with {code}"));
    }
    let mut printed = output.lines();
    let lacks = |shown: &&String| {
        // The width of a column follows the length of the port.
        let words = Vec::from_iter(shown.split_whitespace().map(regex::escape));
        let line = Regex::new(&format!("^ *{}$", words.join(" +").replace('…', ".*"))).unwrap();
        !printed.any(|printed| line.is_match(printed))
    };
    if let Some(line) = command.shown.iter().filter(|line| line.trim() != "…").find(lacks) {
        return Some(format!("did not print {line:?}"));
    }
    let mut trouble =
        captures(r#"(?m)^(?:  |\{)("status": ?"(?:no_|not_|invalid|empty)\w*")"#, output);
    if !command.may_warn {
        trouble.extend(captures("(?m)^(warning: .*)", output));
    }
    trouble.first().map(|line| format!("printed {line:?}"))
}
