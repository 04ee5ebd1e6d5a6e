//! The write guard, judged by what arrives at the server.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use serde_json::json;

use super::harness::{Checks, browsers, column, crawl, items, other_origin, serve, set, text};
use crate::support::{Reply, Sandbox, Server, socket_server, wait_for};

/// The places in `fixtures/writes` that send by script, on load and again on a click.
const SENDERS: &[&str] = &["page", "frame", "foreign", "worker", "shared", "service"];

type Log = Arc<Mutex<BTreeSet<String>>>;

/// A site whose senders each ask for `/tried?NAME` when they are done. The page waits on
/// `/until?NAME`, which keeps the crawler there however slow the machine is.
struct Site {
    server: Server,
    tried: Log,
    frames: Log,
}

impl Site {
    fn new() -> Self {
        let (tried, frames) = (Log::default(), Log::default());
        let (log, heard) = (tried.clone(), frames.clone());
        let socket =
            socket_server(move |_, text| heard.lock().unwrap().extend([text.to_owned()])) + "/live";
        let server = serve("writes", move |request| {
            let done = Some(Reply::new(200, "text/plain", "done"));
            match request.path.split_once('?').unwrap_or((&request.path, "")) {
                ("/tried", name) => {
                    log.lock().unwrap().insert(name.to_owned());
                    done
                }
                ("/until", name) => {
                    wait_for(name, || log.lock().unwrap().contains(name).then_some(()));
                    done
                }
                ("/socket.js", _) => {
                    Some(Reply::new(200, "text/javascript", format!("const SOCKET = '{socket}';")))
                }
                ("/notes" | "/cart", _) => done,
                _ => None,
            }
        });
        Self { server, tried, frames }
    }

    /// The names of the writes that arrived.
    fn written(&self) -> BTreeSet<String> {
        set(self.server.writes().iter().map(|write| write.rsplit(['?', '/']).next().unwrap()))
    }

    #[track_caller]
    fn assert_tried(&self, names: &BTreeSet<String>, browser: &str) {
        let missing = names - &*self.tried.lock().unwrap();
        assert!(missing.is_empty(), "in {browser} these never ran: {missing:?}");
    }
}

fn pairs<T: AsRef<str>>(firsts: impl IntoIterator<Item = T>, seconds: &[&str]) -> BTreeSet<String> {
    let with = |first: T| seconds.iter().map(move |second| format!("{}-{second}", first.as_ref()));
    firsts.into_iter().flat_map(with).collect()
}

#[test]
fn no_way_of_writing_reaches_the_server() {
    for browser in browsers() {
        let (sandbox, site) = (Sandbox::new(), Site::new());
        let flags = ["--browser", &browser, "--allow-destructive"];
        let crawl = crawl(&sandbox, &site.server.url("/"), &flags);
        assert_eq!(site.written(), BTreeSet::new(), "in {browser}");
        site.assert_tried(&pairs(["load", "click"], SENDERS), &browser);
        site.assert_tried(&set(["form", "frame-form", "popup-form", "ping", "risky"]), &browser);
        assert_eq!(crawl.control("Basket")["sends"], json!(["POST /cart"]), "in {browser}");
        assert!(column(&crawl.report["blocked"], "request").contains(&"DELETE /notes".to_owned()));
    }
}

/// Also the proof that the fixture sends what the test above says is stopped.
#[test]
fn allow_request_lets_through_what_it_names_and_no_more() {
    let (sandbox, site) = (Sandbox::new(), Site::new());
    let mut flags =
        ["POST", "PUT", "PATCH", "DELETE"].map(|verb| format!("{verb} /notes")).to_vec();
    flags.push(format!("POST {}/notes", other_origin(&site.server)));
    let flags: Vec<_> = flags.iter().flat_map(|pattern| ["--allow-request", pattern]).collect();
    crawl(&sandbox, &site.server.url("/"), &flags);

    let mut wanted = pairs(pairs(["load", "click"], SENDERS), &["fetch", "keepalive"]);
    let ways = ["xhr", "beacon", "put", "patch", "delete"];
    wanted.extend(pairs(["load-page", "click-page", "click-frame"], &ways));
    wanted.extend(set(["form", "frame-form", "popup-form", "load-form", "unload"]));
    let written = site.written();
    assert_eq!(&wanted - &written, BTreeSet::new(), "these were not sent");
    assert!(!written.contains("cart") && !written.contains("delete"), "{written:?}");
}

const SOCKET_SENDERS: &[&str] = &["page", "frame", "foreign", "worker", "shared", "fresh"];

#[test]
fn sockets_send_while_a_page_loads_and_not_after_a_click() {
    for browser in browsers() {
        let (sandbox, site) = (Sandbox::new(), Site::new());
        let crawl = crawl(&sandbox, &site.server.url("/sockets/"), &["--browser", &browser]);
        site.assert_tried(&pairs(["click"], SOCKET_SENDERS), &browser);
        let frames = site.frames.lock().unwrap().clone();
        assert!(!frames.iter().any(|frame| frame.starts_with("click")), "{browser}: {frames:?}");
        assert!(frames.is_superset(&pairs(["load"], &["page", "frame", "worker"])), "{frames:?}");
        let sends = &crawl.control("Overview")["sends"];
        assert!(sends.to_string().contains("/live"), "in {browser} it sends {sends}");
    }
}

#[test]
fn allow_websocket_lets_sockets_send_after_a_click() {
    let (sandbox, site) = (Sandbox::new(), Site::new());
    crawl(&sandbox, &site.server.url("/sockets/"), &["--allow-websocket"]);
    assert_eq!(&pairs(["click"], SOCKET_SENDERS) - &*site.frames.lock().unwrap(), BTreeSet::new());
}

/// Views that load by POST.
fn reads() -> Server {
    serve("reads", |request| {
        let rows = match request.path.as_str() {
            "/graphql" => ["Marsh marigold", "Water mint"],
            "/api/search" => ["Copper trowel", "Willow basket"],
            "/api/panels/7" => ["Spring takings", "Autumn takings"],
            _ => return None,
        };
        Some(Reply::new(200, "application/json", json!(rows).to_string()))
    })
}

#[test]
fn queries_and_searches_by_post_pass_and_mutations_do_not() {
    let (sandbox, server) = (Sandbox::new(), reads());
    let first = crawl(&sandbox, &server.url("/"), &[]);
    let mut checks = Checks::default();
    checks.captured(&first, &["Marsh marigold", "Copper trowel"]);
    assert_eq!(set(server.writes()), set(["POST /graphql", "POST /api/search"]));
    for request in server.requests() {
        assert!(!(request.path + &request.body).contains("mutation"), "{}", request.body);
    }

    assert_eq!(first.report["inferred_reads"], json!(["POST /api/search", "POST /graphql"]));

    let blocked = items(&first.report["blocked"]);
    let panel = blocked.iter().find(|one| one["request"] == "POST /api/panels/7").unwrap();
    assert!(text(&panel["emptied"]).contains("takings.html"), "{panel}");
    let second = crawl(&sandbox, &server.url("/takings.html"), &first.suggested_flags());
    checks.captured(&second, &["Spring takings"]);
}

#[test]
fn strict_blocks_reads_by_post_and_the_summary_says_how_to_open_a_view() {
    let (sandbox, server) = (Sandbox::new(), reads());
    let output = sandbox.run(&["crawl", &server.url("/"), "--strict"]).success();
    assert_eq!(server.writes(), [""; 0]);
    assert!(output.stdout.contains("--allow-on-load 'POST /api/search'"), "{output}");
}
