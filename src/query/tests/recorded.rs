//! Recorded facts and track records, as the queries see them.

use std::fs::OpenOptions;
use std::io::Write;

use crate::model::*;
use crate::query::{FindParams, HowToParams, Routes, find_content, howto};
use crate::store::samples::*;
use crate::store::{Graph, Parts, StoreError, vocab};

fn id(path: &str) -> StateId {
    StateId(path.into())
}

fn save() -> Control {
    skipped(Control { kind: ControlKind::Submit, ..button("Save") }, Skip::Submit)
}

fn app() -> Vec<State> {
    let home = vec![link("New boat", "/new"), link("Boats", "/boats"), link("Fleet", "/boats")];
    vec![
        page("/", "Harbour", home),
        State { forms: vec![form(&["Name"])], ..page("/new", "New boat", vec![save()]) },
        State {
            text: strings(&["Vacant"]),
            ..page("/boats", "Boats", vec![link("Yard", "/yard")])
        },
        page("/yard", "Yard", vec![link("Add", "/new"), link("Slip", "/slip")]),
    ]
}

/// A submit that was sent, and the page behind it.
fn submitted(to: State) -> Change {
    let outcome =
        Outcome { target: Some(Target::State(to.id.clone())), wrote: true, ..Outcome::default() };
    let probed = Probed { state: id("/new"), before: save(), after: Control { outcome, ..save() } };
    Change { probed: vec![probed], ..visit(to) }
}

fn record(sandbox: &Sandbox, by: Provenance, change: Change) {
    sandbox.home.record(&Sandbox::site(), by, &change).unwrap();
}

fn open(sandbox: &Sandbox) -> Graph {
    sandbox.home.open(HOST).unwrap()
}

fn names(routes: &Routes<'_>, to: &str) -> Option<String> {
    let route = routes.to([&id(to)]).unwrap().into_values().next()?;
    Some(route.into_iter().map(|step| step.control.name).collect::<Vec<_>>().join(" > "))
}

fn route(graph: &Graph, to: &str) -> Option<String> {
    names(&Routes::from(graph, None).unwrap(), to)
}

fn controls(graph: &Graph, state: &str) -> Vec<String> {
    let state = graph.states([&id(state)], Parts::ALL).unwrap().into_values().next().unwrap();
    state.controls.into_iter().map(|control| control.name).collect()
}

fn finds(graph: &Graph, text: &str) -> bool {
    let found = find_content(graph, &FindParams { text: text.into(), start: None, limit: 5 });
    serde_json::to_value(found.unwrap()).unwrap()["status"] == "ok"
}

#[test]
fn a_route_behind_a_submit_is_recorded_during_a_crawl_and_survives_it() {
    let sandbox = Sandbox::new();
    sandbox.crawled(app());
    let crawl = sandbox.crawling(app());
    let saved = page("/saved", "Tern", vec![button("Christen the boat")]);
    record(&sandbox, Provenance::Agent, submitted(saved));
    let before = open(&sandbox);
    crawl.finish(&Sandbox::report(), Stop::Exhausted).unwrap();
    for graph in [before, open(&sandbox)] {
        let goal = Some("christen a boat".to_owned());
        let answer = howto(&graph, &HowToParams { goal, ..HowToParams::default() }).unwrap();
        assert_eq!(answer.results[0].clicks, 3);
        assert_eq!(route(&graph, "/saved").unwrap(), "New boat > Save");
        assert_eq!((controls(&graph, "/new").len(), graph.report().counts.states), (1, 5));
        let stamps: Vec<_> = graph.facts(None, Some(vocab::RECORDED_BY), None).flatten().collect();
        assert_eq!(stamps.len(), 3);
        assert!(stamps.iter().all(|fact| fact.object.to_string() == "\"agent\""));
    }
    let mut file = tempfile::NamedTempFile::with_suffix(".nq").unwrap();
    open(&sandbox).write_rdf(oxigraph::io::RdfFormat::NQuads, &mut file).unwrap().unwrap();
    let copy = Graph::from_file(file.path()).unwrap();
    assert_eq!(route(&copy, "/saved").unwrap(), "New boat > Save");
    assert_eq!(copy.facts(None, Some(vocab::RECORDED_AT), None).count(), 3);
    assert_eq!(route(&sandbox.home.open_crawled(HOST).unwrap(), "/saved"), None);
    sandbox.home.remove(HOST).unwrap();
    assert!(!sandbox.home.site_path(&Sandbox::site()).exists());
}

#[test]
fn a_view_holds_the_facts_that_one_crawl_of_the_same_would() {
    let (recorded, crawled) = (Sandbox::new(), Sandbox::new());
    recorded.crawled(app());
    let mut all = app();
    all[1].forms = vec![form(&["Name", "Length"])];
    all[2].text = strings(&["One dinghy"]);
    all[2].collections.push(table(&["Name"], &[&["Tern"]]));
    all[2].controls.push(link("Slip", "/slip"));
    all.push(page("/slip", "Slip", vec![link("Yard", "/yard")]));
    all.iter().for_each(|state| record(&recorded, Provenance::Ask, visit(state.clone())));
    let facts = |graph: &Graph| {
        let facts = graph.facts(None, None, None).flatten();
        let facts = facts.filter(|fact| !fact.predicate.as_str().contains("recorded"));
        let mut facts: Vec<_> =
            facts.map(|it| oxigraph::model::Triple::from(it).to_string()).collect();
        facts.sort();
        facts
    };
    let view = open(&recorded);
    assert_eq!(facts(&view), facts(&crawled.crawled(all)));
    assert!(finds(&view, "dinghy") && !finds(&view, "Vacant"));
}

#[test]
fn a_later_crawl_overrules_repairs_and_keeps_what_it_did_not_reach() {
    let sandbox = Sandbox::new();
    sandbox.crawled(app());
    let (before, after) = (link("Boats", "/boats"), link("Vessels", "/boats"));
    let probed = vec![Probed { state: id("/"), before, after }];
    let mut yard = State { text: strings(&["Closed"]), ..app().remove(3) };
    yard.controls.push(link("Crane", "/crane"));
    record(&sandbox, Provenance::Repair, Change { probed, ..visit(yard) });
    record(&sandbox, Provenance::Ask, visit(page("/crane", "Crane", Vec::new())));
    record(&sandbox, Provenance::Ask, visit(page("/slip", "Slip", Vec::new())));
    let graph = open(&sandbox);
    assert_eq!(route(&graph, "/crane").unwrap(), "Vessels > Yard > Crane");
    assert!(finds(&graph, "Closed"));

    sandbox.crawled(app());
    let graph = open(&sandbox);
    assert_eq!(route(&graph, "/slip").unwrap(), "Boats > Yard > Slip");
    assert_eq!(controls(&graph, "/"), ["New boat", "Boats", "Fleet"]);
    assert!(!graph.state_ids().unwrap().contains(&id("/crane")) && !finds(&graph, "Closed"));
}

#[test]
fn a_site_that_was_never_crawled_opens_whatever_a_crash_left_in_its_log() {
    let sandbox = Sandbox::new();
    let mut states = app().into_iter();
    record(&sandbox, Provenance::Person, visit(states.next().unwrap()));
    let log = sandbox.home.site_path(&Sandbox::site()).join("recorded.jsonl");
    OpenOptions::new().append(true).open(log).unwrap().write_all(b"{\"by\":\"pers").unwrap();
    std::thread::scope(|scope| {
        for state in states {
            scope.spawn(|| {
                record(&sandbox, Provenance::Person, visit(state));
                open(&sandbox);
            });
        }
    });
    assert_eq!(sandbox.home.sites().unwrap(), [Sandbox::site()]);
    assert_eq!(sandbox.home.recorded(&Sandbox::site()).unwrap().len(), 4);
    let graph = open(&sandbox);
    assert_eq!(route(&graph, "/yard").unwrap(), "Boats > Yard");
    assert_eq!(graph.report().start, url("/"));
    assert!(matches!(sandbox.home.open_crawled(HOST), Err(StoreError::UnknownHost { .. })));
}

#[test]
fn a_longer_way_is_taken_round_a_write() {
    let sandbox = Sandbox::new();
    sandbox.crawled(app());
    record(&sandbox, Provenance::Person, submitted(page("/slip", "Slip", Vec::new())));
    let graph = open(&sandbox);
    assert_eq!(route(&graph, "/slip").unwrap(), "Boats > Yard > Slip");
    let avoiding = |avoid| names(&Routes::between(&graph, &id("/"), &[avoid]).unwrap(), "/slip");
    assert_eq!(avoiding((id("/"), link("Boats", "/boats"))).unwrap(), "Fleet > Yard > Slip");
    assert_eq!(avoiding((id("/yard"), link("Slip", "/slip"))).unwrap(), "New boat > Save");
}

#[test]
fn routes_go_round_a_control_while_it_fails() {
    let sandbox = Sandbox::new();
    sandbox.crawled(app());
    let walk = |control: &Control, worked, times| {
        let walked = Walked { state: id("/"), control: control.clone(), worked };
        sandbox.home.note_walks(&Sandbox::site(), &vec![walked; times]).unwrap();
    };
    let new = link("New boat", "/new");
    walk(&new, false, 1);
    let mut moved = app();
    moved[0].controls[0].locator.css = "#moved".into();
    sandbox.crawled(moved);
    assert_eq!(route(&open(&sandbox), "/new").unwrap(), "Boats > Yard > Add");
    assert_eq!(route(&sandbox.home.open_crawled(HOST).unwrap(), "/new").unwrap(), "New boat");
    walk(&new, true, 3);
    let graph = open(&sandbox);
    assert_eq!(route(&graph, "/new").unwrap(), "New boat");
    let record = graph.track_record(&id("/"), &new).unwrap();
    assert_eq!((record.successes, record.failures), (3, 1));
    let year = std::time::Duration::from_secs(365 * 24 * 60 * 60);
    assert_eq!(record.detour(std::time::SystemTime::now() + year), 0.0);
    let facts = graph.replay_facts(None, Some(vocab::SUCCESSES), None);
    assert!(facts[0].as_ref().unwrap().object.to_string().starts_with("\"3\""));

    let other = |n: usize| Walked { state: id("/"), control: button(&n.to_string()), worked: true };
    sandbox.home.note_walks(&Sandbox::site(), &(0..2000).map(other).collect::<Vec<_>>()).unwrap();
    assert_eq!(open(&sandbox).track_record(&id("/"), &new), None);
}
