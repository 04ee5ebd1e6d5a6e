//! Writes that need no POST: links, redirects, pictures, prefetches and queued socket frames.

use std::sync::{Arc, Mutex};

use serde_json::json;

use super::harness::{browsers, crawl, hits, link, page, set};
use crate::support::{Reply, Sandbox, Server, socket_server, wait_for};

/// The URLs that no crawl of [`off_limits`] may request: by their words, `--exclude` and robots.txt.
const OFF_LIMITS: [&str; 4] = ["/pots/1/delete", "/logout", "/office", "/private"];

/// A site that reaches for each of those URLs in every way but a link that is followed.
fn off_limits() -> Server {
    Server::new(|request| {
        let ways = |(at, url): (usize, &&str)| {
            let rules = json!({"prefetch": [{"urls": [url]}], "prerender": [{"urls": [url]}]});
            format!(
                "<link rel=prefetch href={url}><link rel=preload as=image href={url}?p><img src={url}?i>
                <iframe src={url}?f></iframe><video src={url}?v></video>
                <script type=speculationrules>{rules}</script>{}
                <button onclick=\"new Image().src='{url}?c'\">Picture {}</button>
                <button onclick=\"location='{url}'\">Open {}</button>",
                link(format!("/hop{url_at}", url_at = ["a", "b", "c", "d"][at]), ["Ash", "Birch", "Cedar", "Dogwood"][at]),
                ["north", "south", "east", "west"][at],
                ["red", "green", "blue", "grey"][at],
            )
        };
        let worker = "oninstall=()=>skipWaiting();onactivate=e=>e.waitUntil(clients.claim());
            onfetch=e=>e.respondWith(fetch(e.request))";
        let start = "<script>navigator.serviceWorker.register('/sw.js').then(()=>fetch('/slow')).then(r=>r.text())</script>";
        Some(match request.path.as_str() {
            "/" => page(
                "Studio",
                OFF_LIMITS.iter().enumerate().map(ways).collect::<String>()
                    + start
                    + "<img src=/delete.svg><script src=/load.php></script><script src=/logout?s></script>",
            )
            .header("Speculation-Rules", "\"/rules.json\"")
            .header("Link", "</office?h>; rel=prefetch"),
            "/rules.json" => Reply::new(
                200,
                "application/speculationrules+json",
                json!({"prefetch": [{"urls": OFF_LIMITS}]}).to_string(),
            ),
            "/robots.txt" => {
                Reply::new(200, "text/plain", "User-agent: *\nDisallow: /private\nDisallow: /slow\nDisallow: /load")
            }
            "/sw.js" => Reply::new(200, "text/javascript", worker),
            "/slow" => {
                std::thread::sleep(std::time::Duration::from_millis(400));
                Reply::new(200, "text/plain", "")
            }
            path => Reply::redirect(
                OFF_LIMITS
                    [["/hopa", "/hopb", "/hopc", "/hopd"].iter().position(|hop| *hop == path)?],
            ),
        })
    })
}

#[test]
fn no_element_redirect_or_prefetch_reaches_a_url_that_a_link_may_not() {
    for browser in browsers() {
        let (sandbox, server) = (Sandbox::new(), off_limits());
        let flags = ["--browser", &browser, "--exclude", "/office*"];
        let crawl = crawl(&sandbox, &server.url("/"), &flags);
        let paths: Vec<_> = server.requests().into_iter().map(|request| request.path).collect();
        assert!(OFF_LIMITS.iter().all(|url| hits(&server, url) == 0), "in {browser}: {paths:?}");
        for needed in
            ["/hopa", "/hopb", "/hopc", "/hopd", "/delete.svg", "/slow", "/sw.js", "/load.php"]
        {
            assert!(hits(&server, needed) > 0, "in {browser} {needed} is not in {paths:?}");
        }
        assert_eq!(crawl.paths(), ["/"]);
    }
}

#[test]
fn a_link_that_adds_to_a_list_is_an_answer_and_a_settings_link_is_a_page() {
    let server = Server::new(|request| {
        let links = link("/go/7", "Add Blue kettle to my wish list")
            + &link("/lists/k3/add/7/", "Spring firing")
            + &link("/settings/keys", "Deploy Keys");
        match request.path.as_str() {
            "/" => Some(page("Kettle", links)),
            "/settings/keys" => Some(page("Keys", "<p>No keys yet</p>")),
            _ => None,
        }
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    assert_eq!(hits(&server, "/go") + hits(&server, "/lists"), 0);
    assert_eq!(crawl.paths(), ["/", "/settings/keys"]);
    assert_eq!(
        crawl.howto("add to my wish list")["trigger_label"],
        "Add Blue kettle to my wish list"
    );
}

#[test]
fn a_sort_link_is_an_action_only_if_the_app_keeps_the_order() {
    let shelf = Mutex::new(["Bowl", "Jug", "Vase"]);
    let server = Server::new(move |request| {
        let list = |title, rows: [&str; 3], links: String| {
            let rows = rows.map(|row| format!("<tr><td>{row}<td>Glazed"));
            Some(page(
                title,
                format!("{links}<table><tr><th>Pot<th>State{}</table>", rows.concat()),
            ))
        };
        let mut shelf = shelf.lock().unwrap();
        let backwards = |path| link(path, "Last first");
        match request.path.as_str() {
            "/" => list("Shelf", *shelf, backwards("/backwards") + &link("/kiln", "Kiln")),
            "/backwards" => {
                *shelf = ["Vase", "Jug", "Bowl"];
                list("Shelf", *shelf, String::new())
            }
            "/kiln" => list("Kiln", ["Cup", "Mug", "Urn"], backwards("/kiln/backwards")),
            "/kiln/backwards" => list("Kiln", ["Urn", "Mug", "Cup"], String::new()),
            _ => None,
        }
    });
    let sandbox = Sandbox::new();
    let first = crawl(&sandbox, &server.url("/"), &[]);
    assert!(first.warns(&[&server.url("/backwards"), "kept that order"]), "{}", first.report);
    assert_eq!(set(first.paths()), set(["/", "/kiln", "/kiln/backwards"]));
    crawl(&sandbox, &server.url("/"), &[]);
    assert_eq!(hits(&server, "/backwards"), 1);
}

/// A site with a cookie, so that the crawl also looks for trails, and with links that act.
fn acting_links() -> Server {
    Server::new(|request| {
        let pots: String = (1..=4).map(|id| link(format!("/pots/{id}/shine"), "Shine")).collect();
        let menu = link("/boards/new", "Board") + &link("/boards/new?x=a8f3k29d", "Other board");
        Some(match request.path.split('?').next()? {
            "/" => page(
                "Home",
                format!(
                    "{}{pots}{}{}",
                    link("/boards/new", "Board"),
                    link("/team", "Team"),
                    link("/kilns/new", "New kiln")
                ),
            )
            .header("Set-Cookie", "visitor=1"),
            "/team" => page("Team", menu + &link("/start", "New sketch")),
            "/boards/new" => Reply::redirect("/boards/17?edit=true"),
            "/start" => Reply::redirect("/sketches/9f3ab2c"),
            "/kilns/new" => Reply::redirect("/kiln-editor"),
            "/kiln-editor" => page(
                "Kiln",
                "<form method=post><label>Name <input name=n></label><button>Save</button></form>",
            ),
            "/boards/17" | "/sketches/9f3ab2c" => page("Untitled", "<button>Layout</button>"),
            path if path.ends_with("/shine") => Reply::redirect("/"),
            _ => return None,
        })
    })
}

#[test]
fn a_link_that_turns_out_to_act_is_loaded_once_named_and_left_alone_later() {
    let (sandbox, server) = (Sandbox::new(), acting_links());
    let loads = || ["/boards/new", "/start", "/pots/"].map(|path| hits(&server, path));
    let first = crawl(&sandbox, &server.url("/"), &["--workers", "4"]);
    assert_eq!(loads(), [1, 1, 1]);
    assert!(first.warns(&["/boards/new", "/start", "created a record"]), "{}", first.report);
    assert!(first.warns(&["/pots/1/shine", "may have changed"]), "{}", first.report);
    assert_eq!(set(first.paths()), set(["/", "/kiln-editor", "/team"]));

    sandbox.run(&["cache", "clear", &first.host, "--yes"]).success();
    let second = crawl(&sandbox, &server.url("/"), &[]);
    second.assert_same_graph(&first);
    assert!(second.warns(&["earlier crawl", "/boards/new", "/pots/*/shine"]), "{}", second.report);
    let performed = sandbox.run(&["perform", "--host", &first.host, "--match", "^Board$"]);
    assert_eq!(loads(), [1, 1, 1], "{performed}");
}

#[test]
fn a_link_that_led_back_for_a_visitor_is_still_a_page_for_a_user() {
    let server = Server::new(|request| match request.path.as_str() {
        "/" => Some(page("Shop", link("/orders/1", "Order"))),
        "/orders/1" if request.header("Authorization").is_some() => Some(page("Order", "Kettle")),
        "/orders/1" => Some(Reply::redirect("/")),
        _ => None,
    });
    let sandbox = Sandbox::new();
    assert_eq!(crawl(&sandbox, &server.url("/"), &[]).paths(), ["/"]);
    let signed_in = crawl(&sandbox, &server.url("/"), &["--header", "Authorization: Bearer k"]);
    assert_eq!(signed_in.paths(), ["/", "/orders/1"]);
}

#[test]
fn a_page_gets_the_data_that_its_service_worker_makes() {
    let worker = "oninstall=()=>skipWaiting();onactivate=e=>e.waitUntil(clients.claim());
        onfetch=e=>e.request.url.endsWith('/data')&&e.respondWith(new Response('Made by the worker'))";
    let script = "<p id=p></p><script>navigator.serviceWorker.register('/sw.js');
        navigator.serviceWorker.oncontrollerchange=()=>fetch('/data').then(r=>r.text()).then(t=>{p.append(t);fetch('/done')});
        fetch('/until').then(r=>r.text())</script>";
    let done = Mutex::new(0);
    let server = Server::new(move |request| {
        match request.path.as_str() {
            "/" => return Some(page("Shop", script)),
            "/sw.js" => return Some(Reply::new(200, "text/javascript", worker)),
            "/done" => *done.lock().unwrap() += 1,
            "/until" => {
                wait_for("the data", || (*done.lock().unwrap() > 0).then_some(()));
                *done.lock().unwrap() -= 1;
            }
            _ => {}
        }
        None
    });
    assert!(crawl(&Sandbox::new(), &server.url("/"), &[]).holds("Made by the worker"));
}

/// Pages that keep each click in IndexedDB, and send what is there whenever their socket opens.
pub fn outbox(sends_at_once: bool) -> (Server, Arc<Mutex<Vec<String>>>) {
    let frames = Arc::new(Mutex::new(Vec::new()));
    let heard = frames.clone();
    let socket = socket_server(move |_, text| heard.lock().unwrap().push(text.to_owned()));
    let script = format!(
        "<script>const opening = indexedDB.open('app');
        opening.onupgradeneeded = () => opening.result.createObjectStore('out', {{autoIncrement: true}});
        opening.onsuccess = () => {{
          const out = () => opening.result.transaction('out', 'readwrite').objectStore('out');
          const socket = new WebSocket('{socket}/sync');
          const flush = () => out().getAll().onsuccess = (e) => e.target.result.forEach((one) => socket.send(one));
          socket.onopen = () => {{ socket.send('hello'); flush(); }};
          document.querySelector('button').onclick = () => {{ out().add('write'); if ({sends_at_once}) flush(); }};
        }};
        fetch('/slow').then((r) => r.text())</script>"
    );
    let server = Server::new(move |request| {
        let menu = link("/", "Inbox") + &link("/board", "Board") + &link("/team", "Team");
        let (title, button) = match request.path.as_str() {
            "/" => ("Inbox", "High priority"),
            "/board" => ("Board", "Assign to me"),
            "/team" => ("Team", "Make admin"),
            _ => {
                std::thread::sleep(std::time::Duration::from_millis(300));
                return None;
            }
        };
        Some(page(title, format!("{menu}<button>{button}</button>{script}")))
    });
    (server, frames)
}

#[test]
fn a_write_that_waits_in_a_database_is_not_sent_by_the_next_page() {
    for sends_at_once in [true, false] {
        let (sandbox, (server, frames)) = (Sandbox::new(), outbox(sends_at_once));
        crawl(&sandbox, &server.url("/"), &["--workers", "1"]).assert_complete();
        let frames = frames.lock().unwrap();
        assert!(frames.len() >= 3 && frames.iter().all(|one| one == "hello"), "{frames:?}");
    }
}

#[test]
fn what_a_page_sends_as_it_unloads_gets_no_load_allowance() {
    let server = Server::new(|request| {
        let script = "<script>post = (body) => fetch('/rpc', {method: 'POST', body, keepalive: true});
            post('read'); document.querySelector('button').onclick = () => onpagehide = () => post('write')</script>";
        let title = ["/", "/a", "/b"].iter().position(|path| *path == request.path)?;
        let name = ["Home", "Ash", "Birch"][title];
        Some(page(
            name,
            format!(
                "{}{}<button>Polish {name}</button>{script}",
                link("/a", "Ash"),
                link("/b", "Birch")
            ),
        ))
    });
    crawl(&Sandbox::new(), &server.url("/"), &["--allow-on-load", "POST /rpc", "--workers", "1"]);
    let posts = server.requests().into_iter().filter(|request| request.method == "POST");
    let bodies: Vec<_> = posts.map(|request| request.body).collect();
    assert!(bodies.len() >= 3 && bodies.iter().all(|body| body == "read"), "{bodies:?}");
}
