//! Goals that do not use the site's words.

use super::club;
use super::goals::{answer, ask};
use crate::encoder::test_model;
use crate::query::HowToStatus;

#[test]
fn the_encoder_finds_what_words_miss_and_still_refuses() {
    let graph = club().with_model(Some(test_model()));
    assert_eq!(answer(&club(), "add a yacht"), None);
    assert_eq!(answer(&graph, "add a yacht"), Some(("/boats/new".to_owned(), 1)));
    assert!(ask(&graph, "add a yacht").results[0].why.concat().contains("in meaning"));
    for goal in ["insure a boat", "add an invoice", "delete a mooring", "merge two boats"] {
        assert_eq!(ask(&graph, goal).status, HowToStatus::NoMatch, "{goal}");
    }
}

#[test]
fn values_cues_and_formats_need_no_model() {
    let graph = club();
    for (goal, path) in [
        ("add a boat called Gannet", Some("/boats/new")),
        ("add the boat \"Sea Breeze\"", Some("/boats/new")),
        ("get the boats in Excel", Some("/boats.csv")),
        ("switch to German", Some("/prefs")),
        ("export the boats as PDF", None),
        ("invite a member to edit the boat Tern", None),
    ] {
        assert_eq!(answer(&graph, goal).map(|found| found.0).as_deref(), path, "{goal}");
    }
}
