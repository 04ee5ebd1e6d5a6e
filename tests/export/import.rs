//! An import is whole or not at all, and loses nothing of an export.

use serde_json::json;

use super::{export, odd_site};
use crate::support::{Sandbox, repo};

#[test]
fn an_imported_site_gives_the_answers_of_the_exported_one() {
    let (first, second) = (Sandbox::with_nursery(), Sandbox::new());
    // As a Windows shell saves what is redirected.
    let text = format!("\u{feff}{}", export(&first, "turtle"));
    second.write("saved", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    let result = second.run(&["import", "saved", "--json"]).success().json();
    assert_eq!(
        (&result["host"], &result["ignored_statements"]),
        (&json!("nursery.test"), &json!(0))
    );
    let questions: [&[&str]; 4] = [
        &["graph_summary"],
        &["list_forms"],
        &["list_content"],
        &["howto", "--match", ".", "--all"],
    ];
    for question in questions {
        let call = [&["query"], question, &["--host", "nursery.test"]].concat();
        assert_eq!(second.run(&call).success().json(), first.run(&call).json());
    }
}

#[test]
fn a_link_graph_is_stored_under_its_port_and_exported_as_a_link_graph() {
    let sandbox = Sandbox::new();
    let graph = json!({
        "meta": {"start": "http://app.test:81/", "host": "app.test"},
        "nodes": [{"id": "a", "url": "http://app.test:81/"}, {"id": "b", "type": "download"}],
        "edges": [{"source": "a", "target": "b", "label": "Report"}],
    });
    sandbox.write("links.json", graph.to_string());
    assert_eq!(sandbox.run(&["import", "links.json", "--json"]).json()["host"], "app.test:81");
    let written = sandbox.run(&["export", "--format", "json"]).success().json();
    assert_eq!(written["nodes"][1]["title"], "Report");
}

#[test]
fn another_host_and_foreign_statements_are_reported() {
    let sandbox = odd_site();
    sandbox.write("more.ttl", export(&sandbox, "turtle") + "<urn:me> <urn:likes> \"it\" .\n");
    let output = sandbox.run(&["import", "more.ttl", "--host", "copy.test"]).success();
    assert!(output.stdout.starts_with("Imported copy.test "), "{output}");
    assert!(output.stderr.contains("no place for them: 1"), "{output}");
    let copy = sandbox.run(&["export", "--host", "copy.test", "--format", "nquads"]).success();
    assert!(!copy.stdout.contains("site:odd.test"));
}

#[test]
fn a_bad_file_says_why_and_changes_nothing() {
    let (sandbox, other) = (odd_site(), Sandbox::with_nursery());
    let before = export(&sandbox, "nquads");
    let all_but_last = before[..before.trim_end().rfind('\n').unwrap()].to_owned();
    let json = std::fs::read_to_string(repo("fixtures/graphs/nursery.json")).unwrap();
    let files = [
        ("cut.nq", all_but_last),
        ("torn.ttl", "<urn:a> <urn:b> \"c".to_owned()),
        ("two.nq", before.clone() + &export(&other, "nquads")),
        ("foreign.ttl", "<urn:a> <urn:b> <urn:c> .".to_owned()),
        ("deep.jsonld", "{\"urn:a\":".repeat(100_000)),
        ("torn.json", json[..40].to_owned()),
        ("empty.json", r#"{"states": []}"#.to_owned()),
        ("nameless.json", r#"{"states": [{"id": "a"}]}"#.to_owned()),
    ];
    let said = files.map(|(name, text)| {
        sandbox.write(name, text);
        format!("$ pwg import {name}\n{}", sandbox.run(&["import", name]))
    });
    insta::assert_snapshot!(said.join("\n\n"));
    assert_eq!(export(&sandbox, "nquads"), before);
}
