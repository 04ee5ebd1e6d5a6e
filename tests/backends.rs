//! Firefox and a real Selenium Grid, against the local Chromium. `make test` installs them.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::Value;

use crate::support::{Reply, Request, Running, Sandbox, Server, repo, socket_server, wait_for};

/// The fixture app. `on_request` sees each request before it is answered.
struct App {
    server: Server,
    /// The paths of the sockets that a message came on.
    messages: Arc<Mutex<Vec<String>>>,
}

impl App {
    fn new(on_request: impl Fn(&Request) + Send + Sync + 'static) -> Self {
        let messages = Arc::new(Mutex::new(Vec::new()));
        let log = messages.clone();
        let sockets = socket_server(move |path, _| log.lock().unwrap().push(format!("WS {path}")));
        let server = Server::new(move |request| {
            on_request(request);
            match request.path.as_str() {
                "/old" => Some(Reply::redirect("/notes.html")),
                "/harvest" => Some(Reply::new(200, "text/csv", "year,kg\n2025,41\n")),
                "/graphql" => Some(Reply::new(
                    200,
                    "application/json",
                    r#"[["Amber","Orchard"],["Birch","Meadow"],["Clover","Roof"]]"#,
                )),
                "/send.js" => {
                    let script = std::fs::read_to_string(repo("fixtures/backends/send.js")).ok()?;
                    Some(Reply::new(200, "text/javascript", script.replace("SOCKETS", &sockets)))
                }
                _ => Reply::file(&repo("fixtures/backends"), request),
            }
        });
        Self { server, messages }
    }

    fn writes(&self) -> BTreeSet<String> {
        let requests = self.server.writes().into_iter().filter(|write| write != "POST /graphql");
        requests.chain(self.messages.lock().unwrap().clone()).collect()
    }

    /// Crawls it to the end, and gives the report and the graph's outline.
    fn crawl(&self, flags: &[&str]) -> (Value, BTreeSet<String>) {
        let (sandbox, url) = (Sandbox::new(), self.server.url("/"));
        let args = [&["crawl", &url, "--json", "--quiet", "--out", "graph"], flags].concat();
        let report = sandbox.run(&args).success().json();
        assert_eq!(report["complete"], true, "{report:#}");
        assert_eq!(self.writes(), BTreeSet::new(), "{flags:?}");
        let graph = sandbox.read("graph.json");
        let graph: Value = serde_json::from_str(&graph).unwrap();
        let parts = ["states", "edges", "triggers"].map(|part| graph[part].as_array().unwrap());
        (report, parts.into_iter().flatten().map(Value::to_string).collect())
    }

    /// Starts a crawl, and returns once it is well under way.
    fn start_crawl(&self, sandbox: &Sandbox, flags: &[&str]) -> Running {
        let (before, url) = (self.server.requests().len(), self.server.url("/"));
        let mut command = sandbox.command(&[&["crawl", &url, "--quiet"], flags].concat());
        let crawl = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        wait_for("the page that sends", || {
            self.server.requests()[before..].iter().any(|r| r.path == "/worker.js").then_some(())
        });
        crawl
    }
}

/// A hub with two nodes of one slot each.
struct Grid {
    script: Child,
    url: String,
    nodes: Vec<Pid>,
}

impl Grid {
    fn start() -> Self {
        let mut command = Command::new(repo("scripts/grid.sh"));
        let mut script = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(script.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let mut words = line.split_whitespace();
        let url = words.next().expect("the Grid did not start").to_owned();
        let nodes = words.map(|id| Pid::from_raw(id.parse().unwrap()).unwrap()).collect();
        Self { script, url, nodes }
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        let _ = self.script.wait(); // This closes its input, which ends it.
    }
}

fn sessions_on(grid: &str) -> usize {
    let status =
        Command::new("curl").args(["-s", "--noproxy", "*", &format!("{grid}/status")]).output();
    String::from_utf8(status.unwrap().stdout).unwrap().matches("\"sessionId\"").count()
}

/// The local Chromium's graph of the app.
fn reference(app: &App) -> BTreeSet<String> {
    let (report, graph) = app.crawl(&["--workers", "2"]);
    assert!(!warns_of_guard(&report), "{report:#}");
    for wanted in ["Clover", "/frames.html", "/queens.html", "/honours.html", "/notes.html"] {
        assert!(graph.iter().any(|part| part.contains(wanted)), "no {wanted} in {graph:#?}");
    }
    graph
}

fn warns_of_guard(report: &Value) -> bool {
    report["warnings"].to_string().contains("guard is weaker")
}

#[track_caller]
fn assert_same(found: &BTreeSet<String>, wanted: &BTreeSet<String>) {
    let (extra, missing) = (found - wanted, wanted - found);
    assert!(found == wanted, "extra: {extra:#?}\nmissing: {missing:#?}");
}

#[test]
fn firefox_gives_the_same_graph_and_writes_nothing() {
    let app = App::new(|_| {});
    let wanted = reference(&app);
    let (report, graph) = app.crawl(&["--browser", "firefox", "--workers", "2"]);
    assert_same(&graph, &wanted);
    assert!(warns_of_guard(&report), "{report:#}");
    assert!(report["blocked"].to_string().contains("/write/page-fetch"), "{report:#}");
}

#[test]
fn firefox_ends_when_pwg_is_killed() {
    let (app, mut sandbox) = (App::new(|_| {}), Sandbox::new());
    let scratch = sandbox.path("");
    sandbox.set_env("TMPDIR", &scratch);
    let running = || {
        let list = Command::new("ps").args(["-eww", "-o", "args"]).output().unwrap().stdout;
        let list = String::from_utf8_lossy(&list);
        list.lines()
            .any(|line| line.contains("firefox") && line.contains(scratch.to_str().unwrap()))
    };
    let crawl = app.start_crawl(&sandbox, &["--browser", "firefox", "--workers", "1"]);
    assert!(running());
    drop(crawl);
    wait_for("Firefox to end", || (!running()).then_some(()));
    assert_eq!(app.writes(), BTreeSet::new());
}

/// One test, as a Grid is slow to start.
#[test]
fn a_grid_gives_the_same_graph_even_if_a_node_is_lost() {
    let grid = Grid::start();
    let doomed = Arc::new(Mutex::new(None));
    let (node, hub) = (doomed.clone(), grid.url.clone());
    let app = App::new(move |request| {
        if request.path == "/honours.html"
            && let Some(node) = node.lock().unwrap().take()
        {
            wait_for("a session on each node", || (sessions_on(&hub) == 2).then_some(()));
            kill_process_group(node, Signal::KILL).unwrap();
        }
    });
    let wanted = reference(&app);
    // There are more workers than slots.
    let flags = ["--webdriver", &grid.url, "--workers", "3"];
    let (report, graph) = app.crawl(&flags);
    assert_same(&graph, &wanted);
    assert!(!warns_of_guard(&report), "{report:#}");
    wait_for("the sessions to be deleted", || (sessions_on(&grid.url) == 0).then_some(()));

    let sandbox = Sandbox::new();
    let mut crawl = app.start_crawl(&sandbox, &flags);
    kill_process(Pid::from_child(&crawl.0), Signal::INT).unwrap();
    assert_eq!(crawl.0.wait().unwrap().code(), Some(130));
    wait_for("the sessions to be deleted", || (sessions_on(&grid.url) == 0).then_some(()));

    let refused = sandbox.run(&[
        "crawl",
        &app.server.url("/"),
        "--webdriver",
        &grid.url,
        "--browser",
        "firefox",
    ]);
    assert!(refused.stderr.contains("none of its nodes has firefox"), "{refused}");

    *doomed.lock().unwrap() = Some(grid.nodes[0]);
    assert_same(&app.crawl(&flags).1, &wanted);
    assert_eq!(*doomed.lock().unwrap(), None, "no node was stopped");
}

#[test]
fn a_missing_driver_or_server_is_named() {
    let (app, mut sandbox) = (App::new(|_| {}), Sandbox::new());
    let url = app.server.url("/");
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let down = sandbox.run(&["crawl", &url, "--webdriver", &format!("http://me:secret@{closed}")]);
    assert!(down.stderr.contains(&format!("http://{closed}/ gave no browser")), "{down}");
    assert!(down.code != 0 && !down.stderr.contains("secret"), "{down}");

    sandbox.set_env("PWG_GECKODRIVER", sandbox.path("nothing"));
    let undriven = sandbox.run(&["crawl", &url, "--browser", "firefox"]);
    assert!(undriven.code != 0 && undriven.stderr.contains("needs geckodriver"), "{undriven}");
}
