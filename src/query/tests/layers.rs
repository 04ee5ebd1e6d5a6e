//! Views that are laid over earlier ones, the compacted log, and graphs that stay open.

use std::collections::BTreeSet;
use std::fs;

use crate::model::*;
use crate::query::{FindParams, Routes, find_content};
use crate::store::Graph;
use crate::store::samples::*;

/// The change that a click makes. Pages come round again with other text, forms and links.
fn click(number: usize, text: &str) -> Change {
    let (own, next) = (format!("/{}", number % 7), format!("/{}", (number * 3 + 1) % 9));
    let controls =
        vec![link("Next", &next), link(&format!("Tour {}", number % 2), "/yard"), button("Open")];
    let state = State {
        text: vec![format!("visit{number} {text}")],
        forms: vec![form(&[&format!("Field {}", number % 3)])],
        ..page(&own, "Stop", controls)
    };
    let probed =
        Probed { state: StateId("/".into()), before: button("Go"), after: link("Go", &own) };
    Change { probed: Vec::from_iter(number.is_multiple_of(5).then_some(probed)), ..visit(state) }
}

fn crawled() -> Sandbox {
    let sandbox = Sandbox::new();
    let home = page("/", "Harbour", vec![button("Go"), link("Yard", "/yard")]);
    sandbox.crawled(vec![
        home,
        page("/yard", "Yard", vec![link("First", "/1")]),
        page("/1", "Stop", Vec::new()),
    ]);
    sandbox
}

fn record(sandbox: &Sandbox, change: &Change) {
    sandbox.home.record(&Sandbox::site(), Provenance::Agent, change).unwrap();
}

/// Its facts less their times, its routes and its counts.
fn summary(graph: &Graph) -> (BTreeSet<String>, Vec<String>, Counts) {
    let facts = graph.facts(None, None, None).flatten().map(|fact| fact.to_string());
    let facts = facts.filter(|fact| !fact.contains("recordedAt") && !fact.contains("graph:report"));
    let routes = Routes::from(graph, None).unwrap().to(&graph.state_ids().unwrap()).unwrap();
    let mut routes: Vec<_> = (routes.iter())
        .map(|(to, steps)| {
            format!("{to} {:?}", Vec::from_iter(steps.iter().map(|it| &it.control.name)))
        })
        .collect();
    routes.sort();
    (facts.collect(), routes, graph.report().counts)
}

fn finds(graph: &Graph, text: &str) -> bool {
    let found = find_content(graph, &FindParams { text: text.into(), start: None, limit: 5 });
    serde_json::to_value(found.unwrap()).unwrap()["status"] == "ok"
}

#[test]
fn records_that_are_laid_over_a_view_give_what_merging_them_all_gives() {
    let (layered, merged) = (crawled(), crawled());
    let views = |sandbox: &Sandbox| sandbox.home.site_path(&Sandbox::site()).join("views");
    for number in 0..30 {
        record(&layered, &click(number, ""));
        record(&merged, &click(number, ""));
        if number % 3 == 0 {
            let view = layered.home.open(HOST).unwrap();
            assert_eq!(summary(&view), summary(&merged.home.open(HOST).unwrap()), "at {number}");
            assert!(finds(&view, &format!("visit{number}")));
            fs::remove_dir_all(views(&merged)).unwrap();
        }
    }
    assert_eq!(fs::read_dir(views(&layered)).unwrap().count(), 2, "a base and the newest view");

    // A log that was begun again owes nothing to the old base, though it grows longer.
    fs::remove_file(layered.home.site_path(&Sandbox::site()).join("recorded.jsonl")).unwrap();
    record(&layered, &click(2, &"tide ".repeat(20_000)));
    assert_eq!(layered.home.open(HOST).unwrap().report().counts.states, 4);
}

#[test]
fn a_compacted_log_is_shorter_and_gives_the_same_graph_also_after_a_crawl() {
    let (compacted, whole) = (crawled(), crawled());
    let log = |sandbox: &Sandbox| sandbox.home.site_path(&Sandbox::site()).join("recorded.jsonl");
    for number in 0..60 {
        record(&compacted, &click(number, &"tide ".repeat(1000)));
    }
    for by in [Provenance::Person, Provenance::Ask, Provenance::Ask] {
        compacted.home.record(&Sandbox::site(), by, &click(3, "seen by all")).unwrap();
    }
    // A log with a damaged line is never compacted.
    let before = fs::read_to_string(log(&compacted)).unwrap();
    fs::write(log(&whole), format!("{before}damaged\n")).unwrap();
    for _ in 0..2 {
        let [one, other] = [&compacted, &whole].map(|it| summary(&it.home.open(HOST).unwrap()));
        assert_eq!(one, other);
        for sandbox in [&compacted, &whole] {
            sandbox.crawled(vec![
                page("/", "Harbour", vec![button("Go")]),
                page("/2", "Stop", Vec::new()),
            ]);
        }
    }
    let length = |sandbox| fs::read(log(sandbox)).unwrap().len();
    assert!(length(&compacted) < before.len() / 2 && length(&whole) > before.len());
}

#[test]
fn a_graph_that_is_kept_open_gives_way_to_a_record_a_crawl_and_a_removal() {
    let sandbox = crawled();
    let server = sandbox.home.clone().keeping_graphs_open();
    let states = || server.open(HOST).unwrap().report().counts.states;
    let actions = || server.open(HOST).unwrap().actions().unwrap().as_ptr();
    assert_eq!((states(), actions()), (3, actions()));
    record(&sandbox, &click(2, ""));
    assert_eq!(states(), 4);
    sandbox.crawled(vec![page("/", "Harbour", Vec::new())]);
    assert_eq!(states(), 2);
    sandbox.home.remove(HOST).unwrap();
    assert!(server.open(HOST).is_err());
}

#[test]
fn a_state_that_a_crawl_has_outdated_returns_when_a_record_leads_to_it() {
    let sandbox = crawled();
    let reports = visit(page("/reports", "Reports", Vec::new()));
    sandbox.home.record(&Sandbox::site(), Provenance::Ask, &reports).unwrap();
    sandbox.crawled(vec![page("/", "Harbour", Vec::new())]);
    let states = || sandbox.home.open(HOST).unwrap().report().counts.states;
    assert_eq!(states(), 1);
    record(&sandbox, &visit(page("/", "Harbour", vec![link("Reports", "/reports")])));
    assert_eq!(states(), 2);
}
