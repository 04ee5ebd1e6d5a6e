//! Controls that are drawn after their page seems to have settled, and controls that take no clicks.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::harness::{crawl, link, page};
use crate::support::{Reply, Sandbox, Server};

/// A button that shows a text.
fn revealing(name: &str) -> String {
    format!(
        "<button onclick='this.nextSibling.hidden = false'>{name}</button><p hidden>Particulars of {name} follow</p>"
    )
}

#[test]
fn a_timer_that_only_sends_a_request_is_waited_for_on_every_page() {
    const LAKES: [&str; 5] = ["Garda", "Como", "Orta", "Iseo", "Idro"];
    let server = Server::new(|request| match request.path.split('/').collect::<Vec<_>>()[1..] {
        [""] => Some(page("Lakes", LAKES.map(|lake| link(format!("/{lake}"), lake)).concat())),
        [lake, "depth"] => {
            std::thread::sleep(Duration::from_millis(300));
            Some(Reply::html(format!("<p>Soundings of {lake}</p>")))
        }
        [lake] if LAKES.contains(&lake) => Some(page(
            lake,
            "<div id=depth></div><script>setTimeout(async () => {
                depth.innerHTML = await (await fetch(location.pathname + '/depth')).text();
            }, 300)</script>",
        )),
        _ => None,
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &["--workers=1"]);
    for lake in LAKES {
        assert!(crawl.holds(&format!("Soundings of {lake}")), "{lake} was read too early");
    }
}

#[test]
fn a_control_that_comes_late_on_a_later_load_is_waited_for() {
    let loads = AtomicUsize::new(0);
    let server = Server::new(move |request| match request.path.as_str() {
        "/" => Some(page("Harbour", link("/boats", "Boats") + &link("/tides", "Tides"))),
        "/tides" => Some(page("Tides", "High at noon")),
        "/boats" if loads.fetch_add(1, Ordering::SeqCst) == 0 => {
            Some(page("Boats", format!("<div id=tools>{}</div>", revealing("Moorings"))))
        }
        // The tick of a slow interval is not waited for.
        "/boats" => Some(page(
            "Boats",
            format!(
                "<div id=tools hidden>{}</div><script>setInterval(() => tools.hidden = false, 900)</script>",
                revealing("Moorings")
            ),
        )),
        _ => None,
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &["--workers=1"]);
    assert!(crawl.holds("Particulars of Moorings follow"), "{}", crawl.report);
}

#[test]
fn a_button_that_a_style_keeps_clicks_from_is_disabled_and_not_covered() {
    let body = "<button style='pointer-events: none'>Premium charts</button>";
    let server = Server::new(move |request| (request.path == "/").then(|| page("Charts", body)));
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    assert_eq!(crawl.report["skipped"], serde_json::json!({ "disabled": 1 }));
}
