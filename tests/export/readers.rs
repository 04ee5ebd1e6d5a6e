//! What rdflib, networkx, Graphviz and a CSV reader make of the exports.

use serde_json::{Value, json};

use super::{TEXTS, export, odd_site, plain_texts};
use crate::support::{Sandbox, python, repo};

fn read(sandbox: &Sandbox, format: &str) -> Value {
    sandbox.run(&["export", "--format", format, "--out", format]).success();
    let mut reader = sandbox.program(python("readers"));
    reader.arg(repo("tests/readers/read.py")).args([format, format]);
    serde_json::from_str(&sandbox.finish(&mut reader).success().stdout).unwrap()
}

#[test]
fn rdflib_reads_every_statement_and_what_it_writes_imports_as_the_same_graph() {
    let sandbox = odd_site();
    let quads = export(&sandbox, "nquads");
    for format in ["turtle", "nquads", "jsonld"] {
        let found = read(&sandbox, format);
        assert_eq!(found["statements"], quads.lines().count(), "{format}");
        for text in TEXTS {
            assert!(found["texts"].as_array().unwrap().contains(&json!(text)), "{format}: {text}");
        }
        let other = Sandbox::new();
        let again = sandbox.path(&format!("{format}.again"));
        other.run(&["import", again.to_str().unwrap()]).success();
        assert_eq!(export(&other, "nquads"), quads, "{format}");
    }
}

#[test]
fn networkx_reads_typed_values_and_finds_the_same_depths() {
    let found = read(&odd_site(), "graphml");
    let nodes = found["nodes"].as_array().unwrap();
    let labelled =
        |label: &str| Vec::from_iter(nodes.iter().filter(|node| node["labels"] == label));
    let (states, fields) = (labelled(":Pwg:State"), labelled(":Pwg:Field"));
    assert_eq!((states.len(), fields.len()), (2 * TEXTS.len(), TEXTS.len()));
    assert!(
        states.iter().all(|state| state["depth"].is_u64() && state["depth"] == state["clicks"])
    );
    for text in plain_texts() {
        let field = fields.iter().find(|field| field["name"] == *text).expect(text);
        assert_eq!(field["required"], true);
        assert_eq!(field["options"], json!([text, "b"]).to_string());
    }
    assert!(fields.iter().any(|field| field["name"] == "line␍\nbreak\ttab"));
}

#[test]
fn graphviz_draws_each_title_as_it_is() {
    let sandbox = odd_site();
    sandbox.run(&["export", "--out", "site.dot"]).success();
    let drawn =
        sandbox.finish(sandbox.program("dot").args(["-Tjson", "site.dot"])).success().json();
    let nodes = drawn["objects"].as_array().unwrap();
    assert_eq!(nodes.len(), 2 * TEXTS.len());
    let strokes = nodes.iter().flat_map(|node| node["_ldraw_"].as_array().unwrap());
    let labels = Vec::from_iter(strokes.filter_map(|stroke| stroke["text"].as_str()));
    for text in plain_texts() {
        assert!(labels.contains(text), "{text} in {labels:?}");
    }
    // One edge for each route's last click. The links back to the start are site-wide.
    assert_eq!(drawn["edges"].as_array().unwrap().len(), nodes.len() - 1);
}

#[test]
fn no_csv_cell_is_a_formula_or_holds_an_escape() {
    let sandbox = odd_site();
    sandbox.run(&["export", "--format", "csv", "--out", "bulk"]).success();
    let files = std::fs::read_dir(sandbox.path("bulk")).unwrap().map(|file| file.unwrap().path());
    let mut cells = Vec::new();
    for file in files.filter(|file| file.extension().unwrap() == "csv") {
        for row in csv::Reader::from_path(file).unwrap().records() {
            cells.extend(row.unwrap().iter().map(str::to_owned));
        }
    }
    assert!(cells.contains(&format!("'{}", TEXTS[5])));
    for cell in cells {
        assert!(
            !cell.starts_with(['=', '+', '-', '@']) && !cell.contains(['\0', '\x1b']),
            "{cell}"
        );
    }
}
