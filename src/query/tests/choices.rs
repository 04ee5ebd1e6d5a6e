//! Being sure, or offering a choice.

use std::collections::HashSet;

use super::goals::ask;
use super::{club, with_form, within};
use crate::encoder::test_model;
use crate::model::{Control, ControlKind, Form, Skip, State};
use crate::query::{HowToParams, HowToStatus, howto};
use crate::store::Graph;
use crate::store::samples::*;

/// A graph without the encoder, and with it.
fn both_ways(graph: Graph) -> [Graph; 2] {
    [graph.clone(), graph.with_model(Some(test_model()))]
}

#[test]
fn what_only_shares_words_with_a_goal_is_no_sure_answer() {
    let remove = skipped(button("Remove all user permissions"), Skip::Destructive);
    let menu = Control { kind: ControlKind::Menu, navigation: true, ..button("Create…") };
    let in_stock = within("By in stock", link("Yes", "/books?in_stock=1"));
    let states = [
        page("/", "Members", vec![link("Ada", "/users/1"), link("Books", "/books"), menu]),
        with_form(page("/users/1", "Change user", vec![remove]), &["Name"]),
        page("/books", "Books", vec![in_stock]),
        page("/books?in_stock=1", "Books", Vec::new()),
    ];
    for graph in both_ways(in_memory(states.map(visit))) {
        for goal in ["delete a user", "sold out", "add a collaborator"] {
            let found = ask(&graph, goal);
            assert_eq!(found.status, HowToStatus::NoMatch, "{goal}: {:?}", found.results);
        }
        let found = ask(&graph, "remove all user permissions");
        assert_eq!(found.results[0].trigger_label, "Remove all user permissions");
    }
}

#[test]
fn a_command_with_another_scope_or_the_opposite_effect_is_no_sure_answer() {
    for (goal, name) in [
        ("delete a message", "Delete all messages"),
        ("delete a user", "Delete user data"),
        ("delete a user", "Delete user's sessions"),
        ("delete a user", "Remove user from group"),
        ("unblock a user", "Block user"),
        ("how do I enable a user?", "Disable user"),
        ("unpin notes", "Pin notes"),
        ("pin notes", "Unpin notes"),
    ] {
        let start = page("/", "Mail", vec![skipped(button(name), Skip::Destructive)]);
        for graph in both_ways(in_memory([visit(start)])) {
            assert_eq!(ask(&graph, goal).status, HowToStatus::NoMatch, "{goal}: {name}");
            assert_eq!(ask(&graph, name).status, HowToStatus::Ok, "{name}");
        }
    }
}

#[test]
fn an_adverb_or_a_like_word_in_a_name_refuses_nothing() {
    for (goal, name) in
        [("delete a post", "Delete post forever"), ("sign in", "Sign in to Design Hub")]
    {
        let start = page("/", "Blog", vec![skipped(button(name), Skip::Destructive)]);
        let found = ask(&in_memory([visit(start)]), goal);
        let best =
            found.results.iter().chain(found.low_confidence.iter().flatten()).next().unwrap();
        assert!(best.why.iter().all(|why| why.contains("its name")), "{:?}", best.why);
    }
}

#[test]
fn a_goal_to_remove_a_field_does_not_delete_its_record() {
    let forms =
        vec![Form { submit_buttons: strings(&["Save", "Delete"]), ..form(&["Name", "Photo"]) }];
    let tool = State { forms, ..page("/tool", "Edit tool", Vec::new()) };
    let states = [page("/", "Shed", vec![link("Edit tool", "/tool")]), tool];
    for graph in both_ways(in_memory(states.map(visit))) {
        assert_eq!(ask(&graph, "remove the photo of a tool").status, HowToStatus::NoMatch);
    }
}

#[test]
fn the_choices_are_distinct_actions_with_ids_commands_and_a_hint() {
    for graph in both_ways(club()) {
        let found = ask(&graph, "insure a boat");
        assert!(found.hint.unwrap().contains("list_actions"));
        let choices = found.low_confidence.unwrap();
        let ids: HashSet<_> = choices.iter().map(|it| it.action_id.clone().unwrap()).collect();
        assert!((3..=5).contains(&choices.len()) && ids.len() == choices.len(), "{ids:?}");
        for choice in choices {
            let by_id = format!("--action={}", choice.action_id.unwrap());
            assert!(choice.confidence == "low" && choice.commands[0].contains(&by_id));
        }
    }
}

#[test]
fn another_record_is_no_answer_with_the_encoder_either() {
    let found = ask(&club().with_model(Some(test_model())), "get rid of the boat Gannet");
    assert_eq!(found.status, HowToStatus::NoMatch, "{:?}", found.results);
}

#[test]
fn a_pattern_finds_every_name_and_the_buttons_of_forms() {
    let send = Control { kind: ControlKind::Submit, ..button("Book berth") };
    let forms = vec![Form { submit_buttons: strings(&["Keep", "Book berth"]), ..form(&["Day"]) }];
    let mut links =
        vec![link("Berths", "/berths"), link("All berths", "/berths"), link("Visit", "/visit")];
    links.extend((0..300).map(|at| link(&format!("Berth {at}"), &format!("/berths/{at}"))));
    let visit_page = State { forms, ..page("/visit", "Visit", vec![send]) };
    let states = [page("/", "Club", links), page("/berths", "Berths", Vec::new()), visit_page];
    let params = HowToParams { pattern: Some("berth".into()), all: true, ..HowToParams::default() };
    let found = howto(&in_memory(states.map(visit)), &params).unwrap().results;
    let labels: HashSet<_> = found.iter().map(|one| one.trigger_label.as_str()).collect();
    assert_eq!(found.len(), 303);
    assert!(labels.contains("Berths") && labels.contains("All berths"));
    let by_button = found.iter().find(|one| one.trigger_label == "Visit").unwrap();
    assert_eq!(by_button.button.name.as_deref(), Some("Book berth"));
}

#[test]
fn download_alone_is_answered_by_every_file() {
    let file =
        |name, path| Control { kind: ControlKind::Download, href: Some(url(path)), ..button(name) };
    let files = vec![file("Download report", "/a.pdf"), file("Download invoice", "/b.pdf")];
    let params = HowToParams { goal: Some("download".into()), all: true, ..HowToParams::default() };
    let found = howto(&in_memory([visit(page("/", "Files", files))]), &params).unwrap();
    let labels = Vec::from_iter(found.results.iter().map(|one| one.trigger_label.as_str()));
    assert_eq!(labels, ["Download report", "Download invoice"]);
}
