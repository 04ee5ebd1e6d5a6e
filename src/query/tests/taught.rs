//! Answers by taught phrases.

use super::club;
use super::goals::{answer, ask};
use crate::encoder::test_model;
use crate::model::TaughtPhrase;
use crate::query::HowToStatus;
use crate::store::Graph;

/// The club, with phrases. Each is for the action that answers a goal, and may rule it out.
fn taught(lessons: &[(&str, Option<&str>, bool)]) -> Graph {
    let graph = club();
    let lesson = |&(phrase, goal, no_answer): &(&str, Option<&str>, bool)| TaughtPhrase {
        phrase: phrase.into(),
        action: goal.map(|goal| ask(&graph, goal).results[0].action_id.clone().unwrap()),
        control: None,
        no_answer,
    };
    let phrases = lessons.iter().map(lesson).collect();
    graph.with_phrases(phrases)
}

fn path(graph: &Graph, goal: &str) -> Option<String> {
    answer(graph, goal).map(|found| found.0)
}

#[test]
fn a_phrase_and_its_close_rewordings_are_sure() {
    let graph = taught(&[("launch a dinghy", Some("add a boat"), false)]);
    for goal in
        ["launch a dinghy", "How do I launch dinghies?", "launching the dinghy", "launch a dingy"]
    {
        assert_eq!(path(&graph, goal).as_deref(), Some("/boats/new"), "{goal}");
        assert!(ask(&graph, goal).results[0].why[0].contains("was taught"));
    }
    for goal in ["do not launch a dinghy", "sell a dinghy", "launch"] {
        assert_eq!(path(&graph, goal), None, "{goal}");
    }
}

#[test]
fn a_phrase_overrules_the_ranking_but_a_rewording_yields_to_an_exact_control() {
    let graph = taught(&[("create a boat", Some("open the settings"), false)]);
    assert_eq!(path(&graph, "create a boat").as_deref(), Some("/prefs"));
    assert_eq!(path(&graph, "add a boat").as_deref(), Some("/boats/new"));
}

#[test]
fn a_phrase_can_have_no_answer_or_rule_one_action_out() {
    let graph = taught(&[("list all boats", None, true), ("add a boat", Some("add a boat"), true)]);
    let none = ask(&graph, "list all boats");
    assert!(none.status == HowToStatus::NoMatch && none.hint.unwrap().contains("taught"));
    let ruled_out = graph.phrases()[1].action.clone();
    let found = ask(&graph, "add a boat");
    let mut offered = found.results.into_iter().chain(found.low_confidence.unwrap());
    assert!(offered.all(|one| one.action_id != ruled_out));
}

#[test]
fn a_taught_action_is_carried_out_on_the_record_that_a_goal_names() {
    let graph = taught(&[("scuttle a boat", Some("remove the boat Petrel"), false)]);
    assert_eq!(path(&graph, "scuttle the boat Tern").as_deref(), Some("/boats/2/drop"));
    assert_eq!(path(&graph, "scuttle the boat Gannet"), None);
}

#[test]
fn a_goal_that_is_only_like_a_phrase_gets_its_action_as_the_first_choice() {
    let graph = taught(&[("pay the yearly harbour dues", Some("open the settings"), false)]);
    let found =
        ask(&graph.clone().with_model(Some(test_model())), "settle the annual harbour fees");
    assert_eq!(found.status, HowToStatus::NoMatch);
    assert_eq!(found.low_confidence.unwrap()[0].action_id, graph.phrases()[0].action);
}

#[test]
fn a_phrase_whose_action_is_gone_warns_and_is_not_answered_by_the_ranking() {
    let lost = TaughtPhrase {
        phrase: "add a boat".into(),
        action: Some("gone".into()),
        ..TaughtPhrase::default()
    };
    let found = ask(&club().with_phrases(vec![lost]), "add a boat");
    assert!(found.status == HowToStatus::NoMatch && found.warnings[0].contains("gone"));
}

#[test]
fn naming_a_record_does_not_get_round_what_was_taught() {
    for action in [None, Some("remove the boat Petrel")] {
        let graph = taught(&[("remove a boat", action, true)]);
        assert_eq!(path(&graph, "remove the boat Tern"), None, "{action:?}");
    }
}

#[test]
fn a_synonym_of_a_phrase_that_deletes_is_only_a_choice() {
    let graph = taught(&[("scuttle a picture", Some("remove the boat Petrel"), false)]);
    let found = ask(&graph, "scuttle a photo");
    assert_eq!(found.status, HowToStatus::NoMatch);
    assert_eq!(found.low_confidence.unwrap()[0].action_id, graph.phrases()[0].action);
}

#[test]
fn a_picked_control_stays_the_answer_and_not_its_actions_sample() {
    let picked = ask(&club(), "edit the boat Tern").results[0].lesson("the flagship".into());
    assert_eq!(
        path(&club().with_phrases(vec![picked]), "the flagship").as_deref(),
        Some("/boats/2")
    );
}

#[test]
fn a_picked_link_that_is_gone_is_not_replaced_by_its_list() {
    let list = ask(&club(), "list all boats").results[0].lesson("late ones".into());
    let graph =
        club().with_phrases(vec![TaughtPhrase { control: Some("Overdue (3)".into()), ..list }]);
    let found = ask(&graph, "late ones");
    assert!(found.status == HowToStatus::NoMatch && found.warnings[0].contains("Overdue (3)"));
}
