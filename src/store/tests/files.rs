//! pinchtab-webgraph's JSON files, and the ontology.

use std::collections::HashSet;
use std::fs;

use oxigraph::io::{RdfFormat, RdfParser};

use crate::store::samples::{Sandbox, page};
use crate::store::{Graph, Import, StoreError, Writer, vocab};

const GRAPH: &str =
    r#"{"states": [{"id": "a b", "url": "http://old.test/", "label": null}], "edges": null}"#;

fn cache(sandbox: &Sandbox, text: &str) -> std::path::PathBuf {
    let path = sandbox.home.private_dir("caches").unwrap().join("old.test.json");
    fs::write(&path, text).unwrap();
    path
}

#[test]
fn a_cache_file_is_taken_in_on_first_use_and_goes_with_its_site() {
    let sandbox = Sandbox::new();
    let path = cache(&sandbox, GRAPH);
    assert_eq!(sandbox.home.open("old.test").unwrap().root().unwrap().0, "a b");
    sandbox.home.open("old.test").unwrap();
    assert_eq!(sandbox.home.history("old.test").unwrap().len(), 1);
    sandbox.home.remove("old.test").unwrap();
    assert!(!path.exists() && sandbox.home.sites().unwrap().is_empty());
}

#[test]
fn a_damaged_file_is_refused_and_stores_nothing() {
    let sandbox = Sandbox::new();
    for text in [&GRAPH[..30], "", "[]", "{}", r#"{"states": 3}"#, r#"{"nodes": [{}, {}]}"#] {
        let path = cache(&sandbox, text);
        assert!(
            matches!(sandbox.home.open("old.test"), Err(StoreError::InvalidGraph { .. })),
            "{text}"
        );
        let read = Graph::from_file(&path).and_then(|graph| graph.state_ids());
        assert!(matches!(read, Err(StoreError::InvalidGraph { .. })), "{text}");
    }
    assert!(!sandbox.home.path().join("sites").exists());
}

#[test]
fn an_import_yields_to_a_running_crawl_and_leaves_an_interrupted_one() {
    let (sandbox, site) = (Sandbox::new(), Sandbox::site());
    let path = cache(&sandbox, GRAPH);
    let import = || sandbox.home.import(&site, Import::read_graph(&path).unwrap());
    let crawl = sandbox.crawling(vec![page("/", "Home", Vec::new())]);
    assert!(matches!(import(), Err(StoreError::Busy(_))));
    drop(crawl);
    assert_eq!(import().unwrap().graph.root().unwrap().0, "a b");
    assert_eq!(Writer::begin(&sandbox.home, &site, true).unwrap().counts().states, 1);
}

#[test]
fn the_ontology_describes_exactly_our_own_terms() {
    let turtle = include_str!("../../../queries/ontology.ttl");
    let quads = RdfParser::from_format(RdfFormat::Turtle).for_slice(turtle).map(Result::unwrap);
    let commented =
        quads.filter(|quad| quad.predicate == vocab::COMMENT).map(|quad| quad.subject.to_string());
    let is_own = |name: &String| name.starts_with("<urn:pwg:") && !name.ends_with(":>");
    let used: HashSet<_> = vocab::ALL.iter().map(ToString::to_string).filter(is_own).collect();
    assert_eq!(commented.filter(is_own).collect::<HashSet<_>>(), used);
}
