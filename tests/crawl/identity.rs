//! What is one state and what is two, and sites without an end.

use serde_json::json;

use super::harness::{Checks, column, crawl, fixture, hits, link, page, parameter, set};
use crate::support::{Reply, Request, Sandbox, Server};

#[test]
fn a_screen_is_one_state_whatever_changes_around_it() {
    let (sandbox, server) = (Sandbox::new(), Server::folder(fixture("changing")));
    let first = crawl(&sandbox, &server.url("/"), &[]);
    let mut checks = Checks::default();
    let titles = column(&first.graph["states"], "title");
    for (title, wanted) in [("Inbox", 1), ("Timetable", 2), ("Routes", 3)] {
        let found = titles.iter().filter(|one| *one == title).count();
        checks.that(&format!("{wanted} of {title}"), found == wanted, json!(first.paths()));
    }
    checks.that("there are 8 states", titles.len() == 8, json!(first.paths()));
    checks.captured(&first, &["Aldwick", "Downe", "from the yard", "from the quay"]);

    let second = crawl(&sandbox, &server.url("/"), &[]);
    let [before, after] = [&first, &second].map(|one| set(column(&one.graph["states"], "id")));
    let paths = json!([first.paths(), second.paths()]);
    checks.that("the next crawl has the same ids", before == after, paths);
}

/// A calendar, facets with sorts, a path that grows, and one real page six clicks down.
fn endless(request: &Request) -> Option<Reply> {
    let path = request.path.split('?').next()?;
    let number = |name| parameter(request, name).and_then(|value| value.parse::<i64>().ok());
    Some(match path {
        "/" => {
            let links = [
                ("/calendar", "Calendar"),
                ("/shop", "Shop"),
                ("/maze/", "Maze"),
                ("/cellar", "Cellar"),
            ];
            page("Home", links.map(|(href, label)| link(href, label)).concat())
        }
        "/calendar" => {
            let (year, month) = (number("year").unwrap_or(2026), number("month").unwrap_or(6));
            let step = |by: i64, label| {
                let to = year * 12 + month - 1 + by;
                link(format!("?year={}&month={}", to / 12, to % 12 + 1), label)
            };
            page(&format!("Events in {year}-{month:02}"), step(-1, "Previous") + &step(1, "Next"))
        }
        "/shop" => {
            let query = request.path.split_once('?').map_or("", |(_, query)| query);
            let facets = [
                ("colour", ["red", "green", "blue", "black"]),
                ("size", ["s", "m", "l", "xl"]),
                ("cloth", ["wool", "silk", "linen", "felt"]),
                ("sort", ["name", "-name", "price", "-price"]),
            ];
            let links = facets.iter().flat_map(|(name, values)| {
                let kept =
                    query.split('&').filter(|pair| !pair.is_empty() && !pair.starts_with(name));
                let kept: String = kept.flat_map(|pair| [pair, "&"]).collect();
                values.map(|value| link(format!("?{kept}{name}={value}"), value))
            });
            let mut hats = ["Beret", "Bowler", "Cloche", "Fedora", "Trilby"];
            hats.rotate_left(query.len() % 5);
            let rows = hats[..3].iter().map(|hat| format!("<tr><td>{hat}<td>in stock"));
            page(
                "Shop",
                format!("{}<table>{}</table>", String::from_iter(links), String::from_iter(rows)),
            )
        }
        _ if path.starts_with("/maze/") => page(
            "Maze",
            format!("<p>You are at {path}</p>{}{}", link("left/", "Left"), link("right/", "Right")),
        ),
        _ => {
            let rooms = ["cellar", "stairs", "tunnel", "grotto", "vault", "chest"];
            let at = rooms.iter().position(|room| *room == &path[1..])?;
            page(
                rooms[at],
                rooms.get(at + 1).map_or("<p>Doubloons</p>".into(), |next| link(next, next)),
            )
        }
    })
}

#[test]
fn endless_families_are_sampled_and_deep_pages_are_still_found() {
    let (sandbox, server) = (Sandbox::new(), Server::new(endless));
    let crawl = crawl(&sandbox, &server.url("/"), &["--max-states", "120"]);
    let mut checks = Checks::default();
    checks.captured(&crawl, &["Doubloons"]);
    for family in ["/calendar", "/shop", "/maze"] {
        let loads = hits(&server, family);
        checks.that(&format!("{family} is sampled"), (2..=50).contains(&loads), loads);
    }
    checks.mentions("the summary", &crawl.report["skipped"], "folded");
    checks.equal("why it stopped", crawl.report["stopped"].clone(), "frontier-exhausted");
    checks.equal("complete", crawl.report["complete"].clone(), true);
}

/// Each page draws its sidebar as the cookie says, and the button sets the cookie.
fn with_sidebar(request: &Request) -> Option<Reply> {
    let next = request.path.trim_start_matches('/').parse().map_or(1, |number: u32| number + 1);
    let script = "fold.onclick = () => { document.cookie = 'sidebar=folded'; side.hidden = true };
        side.hidden = document.cookie.includes('folded')";
    let onward = if next < 3 {
        format!("<button onclick=\"location = '/{next}'\">Onward</button>")
    } else {
        String::new()
    };
    let body = format!(
        "<nav><button id=fold>Fold</button><p id=side>{}</nav>{onward}<script>{script}</script>",
        link("/", "Contents")
    );
    Some(page(&format!("Chapter {next}"), body))
}

#[test]
fn a_preference_that_a_click_set_does_not_reach_the_next_page() {
    let (sandbox, server) = (Sandbox::new(), Server::new(with_sidebar));
    let crawl = crawl(&sandbox, &server.url("/"), &["--workers", "1"]);
    let states = crawl.graph["states"].as_array().unwrap();
    assert_eq!(states.len(), 3, "{:?}", crawl.paths());
    for state in states {
        assert!(state["controls"].to_string().contains("Contents"), "{state}");
    }
}

/// Buttons that bring up a tooltip and a toast, and icons under which a counter runs and a tooltip comes.
const CHATTY: &str = r#"
<p id=unread>7</p><label>Width <input value=3></label>
<button onclick="say('<div role=tooltip>The path was copied</div>')">Path</button>
<button onclick="say('<div class=toast style=position:fixed;bottom:0>The list is up to date</div>')">Check</button>
<button onmouseenter="unread.textContent--"><i class="bi-tablet">&nbsp;</i></button>
<button onmouseenter="say('<div role=tooltip>Phone view</div>')"><i class="bi-phone">&nbsp;</i></button>
<script>function say(html) {
  const box = document.body.appendChild(document.createElement("div"));
  box.innerHTML = html;
  box.addEventListener("click", () => box.remove());
}</script>"#;

#[test]
fn passing_messages_make_no_state_and_name_no_button() {
    let (sandbox, server) = (Sandbox::new(), Server::new(|_: &Request| Some(page("Desk", CHATTY))));
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    assert_eq!(column(&crawl.graph["states"], "title"), ["Desk"]);
    let names = column(&crawl.graph["states"][0]["controls"], "text");
    assert_eq!(names, ["Path", "Check", "tablet", "Phone view"]);
}

#[test]
fn what_a_slow_timer_brings_is_no_effect_of_a_click() {
    let body = "<button>Polish</button><p id=tip>Oil the hinges</p>
        <script>document.body.onclick = () => {
          const until = performance.now() + 3600;
          while (performance.now() < until);
        };
        setInterval(() => tip.textContent = 'Sharpen the chisels before winter', 3500)</script>";
    let (sandbox, server) =
        (Sandbox::new(), Server::new(move |_: &Request| Some(page("Shed", body))));
    assert_eq!(column(&crawl(&sandbox, &server.url("/"), &[]).graph["states"], "title"), ["Shed"]);
}

#[test]
fn a_page_that_reads_its_hash_route_only_on_load_shows_each_route() {
    let server = Server::new(|_| {
        let script =
            "<script>said.textContent = 'The timetable of ' + location.hash.slice(2)</script>";
        Some(page(
            "Lines",
            format!("<a href=#/buses>Buses</a> <a href=#/trams>Trams</a><p id=said></p>{script}"),
        ))
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &["--workers=1"]);
    assert!(
        crawl.holds("timetable of buses") && crawl.holds("timetable of trams"),
        "{:?}",
        crawl.paths()
    );
}

#[test]
fn a_hash_route_that_fails_after_another_is_loaded_anew() {
    for report in ["throw error", "console.error(error)"] {
        let script = format!(
            "const show = () => (said.textContent = 'The timetable of ' + location.hash.slice(2));
            show();
            addEventListener('hashchange', (event) => {{
              if (!event.oldURL.includes('#')) return show();
              said.textContent = 'Something broke';
              const error = new TypeError('stale');
              {report};
            }})"
        );
        let links = "<a href=#/buses>Buses</a> <a href=#/trams>Trams</a>";
        let body = format!("{links}<p id=said></p><script>{script}</script>");
        let server = Server::new(move |_| Some(page("Lines", body.clone())));
        let sandbox = Sandbox::new();
        let crawl = crawl(&sandbox, &server.url("/"), &["--workers=1"]);
        assert!(crawl.holds("timetable of buses") && crawl.holds("timetable of trams"), "{report}");
        assert!(!crawl.holds("Something broke"), "{report}");
    }
}

#[test]
fn a_picture_that_a_script_waits_for_is_waited_for() {
    let server = Server::new(|request| {
        if request.path == "/probe.png" {
            std::thread::sleep(std::time::Duration::from_millis(400));
            return None;
        }
        let script = "const probe = new Image(); probe.onerror = () => (said.textContent = 'The probe is back'); probe.src = '/probe.png'";
        Some(page(
            "Checks",
            format!(
                "<p id=said></p><script>addEventListener('load', () => {{ {script} }})</script>"
            ),
        ))
    });
    assert!(crawl(&Sandbox::new(), &server.url("/"), &[]).holds("The probe is back"));
}

#[test]
fn a_records_tabs_are_predicted_from_the_record_on_the_page_of_any_tab() {
    let server = Server::new(|request| {
        let parts = Vec::from_iter(request.path.split('/').skip(1));
        let (boat, tab) = match parts[..] {
            [""] => {
                let link = |boat| format!("<li><a href=/boats/{boat}>{boat}</a>");
                let links = ["Avocet", "Bittern", "Curlew", "Dunlin"].map(link).concat();
                return Some(page("Boats", format!("<ul>{links}</ul>")));
            }
            ["boats", boat] => (boat, "hull"),
            ["boats", boat, tab] => (boat, tab),
            _ => return None,
        };
        let button = |name| {
            let go = format!("location.href = '/boats/{boat}/{name}'");
            format!(
                "<button role=tab aria-selected={} onclick=\"{go}\">{name}</button>",
                name == tab
            )
        };
        let tabs = ["crew", "logbook"].map(button).concat();
        let text = format!("<p>All about the {tab} of the {boat}.</p>");
        Some(page(&format!("{boat} {tab}"), format!("<div role=tablist>{tabs}</div>{text}")))
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    let mut asked = server.requests().into_iter().map(|request| request.path);
    assert_eq!(asked.find(|path| path.matches('/').count() > 3), None);
    assert!(crawl.joins("Dunlin crew", "Dunlin logbook"), "{:?}", crawl.paths());
}
