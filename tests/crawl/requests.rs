//! The user's headers, rate limits on an app's API, and sitemaps that are not the usual XML.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::harness::{browsers, crawl, hits, link, page};
use crate::support::{Reply, Sandbox, Server};

#[test]
fn headers_reach_the_sites_sockets_and_a_cookie_joins_the_apps() {
    for browser in browsers() {
        let other = Server::new(|_| None);
        let elsewhere = other.host();
        let server = Server::new(move |request| {
            let script = format!(
                "<script>const connect = (site, name) => {{
                    for (const host of ['{elsewhere}', site, '{elsewhere}']) {{
                        new WebSocket(`ws://${{host}}/socket/${{name}}`);
                        fetch(`http://${{host}}/data`, {{mode: 'no-cors', credentials: 'include'}});
                    }}
                }};
                new Worker(URL.createObjectURL(new Blob([`(${{connect}})('${{location.host}}', 'worker')`])));
                connect(location.host, 'page');
                setTimeout(() => document.body.append('Connected'), 500)</script>"
            );
            (request.path == "/").then(|| page("Home", script).header("Set-Cookie", "csrf=own"))
        });
        let flags =
            ["--header", "X-Key: k", "--header", "Cookie: sid=given", "--browser", &browser];
        crawl(&Sandbox::new(), &server.url("/"), &flags);

        for path in ["/socket/page", "/socket/worker", "/data"] {
            assert!(hits(&server, path) > 0 && hits(&other, path) > 0, "{browser}: {path}");
            for request in server.requests().iter().filter(|request| request.path == path) {
                let cookies = request.header("Cookie").unwrap_or_default();
                assert!(
                    cookies.contains("sid=given") && cookies.contains("csrf=own"),
                    "{request:?}"
                );
                assert_eq!(request.header("X-Key"), Some("k"), "{browser}: {request:?}");
            }
        }
        assert_eq!(hits(&server, "/.pwg"), 0);
        for request in other.requests() {
            let has_cookie = request.header("Cookie").is_some_and(|all| all.contains("given"));
            assert!(request.header("X-Key").is_none(), "{browser}: {request:?}");
            assert!(!has_cookie || request.path.starts_with("/socket"), "{browser}: {request:?}");
        }
    }
}

#[test]
fn an_error_screen_after_a_429_is_never_stored() {
    let asked = Mutex::new(Vec::new());
    let server = Server::new(move |request| {
        let show = |name: &str| {
            format!(
                "fetch('/api/{name}').then(async (it) => out.innerHTML = it.ok ? await it.text() : '<h2>Sorry</h2><p>It broke</p><button>Retry</button>')"
            )
        };
        let refuse = |seconds| Reply::new(429, "text/plain", "").header("Retry-After", seconds);
        let path = request.path.as_str();
        Some(match path.strip_prefix("/api/") {
            Some("never" | "stuck") => refuse("0"),
            Some(name) => {
                let mut asked = asked.lock().unwrap();
                asked.push((name.to_owned(), Instant::now()));
                let first = asked.iter().find(|(other, _)| other == name)?.1;
                // Only a crawl that waits as it is asked to gets the content within its retries.
                if first.elapsed() < Duration::from_secs(1) {
                    refuse("1")
                } else {
                    Reply::html(format!(
                        "<h2>All of {name}</h2><p>Rows of {name}</p><button>Print</button>"
                    ))
                }
            }
            None if path == "/" => {
                let button = |name| {
                    format!(
                        "<button aria-expanded=false onclick=\"{}\">Show {name}</button>",
                        show(name)
                    )
                };
                let links = link("/orders", "Orders") + &link("/never", "Never");
                page("Home", links + &button("totals") + &button("stuck") + "<div id=out></div>")
            }
            None if matches!(path, "/orders" | "/never") => {
                page(path, format!("<div id=out></div><script>{}</script>", show(&path[1..])))
            }
            None => return None,
        })
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    assert!(crawl.holds("Rows of orders") && crawl.holds("Rows of totals"), "{}", crawl.graph);
    assert!(!crawl.holds("It broke"), "{}", crawl.graph);
    assert_eq!(crawl.report["skipped"]["rate_limited"], 2, "{}", crawl.report);
    assert!(crawl.warns(&["429", "--delay"]), "{}", crawl.report);
}

#[test]
fn a_sitemap_may_be_text_or_a_feed() {
    let server = Server::new(|request| {
        let site = format!("http://{}", request.header("Host")?);
        let body = match request.path.as_str() {
            "/robots.txt" => ["text", "rss", "atom", "prose"].map(|map| format!("Sitemap: /{map}.map\n")).concat(),
            "/text.map" => format!("\u{feff}{site}/apples\r\n\r\n  {site}/beets \nnot a URL\n"),
            "/rss.map" => format!("<rss><channel><link>{site}/channel</link><item><link>{site}/chard</link></item></channel></rss>"),
            "/atom.map" => "<feed xmlns='http://www.w3.org/2005/Atom'><entry><link href='/dill'/><link rel='edit' href='/editor'/></entry></feed>".into(),
            "/prose.map" => "Nothing here".into(),
            path => return Some(page(path, format!("<p>All about {path}</p>"))),
        };
        Some(Reply::new(200, "text/plain", body))
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    let mut paths = crawl.paths();
    paths.sort();
    assert_eq!(paths, ["/", "/apples", "/beets", "/chard", "/dill"]);
    assert!(crawl.warns(&["/text.map", "left out: 1"]) && crawl.warns(&["/prose.map", "not read"]));
}

#[test]
fn an_app_starts_after_its_login_check_and_one_that_cannot_start_is_incomplete() {
    let server = Server::new(|request| match request.path.as_str() {
        "/" => {
            let sorry = "The app could not start, so look at the logs. ".repeat(8);
            let script = format!(
                "<p id=out>Loading</p><script>fetch('/api/login', {{method: 'POST', body: '{{\"passive\":true}}'}})
                .then(() => 'The kiln is warm', () => '{sorry}').then((text) => out.textContent = text)</script>"
            );
            Some(page("Kiln", script))
        }
        "/api/login" => Some(Reply::html("")),
        _ => None,
    });
    let sandbox = Sandbox::new();
    let started = crawl(&sandbox, &server.url("/"), &[]);
    started.assert_complete();
    assert!(started.holds("The kiln is warm"));

    let stuck = crawl(&sandbox, &server.url("/"), &["--strict"]);
    assert_eq!(stuck.report["stopped"], "start-page-empty");
    assert_eq!(stuck.report["complete"], false);
    assert_eq!(stuck.report["blocked"][0]["allow"], "--allow-on-load 'POST /api/login'");
}
