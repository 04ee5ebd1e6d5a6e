//! The write guard on the apps of `fixtures/servers`, which run on real frameworks from npm.

use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use serde_json::json;

use super::harness::{Checks, crawl};
use crate::support::{Running, Sandbox, installed, wait_for};

struct App {
    sandbox: Sandbox,
    origin: String,
    _server: Running,
}

impl App {
    fn start(arguments: &[&str]) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("writes", "");
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let origin = format!("http://{address}");
        let mut node = sandbox.program("node");
        node.current_dir(installed("servers", "")).args(arguments).stdout(Stdio::null());
        node.env("WRITES", sandbox.path("writes")).env("NEXT_TELEMETRY_DISABLED", "1");
        node.env("HOST", "127.0.0.1")
            .env("PORT", address.port().to_string())
            .env("ORIGIN", &origin);
        let _server = Running(node.spawn().unwrap());
        wait_for("the app", || TcpStream::connect(address).ok());
        Self { sandbox, origin, _server }
    }

    fn writes(&self) -> Vec<String> {
        let log = std::fs::read_to_string(self.sandbox.path("writes")).unwrap();
        log.lines().map(str::to_owned).collect()
    }
}

#[test]
fn next_js_runs_no_server_action_or_prefetch_and_the_suggested_flag_opens_only_the_read() {
    let app = App::start(&["node_modules/next/dist/bin/next", "start", "next", "-H", "127.0.0.1"]);
    let first = crawl(&app.sandbox, &app.origin, &["--exclude", "/office"]);
    assert_eq!(first.control("Keep")["sends"], json!(["POST /search"]));
    assert!(first.warns(&["/boards/new", "created a record"]), "{}", first.report);
    assert!(!first.holds("Spring takings"));

    let flags = first.suggested_flags();
    assert!(flags[0] == "--allow-on-load" && flags[1].starts_with("POST /takings "), "{flags:?}");
    let second =
        crawl(&app.sandbox, &app.origin, &[&flags[..], &["--exclude", "/office"]].concat());
    Checks::default().captured(&second, &["Spring takings"]);
    assert_eq!(second.control("Keep these")["sends"], json!(["POST /takings"]));
    assert_eq!(app.writes(), ["board"]);
}

#[test]
fn sveltekit_runs_no_form_action_or_remote_command() {
    let app = App::start(&["sveltekit/build"]);
    let guarded = crawl(&app.sandbox, &app.origin, &["--exclude", "/office"]);
    Checks::default().captured(&guarded, &["Milk jug"]);
    assert_eq!(app.writes(), [""; 0]);

    // The proof that those clicks do write.
    crawl(&app.sandbox, &app.origin, &["--allow-request", "POST /*"]);
    for write in ["trial", "sold out", "office"] {
        assert!(app.writes().iter().any(|one| one == write), "{write}: {:?}", app.writes());
    }
}

#[test]
fn socket_io_connects_and_loads_and_sends_nothing_after_a_click() {
    let app = App::start(&["socketio/server.js"]);
    for path in ["/", "/?polling"] {
        let crawl = crawl(&app.sandbox, &format!("{}{path}", app.origin), &[]);
        Checks::default().captured(&crawl, &["Bo Slip"]);
        let sends = crawl.control("Make admin")["sends"].to_string();
        assert!(sends.contains("/socket.io/"), "{path} sends {sends}");
        assert_eq!(app.writes(), [""; 0], "{path}");
    }
    crawl(&app.sandbox, &format!("{}/?polling", app.origin), &["--allow-websocket"]);
    assert_eq!(app.writes(), ["promote"]);
}
