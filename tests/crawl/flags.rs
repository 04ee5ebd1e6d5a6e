//! What the flags of `crawl` and `linkcrawl` change, and pages in other encodings.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;

use super::harness::{
    Checks, assert_refused, column, crawl, hits, link, other_origin, page, read_json, set,
};
use crate::support::{Reply, Request, Sandbox, Server};

/// Guides, a blog, a page that robots.txt forbids, and one that only the sitemap names.
fn site(request: &Request) -> Option<Reply> {
    let origin = format!("http://{}", request.header("Host")?);
    let links = |paths: &[&str]| String::from_iter(paths.iter().map(|path| link(path, &path[1..])));
    Some(match request.path.trim_start_matches(&origin) {
        "/" => page("Home", links(&["/guide/soil", "/guide/water", "/blog", "/private"])),
        "/guide/soil" => page("Soil", links(&["/guide/soil/clay"])),
        path @ ("/guide/water" | "/guide/soil/clay" | "/blog" | "/private" | "/orphan") => {
            page(path, "")
        }
        "/robots.txt" => Reply::new(
            200,
            "text/plain",
            format!("User-agent: *\nDisallow: /private\nSitemap: {origin}/map.xml"),
        ),
        "/map.xml" => Reply::new(
            200,
            "application/xml",
            format!("<urlset><url><loc>{origin}/orphan</loc></url></urlset>"),
        ),
        _ => return None,
    })
}

#[test]
fn scope_flags_decide_which_pages_are_asked_for() {
    let pages = ["/guide/soil", "/guide/water", "/guide/soil/clay", "/blog", "/private", "/orphan"];
    let cases: [(&[&str], &[&str]); 4] = [
        (&[], &["/private"]),
        (&["--ignore-robots", "--no-sitemap"], &["/orphan"]),
        (
            &["--include", "/guide/*", "--exclude", "water$"],
            &["/guide/water", "/blog", "/private", "/orphan"],
        ),
        (
            &["--exclude", "/guide/*", "--exclude", "orphan"],
            &["/guide/soil", "/guide/water", "/guide/soil/clay", "/private", "/orphan"],
        ),
    ];
    for (flags, left_out) in cases {
        let (sandbox, server) = (Sandbox::new(), Server::new(site));
        let crawl = crawl(&sandbox, &server.url("/"), flags);
        assert_eq!(&set(pages) - &set(crawl.paths()), set(left_out), "with {flags:?}");
        assert!(left_out.iter().all(|path| hits(&server, path) == 0), "with {flags:?}");
        crawl.assert_complete();
    }
    let (sandbox, server) = (Sandbox::new(), Server::new(site));
    assert_refused(&sandbox.run(&["crawl", &server.url("/private")]), &["--ignore-robots"]);
    assert_eq!(hits(&server, "/private"), 0);
}

#[test]
fn a_limit_that_cuts_anything_makes_the_crawl_incomplete() {
    let button = |name| format!("<button onclick=\"alert('{name}')\">{name}</button>");
    let server = Server::new(move |request| match request.path.as_str() {
        "/buttons" => Some(page("Buttons", ["Hours", "Prices", "Contact"].map(button).concat())),
        _ => site(request),
    });
    let mut checks = Checks::default();
    for (path, flag, value) in [
        ("/", "max-states", "2"),
        ("/", "max-visits", "2"),
        ("/", "max-depth", "1"),
        ("/", "max-per-section", "1"),
        ("/buttons", "max-actions", "1"),
        ("/buttons", "max-actions-per-state", "1"),
    ] {
        let sandbox = Sandbox::new();
        let report = crawl(&sandbox, &server.url(path), &[&format!("--{flag}"), value]).report;
        let end = json!([report["complete"], report["stopped"]]);
        checks.equal("the end", end, json!([false, format!("hit-{flag}({value})")]));
    }
}

#[test]
fn a_delay_spaces_the_loads_and_a_time_budget_ends_the_crawl() {
    let times = Arc::new(Mutex::new(Vec::new()));
    let log = times.clone();
    let server = Server::new(move |request| {
        let number: usize = request.path.strip_prefix("/story/")?.parse().ok()?;
        log.lock().unwrap().push(Instant::now());
        let links = (0..400).map(|other| link(other, format!("Story {other}")));
        Some(page(&format!("Story {number}"), String::from_iter(links.filter(|_| number == 0))))
    });
    let (sandbox, start, began) = (Sandbox::new(), server.url("/story/0"), Instant::now());
    crawl(&sandbox, &start, &["--delay", "1", "--workers", "4", "--max-states", "4"]);
    // A busy machine can only make a load later.
    assert!(times.lock().unwrap().last().unwrap().duration_since(began) >= Duration::from_secs(3));

    let report = crawl(&sandbox, &start, &["--delay", "0.5", "--time-budget", "2"]).report;
    assert_eq!(
        json!([report["complete"], report["stopped"]]),
        json!([false, "hit-time-budget(2)"])
    );
}

#[test]
fn other_hosts_are_visited_only_on_request_and_never_get_the_header() {
    let other =
        Server::new(|request| Some(page("Partner", format!("<p>Abroad {}</p>", request.path))));
    let origin = other_origin(&other);
    let server = Server::new(move |request| match request.path.as_str() {
        "/" => Some(page(
            "Home",
            link(format!("{origin}/partner"), "Partner")
                + &format!("<img src='{origin}/logo'><img src='/moved'>"),
        )),
        "/moved" => Some(Reply::redirect(&format!("{origin}/moved"))),
        _ => None,
    });
    let sandbox = Sandbox::new();
    crawl(&sandbox, &server.url("/"), &["--header", "X-Team: docs"]);
    assert_eq!(hits(&other, "/partner"), 0);
    let abroad = crawl(&sandbox, &server.url("/"), &["--header", "X-Team: docs", "--cross-host"]);
    assert!(abroad.joins("Home", "Partner") && abroad.holds("Abroad /partner"));
    assert!(hits(&other, "/logo") > 0 && hits(&other, "/moved") > 0);
    for (server, wanted) in [(&server, Some("docs")), (&other, None)] {
        for request in server.requests() {
            assert_eq!(request.header("X-Team"), wanted, "for {}", request.path);
        }
    }
}

/// The proxy answers by itself, so whatever reaches the server went round it.
#[test]
fn every_request_goes_through_the_proxy() {
    let (sandbox, server, proxy) = (Sandbox::new(), Server::new(site), Server::new(site));
    let crawl = crawl(&sandbox, &server.url("/"), &["--proxy", &proxy.url("")]);
    assert_eq!(server.requests().len(), 0, "{:?}", server.requests());
    assert_eq!((crawl.states_under("/orphan"), crawl.states_under("/private")), (1, 0));
}

#[test]
fn linkcrawl_writes_pages_and_links_with_notices_and_a_hot_path_warning() {
    let server = Server::new(|request| {
        let topics = ["Apples", "Beets", "Chard", "Dill"];
        let about = topics.iter().find(|topic| request.path == format!("/view?topic={topic}"));
        match about {
            Some(topic) => Some(page(topic, format!("<p>All about {topic}</p>"))),
            None => (request.path == "/").then(|| {
                page("Home", topics.map(|one| link(format!("/view?topic={one}"), one)).concat())
            }),
        }
    });
    let sandbox = Sandbox::new();
    let flags = ["--hot-path-min", "3", "--settle-poll", "0.1", "--single-url", "--skip-writes"];
    let output = sandbox.run(&[&["linkcrawl", &server.url("/")], &flags[..]].concat()).success();
    for part in ["warning: /view", "--settle-poll", "single-url", "--skip-writes"] {
        let lines = output.stderr.lines().filter(|line| line.contains(part));
        assert_eq!(lines.count(), 1, "{part} in {output}");
    }
    let viewer = sandbox.read("out/webgraph.html");
    assert!(viewer.contains(r#""name":"Chard""#));
    let graph = read_json(&sandbox, "out/webgraph.json");
    assert_eq!(column(&graph["nodes"], "type"), ["page"; 5]);
    assert_eq!(column(&graph["edges"], "label"), ["Apples", "Beets", "Chard", "Dill"]);
}

#[test]
fn legacy_encodings_and_right_to_left_text_are_read() {
    let pages = [
        ("/ja", "shift_jis", "lang=ja", "在庫の一覧", "ログアウト"),
        ("/fr", "windows-1252", "lang=fr", "Crème brûlée à 5 €", "Déconnexion"),
        ("/ar", "utf-8", "lang=ar dir=rtl", "قائمة الكتب", "تسجيل الخروج"),
    ];
    let server = Server::new(move |request| {
        let Some((_, charset, attributes, text, leave)) =
            pages.iter().find(|one| one.0 == request.path)
        else {
            return (request.path == "/")
                .then(|| page("Home", pages.map(|one| link(one.0, one.0)).concat()));
        };
        let html = format!(
            "<html {attributes}><meta charset={charset}><title>{text}</title><p>{text}</p>{}",
            link("/bye", leave)
        );
        let encoding = encoding_rs::Encoding::for_label(charset.as_bytes()).unwrap();
        Some(Reply::new(200, "text/html", encoding.encode(&html).0))
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    for (.., text, leave) in pages {
        assert_eq!(crawl.view_with(text)["view_title"], text);
        assert_eq!(column(&crawl.state(text)["controls"], "text"), [leave]);
    }
    assert_eq!(hits(&server, "/bye"), 0);
}
