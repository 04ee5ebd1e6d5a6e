//! `pwg export` and `pwg import`, on a graph whose texts try to be more than text.

mod import;
mod neo4j;
mod readers;

use serde_json::{Value, json};

use crate::support::{Reply, Sandbox, Server};

/// Each is a page's title, a link, a field's label and option, and a row. The last two hold
/// characters that not every format can.
const TEXTS: [&str; 11] = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(2)> &amp; ]]>",
    r#"a"]; s9 -> s8 [label="b\"#,
    r#"x"}]) DETACH DELETE n; // '` $p"#,
    r"\u0022 \\u0027 \N \l",
    "=cmd|' /C calc'!A0",
    "@SUM(1,2); -3",
    "end --> **b** %% #35; é日本 😀",
    "one␟two",
    "line\r\nbreak\ttab",
    "\0nul \x1b[2J \u{9b} \u{ffff} \u{2028}end",
];

/// The texts with no control character.
fn plain_texts() -> &'static [&'static str] {
    &TEXTS[..TEXTS.len() - 2]
}

/// A chain of pages, each with a dialog, and a link back to the start.
fn odd_graph() -> Value {
    let (mut states, mut edges, mut triggers) = (Vec::new(), Vec::new(), Vec::new());
    let id = |at: usize| format!("{at} {}", TEXTS[at]);
    for (at, text) in TEXTS.iter().enumerate() {
        let rows = json!([{"kind": "table", "items": [{"t": text}, {"cells": [text, "", text]}]}]);
        let url = format!("https://odd.test/{at}");
        states.push(json!({"id": id(at), "url": url, "title": text, "collections": rows}));
        for to in [0, (at + 1) % TEXTS.len()] {
            edges.push(json!({"from": id(at), "to": id(to), "label": TEXTS[to], "kind": "link"}));
        }
        let field =
            json!({"label": text, "type": "select", "required": true, "options": [text, "b"]});
        triggers.push(json!({"label": "Add", "state": id(at), "form": {"fields": [field]}}));
    }
    json!({"meta": {"host": "odd.test"}, "states": states, "edges": edges, "triggers": triggers})
}

/// A sandbox that holds the site `odd.test`.
fn odd_site() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("odd.json", odd_graph().to_string());
    sandbox.run(&["import", "odd.json"]).success();
    sandbox
}

fn export(sandbox: &Sandbox, format: &str) -> String {
    sandbox.run(&["export", "--format", format]).success().stdout
}

#[test]
fn a_file_gets_what_stdout_gets_and_its_extension_tells_the_format() {
    let sandbox = odd_site();
    let result = sandbox.run(&["export", "--out", "new/map.MMD", "--json"]).success().json();
    assert_eq!(result, json!({"status": "ok", "output_path": "new/map.MMD"}));
    let written = std::fs::read_to_string(sandbox.path("new/map.MMD")).unwrap();
    assert_eq!(written, export(&sandbox, "mermaid"));
}

#[test]
fn a_failed_export_says_why_and_leaves_the_earlier_file() {
    let sandbox = odd_site();
    let kept = sandbox.write("kept.ttl", "earlier");
    sandbox.write("other.json", "{}");
    let calls: [&[&str]; 5] = [
        &["export"],
        &["export", "--format", "csv"],
        &["export", "--out", "kept.ttl", "--graph", "other.json"],
        &["export", "--out", "kept.ttl/site.ttl"],
        &["export", "--out", "home", "--format", "dot"],
    ];
    let said = calls.map(|call| format!("$ pwg {}\n{}", call.join(" "), sandbox.run(call)));
    insta::assert_snapshot!(said.join("\n\n"));
    assert_eq!(std::fs::read_to_string(kept).unwrap(), "earlier");
}

#[test]
fn mermaid_labels_hold_no_sign_and_a_large_site_is_cut_to_what_it_draws() {
    let sandbox = odd_site();
    let drawing = export(&sandbox, "mermaid");
    let labels = Vec::from_iter(drawing.split('"').skip(1).step_by(2));
    assert!(labels.contains(&"#64;SUM#40;1#44;2#41;#59; #45;3"), "{drawing}");
    let is_sign = |c: char| c.is_control() || (c.is_ascii_punctuation() && !"#;".contains(c));
    assert!(!labels.concat().contains(is_sign), "{drawing}");

    let nodes = (0..600).map(|at| json!({"id": at.to_string(), "title": format!("Page {at}")}));
    let edges = (1..600).map(|at| json!({"source": "0", "target": at.to_string()}));
    let graph = json!({"nodes": Vec::from_iter(nodes), "edges": Vec::from_iter(edges)});
    sandbox.write("large.json", graph.to_string());
    let large = sandbox.run(&["export", "--graph", "large.json", "--format", "mermaid"]).success();
    assert_eq!(large.stdout.matches("-->").count(), 499);
    assert!(large.stdout.contains("Left out: 100 states"), "{large}");
}

#[test]
fn signing_out_is_site_wide_in_the_viewer_even_if_its_url_differs_on_each_page() {
    let site = Server::new(|request| {
        let path = ["/", "/sheds"].into_iter().find(|&path| path == request.path)?;
        let links = format!("<a href=/sheds>Sheds</a> <a href='/logout?from={path}'>Log out</a>");
        Some(Reply::html(format!("<h1>At {path}</h1>{links}")))
    });
    let sandbox = Sandbox::new();
    sandbox.run(&["crawl", &site.url("/")]).success();
    let page = export(&sandbox, "html");
    let drawn = |site_wide| {
        page.matches(&format!(r#""name":"Log out","to":null,"siteWide":{site_wide}"#)).count()
    };
    assert_eq!((drawn(true), drawn(false)), (2, 0));
}
