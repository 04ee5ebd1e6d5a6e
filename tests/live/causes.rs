//! Why a page changed, and what changed since the last look.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use super::Yard;
use crate::support::{Reply, Server, widget_file};

/// The buttons of `causes.html` whose change is made by the request of the same name.
const REQUESTS: [&str; 17] = [
    "then",
    "await",
    "xhr",
    "jquery",
    "second",
    "slower",
    "decoy",
    "missing",
    "stream",
    "frame",
    "zero",
    "debounced",
    "removal",
    "reveal",
    "react",
    "effect",
    "redux",
];
const TIMERS: [(&str, u32); 3] = [("timeout", 140), ("sleep", 150), ("reactTimer", 160)];

fn office() -> Server {
    let answers = AtomicUsize::new(0);
    Server::new(move |request| {
        let Some(name) = request.path.strip_prefix("/api/") else { return widget_file(request) };
        if name.starts_with("slower") {
            std::thread::sleep(Duration::from_millis(150));
        }
        let text = format!("{name} answered {}", answers.fetch_add(1, Ordering::Relaxed));
        Some(Reply::new(200, "application/json", json!({ "text": text }).to_string()))
    })
}

fn kinds(why: &Value) -> Vec<&str> {
    why["items"].as_array().unwrap().iter().map(|item| item["kind"].as_str().unwrap()).collect()
}

#[test]
fn why_names_the_right_request_or_timer_first_on_a_page_that_polls() {
    let yard = Yard::on(office()).start("/causes.html?token=k7Qz", "--no-remember");
    yard.ok("page wait --seconds 1.5"); // A poll is known by its second turn.
    let requests = REQUESTS.map(|name| (name, format!("/{name} ")));
    let timers = TIMERS.map(|(name, delay)| (name, format!("setTimeout of {delay} ms")));
    let mut wrong = Vec::new();
    for (name, expected) in requests.into_iter().chain(timers) {
        yard.ok(&format!("page click --selector '#{name}'"));
        let why = yard.json("page why");
        let first = &why["items"][0];
        if !first["what"].as_str().unwrap().contains(&expected) {
            wrong.push(format!("{name}: {why:#}"));
        } else if name == "debounced" {
            assert_eq!(kinds(&why), ["request", "timer", "input", "script"], "{why:#}");
            assert_eq!(first["guess"], false, "{why:#}");
            assert!(why["items"][2]["what"].as_str().unwrap().contains("\"debounced\""), "{why:#}");
            assert!(why["items"][3]["what"].as_str().unwrap().starts_with("show ("), "{why:#}");
            let request = yard.json(&format!("page network --request {}", first["request"]));
            assert_eq!(request["facts"]["url"], yard.site.url("/api/debounced"));
        } else if name == "redux" {
            assert!(kinds(&why).contains(&"store"), "{why:#}");
        }
    }
    println!("{} of 20 were named first", 20 - wrong.len());
    assert!(wrong.len() <= 2, "{}", wrong.join("\n"));

    // Two methods on one URL are not the turns of a poll.
    yard.ok("page look");
    yard.ok("page click --selector '#twice'");
    let twice = yard.json("page why");
    assert_eq!(kinds(&twice)[..3], ["request", "request", "input"], "{twice:#}");
    assert!(twice["items"][0]["started_at"].as_str().unwrap().contains("?token=[masked]:"));
    assert!(!twice.to_string().contains("k7Qz"), "{twice:#}");

    let tide = yard.json("page why --selector '#tide'");
    assert_eq!(kinds(&tide)[..2], ["request", "timer"], "{tide:#}");
    assert_eq!(tide["items"][1]["what"], "setInterval of 450 ms");
    yard.says("page why --selector h1", "No change to that element has been seen");
    assert_eq!(yard.json("page console")["items"], json!([]));
}

#[test]
fn changes_gives_what_came_went_moved_and_scrolled_and_refers_to_repeats() {
    let yard = Yard::new().start("/notices.html", "--no-remember");
    yard.fails("page changes", "not_found");
    yard.ok("page look");
    let after = |action: &str| {
        yard.ok(action);
        format!("$ pwg {action}\n{}", yard.ok("page changes"))
    };
    let save = "page click --text Save";
    let actions = [
        "page wait",
        save,
        save,
        save,
        "page click --text Warn",
        "page scroll --selector '#pane button'",
        "page scroll --text 'Back at dusk'",
        "page open /tides.html",
    ];
    let distances = regex::Regex::new(r"\d+ px").unwrap();
    let transcript = actions.map(after).concat().replace(&yard.site.host(), "HOST");
    insta::assert_snapshot!(distances.replace_all(&transcript, "N px"));
}
