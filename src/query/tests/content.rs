//! Finding and listing content.

use proptest::prelude::*;

use super::club;
use crate::model::{State, StateId};
use crate::query::{FindParams, Found, find_content, list_content};
use crate::store::Graph;
use crate::store::samples::*;

fn find(graph: &Graph, text: &str) -> Found {
    find_content(graph, &FindParams { text: text.into(), start: None, limit: 40 }).unwrap()
}

#[test]
fn any_substring_is_found_whatever_its_case_and_accents() {
    let graph = club();
    for (text, built) in
        [("ZOE  mar", "1987"), ("ars", "1987"), ("\"Skipper\" R", "2004"), ("\"", "2004")]
    {
        let view = &find(&graph, text).views[0];
        assert!(view.exact && view.items[0].text.ends_with(built), "{text}");
        assert_eq!(view.steps.as_ref().unwrap()[1], "Click “Boats”");
    }
    assert_eq!(find(&graph, "\" } \n VALUES ?x { }").total_matches, 0);
    assert_eq!(find(&graph, " ").total_matches, 0);
}

#[test]
fn a_question_finds_its_row_or_paragraph() {
    let graph = club();
    assert!(find(&graph, "who is the owner of Petrel").views[0].items[0].text.contains("Marsh"));
    let snippet = &find(&graph, "when do we collect the dues").views[0].items[0].text;
    assert!(
        snippet.contains("every March") && snippet.starts_with('…') && snippet.len() < 300,
        "{snippet}"
    );
    assert_eq!(find(&graph, "owner of the lighthouse").total_matches, 0);
}

#[test]
fn collections_are_listed_with_their_first_item() {
    let views = list_content(&club()).unwrap().views;
    assert_eq!(
        (views.len(), views[0].collections[0].sample.as_str()),
        (1, "Petrel Zoë Marsh 1987")
    );
}

#[test]
fn a_panel_that_only_repeats_its_page_is_left_out() {
    let saying = |id: &str, text: &str| State {
        id: StateId(id.into()),
        within: (id != "/").then(|| StateId("/".into())),
        text: strings(&[text]),
        ..page("/", id, Vec::new())
    };
    let states =
        [saying("/", "Tide tables"), saying("a", "Tide tables"), saying("b", "Tide gates")];
    let views = find(&in_memory(states.map(visit)), "tide").views;
    assert_eq!(views.iter().map(|view| &view.view_title).collect::<Vec<_>>(), ["/", "b"]);
}

#[test]
fn the_encoder_finds_a_passage_in_other_words() {
    let saying =
        |path, text: &[&str]| State { text: strings(text), ..page(path, path, Vec::new()) };
    let links = vec![link("Services", "/services"), link("Fleet", "/fleet")];
    let states = [
        page("/", "Club", links),
        saying(
            "/services",
            &["The bar opens at six.", "Sail repairs are done by Ingrid in the loft."],
        ),
        saying("/fleet", &["Each sail has a number.", "Dinghies are kept in the yard."]),
    ];
    let graph = in_memory(states.map(visit));
    let question = "who can mend a torn sail?";
    assert_eq!(find(&graph, question).total_matches, 0);
    let graph = graph.with_model(Some(crate::encoder::test_model()));
    let found = find(&graph, question);
    assert!(found.views[0].items[0].text.starts_with("Sail repairs"), "{found:?}");
    assert_eq!(found.exact_views, 0);
    assert_eq!(find(&graph, "who can mend sail 4711?").total_matches, 0);
    assert_eq!(find(&graph, "the electricity bill for March").total_matches, 0);
}

#[test]
fn exact_and_loose_views_are_counted_apart() {
    let saying = |path, text| State { text: strings(&[text]), ..page(path, path, Vec::new()) };
    let states = [
        saying("/", "Tide tables"),
        saying("/a", "A table of tides"),
        saying("/b", "Tables for each tide"),
    ];
    let found = find(&in_memory(states.map(visit)), "tide tables");
    assert_eq!((found.views_matched, found.exact_views, found.loose_views), (3, 1, 2));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn the_index_misses_no_substring(text in "[abÉ日本のカ .1-]{2,16}", from in 0..8_usize, length in 1..9_usize) {
        let part: String = text.chars().skip(from).take(length).collect();
        prop_assume!(!part.trim().is_empty());
        let graph = in_memory([visit(State { text: vec![text], ..page("/", "", Vec::new()) })]);
        prop_assert!(find(&graph, &part).views[0].exact);
    }
}
