//! Pages that are huge, never quiet, or broken.

use std::io::Write;
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;

use super::harness::{Checks, Crawl, column, crawl, fixture, hang, items, link, page, serve, set};
use crate::support::{Reply, Sandbox, Server};

/// The URL of an event stream that sends one event and then stays open.
fn event_stream() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let head =
        "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nAccess-Control-Allow-Origin: *";
    std::thread::spawn(move || {
        let mut open = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let _ = write!(stream, "{head}\r\n\r\ndata: on time\n\n"); // The page may have gone.
            open.push(stream);
        }
    });
    url
}

#[test]
fn a_late_control_is_seen_on_a_page_that_never_goes_quiet() {
    let sandbox = Sandbox::new();
    let stream = event_stream();
    let server = serve("changing", move |request| match request.path.as_str() {
        "/poll" => Some(Reply::new(200, "application/json", "[]")),
        "/events" => Some(Reply::redirect(&stream)),
        "/long-poll" => hang(),
        _ => None,
    });
    let crawl = crawl(&sandbox, &server.url("/live.html"), &[]);
    assert!(crawl.joins("Departures", "Routes"), "{}", crawl.graph);
    crawl.assert_complete();
}

#[test]
fn a_virtual_list_gives_each_row_once_up_to_the_cap() {
    let (sandbox, server) = (Sandbox::new(), Server::folder(fixture("large")));
    for (flags, count) in [(&[][..], 120), (&["--max-rows", "50"], 50)] {
        let crawl = crawl(&sandbox, &server.url("/virtual.html"), flags);
        let rows = column(&crawl.state("Members")["collections"][0]["items"], "t");
        assert_eq!(rows, Vec::from_iter((0..count).map(|number| format!("Member {number}"))));
    }
}

#[test]
fn a_table_of_2000_rows_with_buttons_is_kept_and_its_buttons_are_sampled() {
    let (sandbox, server) = (Sandbox::new(), Server::folder(fixture("large")));
    let crawl = crawl(&sandbox, &server.url("/rows.html"), &["--max-visits", "25"]);
    let table = &crawl.state("Parcels")["collections"][0];
    assert_eq!((&table["count"], items(&table["items"]).len()), (&json!(2000), 2000));
    crawl.assert_complete();
    assert!(crawl.report["skipped"]["folded"].as_u64() > Some(0), "{}", crawl.report);
    assert!(crawl.joins("Parcels", "Parcel details"), "{}", crawl.report);
}

#[test]
fn a_page_of_17000_links_is_read_and_says_what_was_cut() {
    let sandbox = Sandbox::new();
    let server = serve("large", |request| {
        request.path.strip_prefix("/entry/").map(|number| page(number, ""))
    });
    let crawl = crawl(&sandbox, &server.url("/links.html"), &["--max-states", "3"]);
    assert_eq!(crawl.report["stopped"], "hit-max-states(3)");
    assert!(crawl.report["skipped"]["budget"].as_u64() > Some(100), "{}", crawl.report);
    let warnings = crawl.report["warnings"].to_string();
    assert!(warnings.contains("Only 10000 of 17000 controls were kept"), "{warnings}");
    assert!(!crawl.control("Entry 16999").is_null(), "the end of the page is kept");
    let answer = sandbox.run(&["find", "Entry"]).success();
    assert!(answer.stdout.lines().count() < 200, "{answer}");
}

#[test]
fn broken_pages_are_recorded_and_the_crawl_goes_on() {
    let broken = ["/silent", "/spinning", "/loop", "/fault"];
    let asked = Arc::new(Mutex::new(Vec::new()));
    let times = asked.clone();
    let server = Server::new(move |request| match request.path.as_str() {
        "/" => {
            let paths = broken.iter().chain(&["/busy", "/sound"]);
            Some(page("Home", String::from_iter(paths.map(|path| link(path, &path[1..])))))
        }
        "/silent" => hang(),
        "/spinning" => Some(page("Spinning", "<script>for (;;);</script>")),
        "/loop" => Some(Reply::redirect("/loop")),
        "/fault" => Some(Reply::new(500, "text/html", "<h1>Internal error</h1>")),
        "/busy" => {
            let mut times = times.lock().unwrap();
            times.push(Instant::now());
            Some(match times.len() {
                1 => Reply::new(429, "text/html", "Slow down").header("Retry-After", "2"),
                _ => page("Busy", "<p>Worth the wait</p>"),
            })
        }
        "/sound" => Some(page("Sound", "<p>All is well</p>")),
        _ => None,
    });
    let sandbox = Sandbox::new();
    let flags = ["--out", "graph", "--json", "--quiet", "--nav-timeout", "4", "--workers", "4"];
    let output = sandbox.run(&[&["linkcrawl", &server.url("/")], &flags[..]].concat()).success();
    let crawl = Crawl::read(&sandbox, &output.stdout);
    let mut checks = Checks::default();
    checks.captured(&crawl, &["All is well", "Worth the wait"]);
    let failed = items(&crawl.graph["nodes"]).iter().filter(|node| node["error"].is_string());
    let failed = set(failed.map(|node| node["url"].as_str().unwrap()));
    checks.equal(
        "the failed pages",
        json!(failed),
        json!(set(broken.map(|path| server.url(path)))),
    );
    let times = asked.lock().unwrap();
    let waited = times.get(1).map(|&second| second - times[0]);
    checks.that(
        "Retry-After is honoured",
        waited >= Some(Duration::from_secs(2)),
        format!("{waited:?}"),
    );
}
