//! Steady routes, and routes that pass or avoid waypoints.

use super::{club, with_form};
use crate::model::{Collection, Control, Form, Item, Provenance, State, StateId};
use crate::query::{HowTo, HowToParams, HowToStatus, Routes, howto};
use crate::store::Graph;
use crate::store::samples::*;

fn ask(graph: &Graph, goal: &str, via: &[&str], avoid: &[&str]) -> HowTo {
    let (goal, via, avoid) = (Some(goal.to_owned()), strings(via), strings(avoid));
    howto(graph, &HowToParams { goal, via, avoid, ..HowToParams::default() }).unwrap()
}

/// The names of the best answer's clicks.
fn clicks(found: &HowTo) -> String {
    let route = &found.results.first().unwrap_or_else(|| panic!("{found:#?}")).route;
    route.iter().map(|step| step.control.name.as_str()).collect::<Vec<_>>().join(" > ")
}

fn route(routes: &Routes<'_>, to: &str) -> String {
    let route = routes.to([&StateId(to.into())]).unwrap().into_values().next().unwrap();
    route.into_iter().map(|step| step.control.name).collect::<Vec<_>>().join(" > ")
}

fn list(rows: &[&str]) -> Collection {
    let item = |text| Item { text, ..Item::default() };
    let items = strings(rows).into_iter().map(item).collect();
    Collection { kind: "repeated:li".into(), count: rows.len(), items, ..Collection::default() }
}

/// A start page with a shortcut of each unsteady kind, and lists that lead to the same pages.
fn office() -> Vec<State> {
    let home = vec![
        link("Tides", "/notes/tides"),
        link("Grace", "/people/grace"),
        link("Invoice 7", "/invoices/7"),
        Control { inline: true, ..link("our rules", "/help/rules") },
        Control { inline: true, ..link("the cellar", "/a/b/cellar") },
        link("Notes", "/notes"),
        link("Invoices", "/invoices"),
        link("Order 3", "/orders/3"),
        link("Help", "/help"),
    ];
    let feed = list(&["Ada wrote Tides 2 hours ago", "Grace joined 3 days ago"]);
    let notes = vec![link("Tides", "/notes/tides"), link("Knots", "/notes/knots")];
    let notes_list = list(&["Tides 2 hours ago", "Knots 5 days ago"]);
    let help = vec![link("Rules", "/help/rules"), link("Rooms", "/a"), link("Tax", "/tax")];
    vec![
        State { collections: vec![feed], ..page("/", "Home", home) },
        State { collections: vec![notes_list], ..page("/notes", "Notes", notes) },
        page("/notes/tides", "Tides", vec![link("See knots", "/notes/knots")]),
        page("/notes/knots", "Knots", Vec::new()),
        page("/people/grace", "Grace", Vec::new()),
        page("/invoices", "Invoices", vec![link("Invoice 7", "/invoices/7")]),
        page("/invoices/7", "Invoice 7", vec![link("Edit invoice", "/invoices/7/edit")]),
        with_form(page("/invoices/7/edit", "Edit invoice", Vec::new()), &["Amount"]),
        page("/orders/3", "Order 3", vec![link("Tax rates", "/tax/rates"), link("VAT", "/tax")]),
        page("/help", "Help", help),
        page("/help/rules", "Rules", Vec::new()),
        page("/tax", "Tax", vec![link("Rates", "/tax/rates")]),
        page("/tax/rates", "Tax rates", Vec::new()),
        page("/a", "Rooms", vec![link("Downstairs", "/a/b")]),
        page("/a/b", "Downstairs", vec![link("Cellar", "/a/b/cellar")]),
        page("/a/b/cellar", "Cellar", Vec::new()),
    ]
}

const STEADY: [(&str, &str); 8] = [
    ("/notes/tides", "Notes > Tides"),
    ("/invoices/7/edit", "Invoices > Invoice 7 > Edit invoice"),
    ("/help/rules", "Help > Rules"),
    ("/tax/rates", "Help > Tax > Rates"),
    ("/notes/knots", "Notes > Knots"),
    ("/tax", "Help > Tax"),
    // An unsteady link is still taken if there is no other way, or only a much longer one.
    ("/people/grace", "Grace"),
    ("/a/b/cellar", "the cellar"),
];

#[test]
fn a_steady_route_takes_a_click_more_and_the_shortest_stays_as_it_is() {
    let sandbox = Sandbox::new();
    let backwards = in_memory(office().into_iter().rev().map(visit));
    let crawled = sandbox.crawled(office());
    let recorded = visit(page("/new", "New", Vec::new()));
    sandbox.home.record(&Sandbox::site(), Provenance::Agent, &recorded).unwrap();
    for graph in [backwards, crawled, sandbox.home.open(HOST).unwrap()] {
        let stored = Routes::steady(&graph, None).unwrap();
        // To avoid an edge of a stored route, the network is searched.
        let avoid = [(StateId("/a".into()), link("Downstairs", "/a/b"))];
        let searched = Routes::steady_between(&graph, &StateId("/".into()), &avoid).unwrap();
        for (to, expected) in STEADY {
            assert_eq!([route(&stored, to), route(&searched, to)], [expected; 2]);
        }
        assert_eq!(route(&Routes::from(&graph, None).unwrap(), "/help/rules"), "our rules");
        assert_eq!(clicks(&ask(&graph, "open Tides", &[], &[])), "Notes > Tides");
        assert_eq!(clicks(&ask(&graph, "open the rules", &[], &[])), "Help > Rules");
        assert_eq!(clicks(&ask(&graph, "edit an invoice", &[], &[])), STEADY[1].1);
    }
}

#[test]
fn a_route_passes_and_avoids_pages_and_controls() {
    let graph = club();
    let full = url("/boats/");
    for (via, avoid, expected) in [
        (&[][..], &[][..], "Add"),
        (&["/boats"], &[], "Boats > Add boat"),
        (&[full.as_str()], &[], "Boats > Add boat"),
        (&["BOATS", "Add boat"], &[], "Boats > Add boat"),
        (&["/", "/boats/n*"], &[], "Add"),
        (&[], &["Add"], "Boats > Add boat"),
        (&[], &["/boats", "*/moorings"], "Add"),
    ] {
        assert_eq!(clicks(&ask(&graph, "add a boat", via, avoid)), expected, "{via:?} {avoid:?}");
    }
    // The last control may be one that leads to no known state.
    let deleting = ask(&graph, "remove the boat Tern", &["Delete"], &["Petrel"]);
    assert_eq!(clicks(&deleting), "Boats > Tern > Delete");
    let command = &ask(&graph, "add a boat", &["/boats"], &["*/moorings"]).results[0].commands[0];
    assert!(command.contains(" --via=/boats --avoid='*/moorings'"), "{command}");
}

#[test]
fn a_goal_that_is_the_name_of_a_button_obeys_waypoints_too() {
    let (method, submit_buttons) = (Some("POST".into()), strings(&["Launch boat"]));
    let forms = vec![Form { method, submit_buttons, ..form(&["Crew"]) }];
    let slip = State { forms, ..page("/slip", "Slipway", Vec::new()) };
    let sandbox = Sandbox::new();
    let graph = sandbox.crawled(vec![page("/", "Home", vec![link("Slipway", "/slip")]), slip]);
    assert_eq!(clicks(&ask(&graph, "launch a boat", &[], &[])), "Slipway");
    assert!(ask(&graph, "launch a boat", &[], &["/slip"]).results.is_empty());
}

#[test]
fn waypoints_that_no_route_satisfies_give_no_answer() {
    let graph = club();
    for (goal, via, avoid) in [
        ("add a boat", &[][..], &["/boats/new"][..]),
        ("add a boat", &[], &["Add", "/boats"]),
        ("add a boat", &[], &["/"]),
        ("add a boat", &["Add boat", "Boats"], &[]),
        ("add a boat", &["/boats"], &["/boats"]),
        ("remove the boat Tern", &[], &["Delete"]),
    ] {
        let found = ask(&graph, goal, via, avoid);
        assert_eq!(found.status, HowToStatus::Unreachable, "{via:?} {avoid:?}");
        assert!(!found.candidates.is_empty() && found.results.is_empty());
    }
}

#[test]
fn a_waypoint_that_matches_nothing_is_an_error() {
    let graph = club();
    for name in ["/zebra", "/zebra/*", "Zebra", "", "http://elsewhere.test/boats"] {
        for (argument, found) in [
            ("via", ask(&graph, "add a boat", &[name], &[])),
            ("avoid", ask(&graph, "add a boat", &[], &[name])),
        ] {
            assert_eq!(found.status, HowToStatus::InvalidArgs);
            let error = found.error.unwrap();
            assert!(error.starts_with(&format!("{argument} “{name}” matches no page")), "{error}");
        }
    }
}
