//! Acting on answers in a real browser, on an app that tests can change after its crawl.

mod ask;
mod changed;
mod confirmations;
mod desk;
mod django;
pub mod emit;
mod gestures;
mod other_origin;
mod perform;
mod reading;
mod records;
mod rows;
mod trees_and_selection;

use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::support::{Reply, Sandbox, Server, repo};

/// The app in `fixtures/replay`, with a data folder of its own.
struct Depot {
    server: Server,
    sandbox: Sandbox,
    edits: Arc<Mutex<Vec<(String, String)>>>,
}

impl Depot {
    fn new() -> Self {
        let edits = Arc::<Mutex<Vec<(String, String)>>>::default();
        let made = edits.clone();
        let server =
            Server::new(move |request| match (request.method.as_str(), request.path.as_str()) {
                ("POST", "/customers") if request.body.contains("%40") => {
                    Some(Reply::html("Customer saved"))
                }
                ("POST", "/customers") => Some(Reply::new(422, "text/plain", "That is no address")),
                ("GET", "/stock.csv") => Reply::file(&repo("fixtures/replay"), request),
                ("POST", "/slow") => crate::crawl::harness::hang(),
                (method, path) => {
                    let path = if method == "GET" { path.split('?').next()? } else { "done.html" };
                    let name = path.trim_start_matches("/v2").trim_start_matches('/');
                    let file = repo("fixtures/replay").join(if name.is_empty() {
                        "index.html"
                    } else {
                        name
                    });
                    let page = std::fs::read_to_string(file).ok()?;
                    let edits = made.lock().unwrap();
                    Some(Reply::html(
                        edits.iter().fold(page, |page, (old, new)| page.replace(old, new)),
                    ))
                }
            });
        Self { server, sandbox: Sandbox::new(), edits }
    }

    fn crawled() -> Self {
        let depot = Self::new();
        depot.sandbox.run(&["crawl", &depot.server.url("/"), "--quiet"]).success();
        depot
    }

    /// Replaces a text in every page from now on.
    fn edit(&self, old: &str, new: &str) {
        self.edits.lock().unwrap().push((old.to_owned(), new.to_owned()));
    }

    /// Runs `pwg perform`, and checks that its exit code agrees with its status.
    #[track_caller]
    fn perform(&self, goal: &str, flags: &[&str]) -> Value {
        let output =
            self.sandbox.run(&[&["perform", goal, "--json", "--render-ms=500"], flags].concat());
        let done = output.json();
        assert_eq!(output.code == 0, done["status"] == "ok", "{output}");
        done
    }

    fn howto(&self, goal: &str) -> Value {
        self.sandbox.run(&["howto", goal, "--json"]).json()["results"][0].take()
    }

    fn last_body(&self) -> String {
        self.server.requests().into_iter().rfind(|request| request.method != "GET").unwrap().body
    }
}

/// Each step as its status and its line, with how it was matched unless that was exactly.
fn steps(done: &Value) -> Vec<String> {
    let one = |step: &Value| {
        let matched = step["matched"].as_str().filter(|matched| *matched != "exact");
        let line = step["line"].as_str().unwrap();
        let line = line.split_once("http://").map_or(line.to_owned(), |(verb, url)| {
            format!("{verb}{}", &url[url.find('/').unwrap()..])
        });
        format!(
            "{} {line}{}",
            step["status"].as_str().unwrap(),
            matched.map(|by| format!(" by {by}")).unwrap_or_default()
        )
    };
    done["steps"].as_array().unwrap_or_else(|| panic!("{done:#}")).iter().map(one).collect()
}
