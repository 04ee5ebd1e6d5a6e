//! Where actions are stored, and how their ids last.

use std::collections::BTreeSet;

use oxigraph::io::RdfFormat;

use crate::model::{Action, Form, Provenance, State, Stop};
use crate::store::actions::pack;
use crate::store::encode::quad;
use crate::store::samples::*;
use crate::store::sparql::term_text;
use crate::store::{Graph, Import, Writer, vocab as v};

fn adding(noun: &str) -> State {
    let submit_buttons = vec![format!("Add {noun}")];
    let form = Form { submit_buttons, method: Some("POST".into()), ..form(&[noun, "Notes"]) };
    State {
        forms: vec![form],
        ..page(&format!("/{noun}s/new"), &format!("New {noun}"), Vec::new())
    }
}

/// A site with a form that adds each of these things.
fn site(nouns: &[&str]) -> Vec<State> {
    let links = nouns.iter().map(|noun| link(&format!("New {noun}"), &format!("/{noun}s/new")));
    let home = page("/", "Home", links.collect());
    std::iter::once(home).chain(nouns.iter().map(|noun| adding(noun))).collect()
}

/// The ids of the actions that write, which must be the same as read and as queried.
fn ids(graph: &Graph) -> BTreeSet<String> {
    let actions = graph.actions().unwrap();
    let facts = graph.action_facts(None, Some(v::ACTION_ID), None);
    let mut queried: Vec<_> = facts.map(|fact| term_text(&fact.unwrap().object)).collect();
    let mut read: Vec<_> = actions.iter().map(|action| action.id.clone()).collect();
    queried.sort();
    read.sort();
    assert_eq!(queried, read);
    actions.iter().filter(|action| action.writes).map(|action| action.id.clone()).collect()
}

fn export(graph: &Graph) -> String {
    let mut bytes = Vec::new();
    graph.write_rdf(RdfFormat::NQuads, &mut bytes).unwrap().unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Stores a site with one form, whose action has an id that no derivation would give.
fn import_with_id(sandbox: &Sandbox, id: &str) -> Graph {
    let graph = in_memory(site(&["boat"]).into_iter().map(visit));
    let rename = |action: &Action| match action.writes {
        true => Action { id: id.to_owned(), ..action.clone() },
        false => action.clone(),
    };
    let renamed: Vec<_> = graph.actions().unwrap().iter().map(rename).collect();
    let list = quad(v::ACTIONS, &graph.names.site, v::PACKED_ACTIONS, pack(&renamed));
    let text = export(&graph);
    let lines = text.lines().filter(|line| !line.contains(v::PACKED_ACTIONS.as_str()));
    let file = tempfile::Builder::new().suffix(".nq").tempfile().unwrap();
    std::fs::write(&file, format!("{list} .\n{}\n", Vec::from_iter(lines).join("\n"))).unwrap();
    let import = Import::read_graph(file.path()).unwrap();
    assert_eq!(import.ignored, 0);
    assert_eq!(ids(&Graph::from_file(file.path()).unwrap()).len(), 1);
    sandbox.home.import(&Sandbox::site(), import).unwrap().graph
}

#[test]
fn an_id_outlasts_imports_records_and_crawls() {
    let sandbox = Sandbox::new();
    let imported = import_with_id(&sandbox, "launch");
    assert!(imported.has_stored_actions().unwrap());
    assert_eq!(Vec::from_iter(ids(&imported)), ["launch"]);
    assert_eq!(Vec::from_iter(ids(&import_with_id(&sandbox, "other"))), ["launch"]);

    for state in site(&["boat", "oar"]) {
        sandbox.home.record(&Sandbox::site(), Provenance::Agent, &visit(state)).unwrap();
    }
    // The second reader finds the file that the first one left.
    for _ in 0..2 {
        let in_view = ids(&sandbox.home.open(HOST).unwrap());
        assert!(in_view.len() == 2 && in_view.contains("launch"), "{in_view:?}");
    }
    let crawled = sandbox.crawled(site(&["sail", "boat", "mast"]));
    assert!(crawled.has_stored_actions().unwrap());
    assert!(ids(&crawled).len() == 3 && ids(&crawled).contains("launch"));
    assert!(!ids(&sandbox.crawled(site(&["sail"]))).contains("launch"));
}

#[test]
fn a_malformed_id_in_a_file_is_not_kept() {
    let kept = ids(&import_with_id(&Sandbox::new(), "$(launch)"));
    assert_eq!(kept, ids(&Sandbox::new().crawled(site(&["boat"]))));
}

#[test]
fn a_resumed_crawl_has_the_actions_of_all_its_states_once() {
    let (sandbox, states) = (Sandbox::new(), site(&["boat", "oar"]));
    let mut writer = sandbox.crawling(states[..2].to_vec());
    writer.publish(&Sandbox::report()).unwrap();
    assert!(!sandbox.home.open(HOST).unwrap().has_stored_actions().unwrap());
    let stopped = writer.finish(&Sandbox::report(), Stop::Interrupted).unwrap();
    assert!(stopped.has_stored_actions().unwrap());
    let first = ids(&stopped);
    assert_eq!(first.len(), 1);

    let mut writer = Writer::begin(&sandbox.home, &Sandbox::site(), true).unwrap();
    writer.commit(&visit(states[2].clone())).unwrap();
    writer.publish(&Sandbox::report()).unwrap();
    let running = ids(&sandbox.home.open(HOST).unwrap());
    assert!(running.len() == 2 && running.is_superset(&first), "{running:?}");
    assert_eq!(ids(&writer.finish(&Sandbox::report(), Stop::Exhausted).unwrap()), running);
}

#[test]
fn actions_that_are_not_stored_give_the_same_facts() {
    let states = site(&["boat", "oar"]);
    let (sandbox, derived) = (Sandbox::new(), in_memory(states.clone().into_iter().map(visit)));
    let [stored, derived] = [sandbox.crawled(states), derived].map(|graph| {
        let is_action = |line: &&str| line.contains(v::ACTIONS.as_str());
        export(&graph).lines().filter(is_action).collect::<Vec<_>>().join("\n")
    });
    assert_eq!(stored, derived);
    for property in [v::TRIGGER, v::BUTTON, v::INPUT, v::INPUT_LABEL, v::OFFERED_ON] {
        assert!(stored.contains(&property.to_string()), "{property}");
    }
}
