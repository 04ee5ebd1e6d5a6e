//! Crawling a client-rendered app with few loads and no needless waits, and crawling it again.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;

use super::harness::{Crawl, crawl, hits, link, page, places_holding};
use crate::support::{Reply, Sandbox, Server};

const BOATS: [&str; 6] = ["tern", "petrel", "skua", "fulmar", "gannet", "puffin"];

const TOKEN: &str = "k3J9xQ7LmP2vZ8RTb4Yc";

/// An app with a history router. Its settings dialog remembers its tab for as long as the document lives.
const SCRIPT: &str = r#"
const api = async (path) => (await fetch('/api' + path, { headers: { authorization: 'Bearer TOKEN' } })).json();
const field = (label) => `<label>${label} <input name="${label}"></label>`;
const show = (title, body) => {
  box.innerHTML = `<h2>${title}</h2>${body}<button onclick="box.close()">Close</button>`;
  if (!box.open) box.showModal();
};
const ask = (title, labels) => show(title, `<form>${labels.map(field).join('')}<button>Save</button></form>`);
let tab = 'Units';
const settings = () => show('Settings', `<div role=tablist>${['Units', 'Alarms'].map((name) =>
  `<button role=tab aria-selected=${name === tab} onclick="tab = '${name}'; settings()">${name}</button>`).join('')}</div>
  <div role=tabpanel>${field(tab === 'Units' ? 'Depth unit' : 'Anchor alarm')}</div>`);
async function draw() {
  const name = location.pathname.split('/')[2];
  const boat = name === 'manual' ? { log: 'No such boat' } : name && await api('/boats/' + name);
  document.title = name ?? 'Fleet';
  view.innerHTML = !name
    ? `<h1>Fleet</h1>${(await api('/boats')).map((it) => `<p><a href="/boats/${it}">${it}</a></p>`).join('')}
       <button onclick="ask('New boat', ['Boat name'])">Add boat</button>
       <button onclick="show('Help', document.querySelector('template').innerHTML)">Help</button>`
    : `<h1>${name}</h1><p>${boat.log}</p>
       <button onclick="api('/crew-fields').then((labels) => ask('New crew member', labels))">Add crew member</button>`;
}
addEventListener('popstate', draw);
draw();
"#;

/// What can be changed between two crawls.
struct Version {
    script: String,
    crew_fields: Vec<&'static str>,
    help_link: &'static str,
}

fn app(script: &str) -> (Server, Arc<Mutex<Version>>) {
    let script = script.replace("TOKEN", TOKEN);
    let version = Version { script, crew_fields: vec!["Sailor"], help_link: "/boats/tern" };
    let version = Arc::new(Mutex::new(version));
    let (current, pages) = (version.clone(), AtomicUsize::new(0));
    let server = Server::new(move |request| {
        let current = current.lock().unwrap();
        let data = |value: serde_json::Value| {
            let is_allowed = request.header("authorization").is_some_and(|it| it.ends_with(TOKEN));
            Some(Reply::new(
                if is_allowed { 200 } else { 403 },
                "application/json",
                value.to_string(),
            ))
        };
        match request.path.split('/').collect::<Vec<_>>()[1..] {
            ["app.js"] => Some(Reply::new(200, "text/javascript", current.script.clone())),
            ["api", "boats"] => data(json!([&BOATS[..], &["sunk", "manual"]].concat())),
            ["api", "boats", name] if BOATS.contains(&name) => {
                data(json!({ "log": format!("The logbook of the {name} is kept aboard") }))
            }
            ["api", "crew-fields"] => data(json!(current.crew_fields)),
            ["api", ..] => Some(Reply::new(404, "application/json", "{}")),
            ["boats", "sunk"] => None,
            ["boats", "manual"] => Some(page("Manual", "<p>Only the server has this page</p>")),
            [""] | ["boats", _] => Some(Reply::html(format!(
                "<!doctype html><meta name=csrf content='Zp0QW8e7rT6yU5iO4aSd{}'>\
                 <nav><a href=/>Fleet</a><button onclick='settings()'>Settings</button></nav>\
                 <main id=view></main><dialog id=box></dialog>\
                 <template><a href='{}'>Flagship</a></template><script src=/app.js></script>",
                pages.fetch_add(1, Ordering::SeqCst),
                current.help_link
            ))),
            _ => None,
        }
    });
    (server, version)
}

fn loads(crawl: &Crawl<'_>) -> u64 {
    crawl.report["page_loads"].as_u64().unwrap()
}

#[test]
fn the_apps_router_saves_loads_and_gives_the_graph_that_loads_give() {
    let (server, version) = app(SCRIPT);
    let sandboxes = [(); 3].map(|()| Sandbox::new());
    let routed = crawl(&sandboxes[0], &server.url("/"), &["--workers=1"]);
    routed.assert_same_graph(&crawl(&sandboxes[1], &server.url("/"), &["--workers=4"]));

    let without_router =
        version.lock().unwrap().script.replace("addEventListener('popstate', draw);", "");
    version.lock().unwrap().script = without_router;
    let loaded = crawl(&sandboxes[2], &server.url("/"), &["--workers=1"]);
    routed.assert_same_graph(&loaded);
    assert!(routed.holds("The logbook of the puffin") && !routed.state("Settings").is_null());
    assert!(routed.holds("Only the server has this page"));
    assert!(loads(&routed) + 4 <= loads(&loaded), "{} and {}", loads(&routed), loads(&loaded));
}

#[test]
fn a_router_that_leaves_the_last_records_text_is_not_trusted() {
    let keeps_first = SCRIPT.replace("${boat.log}", "${window.log ??= boat.log}");
    let ((server, _), sandbox) = (app(&keeps_first), Sandbox::new());
    let crawl = crawl(&sandbox, &server.url("/"), &["--workers=1"]);
    for boat in BOATS {
        assert!(crawl.holds(&format!("The logbook of the {boat}")), "{boat}");
    }
}

#[test]
fn a_refresh_clicks_nothing_until_a_field_a_dialog_or_a_link_has_changed() {
    let ((server, version), sandbox) = (app(SCRIPT), Sandbox::new());
    let (url, refresh) = (server.url("/"), ["--refresh"]);
    // Further workers also start jobs that the planner may never ask for, and that the last crawl may lack.
    let alone = ["--refresh", "--workers=1"];
    let first = crawl(&sandbox, &url, &alone);
    assert_eq!(first.report["reused"], 0);
    for _ in 0..2 {
        let again = crawl(&sandbox, &url, &alone);
        again.assert_same_graph(&first);
        assert_eq!(again.report["time"]["clicking"], 0.0, "{}", again.report);
        assert!(again.report["reused"].as_u64().unwrap() >= 5, "{}", again.report);
    }
    assert_eq!(places_holding(&first, TOKEN), Vec::<String>::new());

    type Change = fn(&mut Version);
    let changes: [(&str, Change); 3] = [
        ("Swims", |it| it.crew_fields.push("Swims")),
        ("Launch a boat", |it| it.script = it.script.replace("New boat", "Launch a boat")),
        ("/boats/skua?flag", |it| it.help_link = "/boats/skua?flag"),
    ];
    for (sign, change) in changes {
        change(&mut version.lock().unwrap());
        let refreshed = crawl(&sandbox, &url, &refresh);
        assert!(refreshed.graph.to_string().contains(sign), "{sign} is missing");
        refreshed.assert_same_graph(&crawl(&Sandbox::new(), &url, &[]));
    }
}

#[test]
fn a_refresh_with_other_flags_or_a_damaged_file_clicks_again() {
    let ((server, _), sandbox) = (app(SCRIPT), Sandbox::new());
    let first = crawl(&sandbox, &server.url("/"), &[]);
    let other_flags = ["--refresh", "--max-rows=50"];
    assert_eq!(crawl(&sandbox, &server.url("/"), &other_flags).report["reused"], 0);

    let site = sandbox.path("home").join("sites").join(server.host().replace(':', "+"));
    let lines = std::fs::read_to_string(site.join("probes-1.jsonl")).unwrap();
    std::fs::write(site.join("probes-1.jsonl"), lines.replace("{\"response\"", "\u{0}{")).unwrap();
    let again = crawl(&sandbox, &server.url("/"), &other_flags);
    assert_eq!(again.report["reused"], 0);
    again.assert_same_graph(&first);
}

/// Had the page been held for its request, the timer would have replaced its text.
#[test]
fn a_response_that_is_empty_or_never_read_does_not_hold_its_page() {
    let server = Server::new(|request| match &*request.path {
        "/" => Some(page("Polls", link("/unread", "Unread") + &link("/empty", "Empty"))),
        "/data/unread" => Some(Reply::html("ok").header("Cache-Control", "no-store")),
        "/data/empty" => Some(Reply::html("").header("Cache-Control", "no-store")),
        "/unread" | "/empty" => Some(page(
            &request.path,
            "<p id=state>Read at once</p><script>
                fetch('/data' + location.pathname).then((response) => window.kept = response);
                setTimeout(() => state.textContent = 'Held for the request', 8000)</script>",
        )),
        _ => None,
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    assert!(crawl.holds("Read at once") && !crawl.holds("Held for the request"));
    assert_eq!(hits(&server, "/data/"), 2);
}

#[test]
fn a_timer_that_is_run_early_sees_its_time_pass_and_no_request_times_out() {
    let server = Server::new(|request| {
        match &*request.path {
        "/slow" => {
            std::thread::sleep(Duration::from_millis(600));
            Some(Reply::html("The slow answer came"))
        }
        "/" => Some(page(
            "Timers",
            "<p id=clocks></p><p id=answer></p><script>
                const read = () => [Date.now(), +new Date(), performance.now(), new Event('x').timeStamp];
                const before = read();
                setTimeout(async () => {
                    const passed = read().every((now, at) => now - before[at] >= 1190);
                    clocks.textContent = passed && new Date().constructor === Date ? 'Every clock agrees' : 'Too early';
                    const timeout = new Promise((resolve) => setTimeout(resolve, 2900, 'Timed out'));
                    answer.textContent = await Promise.race([fetch('/slow').then((it) => it.text()), timeout]);
                }, 1200)</script>",
        )),
        _ => None,
    }
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    assert!(crawl.holds("Every clock agrees") && crawl.holds("The slow answer came"));
}

#[test]
fn the_parts_of_a_crawls_time_add_up_to_it() {
    let ((server, _), sandbox) = (app(SCRIPT), Sandbox::new());
    let report = crawl(&sandbox, &server.url("/"), &["--delay=0.2"]).report;
    let parts = report["time"].as_object().unwrap().iter().filter(|(name, _)| *name != "storing");
    let sum: f64 = parts.map(|(_, seconds)| seconds.as_f64().unwrap()).sum();
    assert!((sum - report["seconds"].as_f64().unwrap()).abs() < 0.6, "{report}");
    assert!(report["time"]["pausing"].as_f64().unwrap() > 0.0, "{report}");
}

#[test]
fn a_short_time_budget_visits_links_before_it_clicks() {
    let server = Server::new(|request| match &*request.path {
        "/" => Some(page(
            "Yard",
            "<button onclick='this.nextSibling.showModal()'>Add berth</button>\
             <dialog><h2>New berth</h2><label>Length <input></label></dialog>"
                .to_owned()
                + &link("/stores", "Stores"),
        )),
        "/stores" => Some(page("Stores", link("/paint/tins", "Paint"))),
        "/paint/tins" => Some(page("Paint", "<table><tr><td>Red lead</td></tr></table>")),
        _ => None,
    });
    for (flags, found) in [(&[][..], "New berth"), (&["--time-budget=200"], "Paint")] {
        let sandbox = Sandbox::new();
        let crawl = crawl(&sandbox, &server.url("/"), &[flags, &["--max-states=3"]].concat());
        assert!(!crawl.state(found).is_null(), "{flags:?} gave {:?}", crawl.paths());
    }
}

#[test]
fn a_refresh_neither_repeats_an_allowed_write_nor_stores_a_credential() {
    let sends = |path: &str, body: &str| {
        format!(
            "<button onclick=\"fetch('{path}', {{ method: 'POST', body: '{body}' }})\
                .then(() => this.nextSibling.hidden = false)\">Open {path}</button><p hidden>Particulars of {path} follow</p>"
        )
    };
    let server = Server::new(move |request| match &*request.path {
        "/" => Some(page("Yard", link("/counted", "Counted") + &link("/searched/all", "Searched"))),
        "/counted" => Some(page("Counted", sends("/views", "n=1"))),
        "/searched/all" => Some(page("Searched", sends("/search", "q=tar&api_key=rope-walk"))),
        "/views" | "/search" => Some(Reply::html("ok")),
        _ => None,
    });
    let sandbox = Sandbox::new();
    let flags = ["--refresh", "--workers=1", "--allow-request=POST /views"];
    let first = crawl(&sandbox, &server.url("/"), &flags);
    assert!(
        first.holds("Particulars of /views") && first.holds("Particulars of /search"),
        "{}",
        first.report
    );
    let sent = hits(&server, "/views");
    assert_eq!(crawl(&sandbox, &server.url("/"), &flags).report["reused"], 0);
    assert_eq!(hits(&server, "/views"), 2 * sent);
    assert_eq!(places_holding(&first, "rope-walk"), Vec::<String>::new());
}

#[test]
fn a_route_that_signs_out_is_guarded_as_in_a_load() {
    let leaves = "addEventListener('popstate', () => { location.replace('/logout'); });";
    let ((server, _), sandbox) = (app(&format!("{SCRIPT}{leaves}")), Sandbox::new());
    let crawl = crawl(&sandbox, &server.url("/"), &["--workers=1"]);
    assert!(crawl.holds("The logbook of the puffin"));
    assert_eq!(hits(&server, "/logout"), 0);
}
