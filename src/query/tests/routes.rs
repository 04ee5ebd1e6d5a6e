//! Stored routes against searched ones, and paths between pages.

use proptest::collection::vec;
use proptest::prelude::*;

use super::club;
use crate::model::{State, StateId};
use crate::query::network::Network;
use crate::query::{PathParams, PathStatus, Routes, link_paths};
use crate::store::samples::*;

const PAGES: usize = 8;

fn path(at: usize) -> String {
    if at == 0 { "/".to_owned() } else { format!("/{at}") }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn stored_routes_are_shortest_whatever_the_order_of_the_crawl(
        links in vec(vec(0..PAGES, 0..4), PAGES),
        order in Just(Vec::from_iter(0..PAGES)).prop_shuffle(),
    ) {
        let state = |at: usize| -> State {
            page(&path(at), "", links[at].iter().map(|&to| link(&path(to), &path(to))).collect())
        };
        let graph = in_memory(order.into_iter().map(state).map(visit));
        let ids = graph.state_ids().unwrap();
        let stored = Routes::from(&graph, None).unwrap().to(&ids).unwrap();
        let network = Network::load(&graph).unwrap();
        let root = StateId(path(0));
        prop_assert_eq!(&stored, &Routes::through(&graph, &network, &root).unwrap().to(&ids).unwrap());
        for id in &ids {
            let shortest = network.paths(&root, id, PAGES, 1).0.first().map(|nodes| nodes.len() - 1);
            prop_assert_eq!(stored.get(id).map(Vec::len), shortest);
        }
    }
}

#[test]
fn paths_join_pages_named_by_part_of_a_title_or_url() {
    let between = |from: &str, to: &str| {
        let (from, to) = (from.into(), to.into());
        let params =
            PathParams { from, to, structural: false, all: true, max_len: 5, max_paths: 50 };
        link_paths(&club(), &params).unwrap()
    };
    let lengths =
        between("harbour", "boats/new").all_paths.unwrap().into_iter().map(|path| path.clicks);
    assert_eq!(Vec::from_iter(lengths), [1, 2]);
    assert_eq!(between("boats", "tern").shortest.unwrap().steps[0].to_url, url("/boats/2"));
    assert_eq!(between("tern", "harbour").status, PathStatus::NoPath);
    assert_eq!(between("edit boat", "harbour").status, PathStatus::AmbiguousFrom);
    assert_eq!(between("harbour", "zebra").status, PathStatus::NotFoundTo);
}

#[test]
fn a_finished_graph_has_the_edges_that_its_facts_give() {
    let mut wordy = link("B", "/b");
    wordy.inline = true;
    let states = vec![
        page("/", "Home", vec![link("A", "/a b"), link("Gone", "/gone")]),
        page("/b", "B", vec![link("Home", "/")]),
        page("/a b", "A", vec![wordy, link("Also B", "/b")]),
    ];
    let sandbox = Sandbox::new();
    for graph in [in_memory(states.clone().into_iter().map(visit)), sandbox.crawled(states)] {
        let (start, end) = (StateId("/a b".into()), StateId("/".into()));
        let routes = Routes::between(&graph, &start, &[]).unwrap().to([&end]).unwrap();
        let names = routes[&end].iter().map(|step| step.control.name.as_str());
        assert_eq!(Vec::from_iter(names), ["Also B", "Home"]);
    }
}
