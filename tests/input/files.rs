//! Each kind of file, as editors save it and as people get it wrong.

use std::fs::File;

use serde_json::{Value, json};

use super::assert_says;
use crate::support::{Sandbox, repo};

const FLOW: &str = r#"{
  "name": "árbol",
  "inputs": {"kind": {"enum": ["café", "請求書"]}},
  "steps": [{"op": "log", "message": "${kind}"}]
}"#;

const SITES: &str = r#"{"sites": [{
  "name": "nursery",
  "start": "nursery.test",
  "goals": [{"text": "add a plant", "expect": {"url": "^/plants/new"}}]
}]}"#;

/// Commands that read `given.json` as each kind of JSON file.
const FLOW_READER: &[&str] = &["flow", "validate", "given.json"];
const LOGIN_READER: &[&str] = &["login", "--config", "given.json"];
const SITES_READER: &[&str] = &["audit", "--stored", "--sites", "given.json"];
const GRAPH_READER: &[&str] = &["query", "list_forms", "--graph", "given.json"];

/// A text as it is, and as other editors and shells save it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}\r\n\r\n", text.replace('\n', " \t\r\n"));
    let units = || windows.encode_utf16();
    vec![
        text.into(),
        windows.clone().into(),
        format!("\u{feff}{windows}").into(),
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn every_kind_of_file_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::with_nursery();
    let graph = std::fs::read_to_string(repo("fixtures/graphs/nursery.json")).unwrap();
    let turtle = sandbox.run(&["export", "--format", "turtle"]).success().stdout;
    let login = "{\n\"localhost\": {\"url\": \"localhost/in\", \"username\": \"Zoë\"}\n}";
    let query = "# 木\nSELECT ?word {\nBIND(\"árbol\" AS ?word)\n}";
    for (name, text, command, result) in [
        ("given.json", FLOW, FLOW_READER, "árbol"),
        ("given.json", FLOW, &["flow", "schema", "-"], "請求書"),
        ("given.json", login, LOGIN_READER, "Zoë"),
        ("given.json", SITES, SITES_READER, "No regression"),
        ("given.json", &graph, GRAPH_READER, "Add plant"),
        ("given.ttl", &turtle, &["howto", "add a plant", "--graph", "given.ttl"], "Sand | Loam"),
        ("given.rq", query, &["sparql", "given.rq"], "árbol"),
        ("given.rq", query, &["sparql", "-"], "árbol"),
    ] {
        for bytes in as_saved(text) {
            let input = File::open(sandbox.write(name, &bytes)).unwrap();
            let output = sandbox.finish(sandbox.command(command).stdin(input));
            assert!(output.to_string().contains(result), "{command:?} {bytes:x?}: {output}");
        }
    }
}

#[test]
fn a_piped_secret_is_its_first_line_however_the_shell_encodes_it() {
    for bytes in [&b"\xef\xbb\xbfhush\r\nmore\r\n"[..], b"\xff\xfeh\0u\0s\0h\0\r\0\n\0"] {
        let sandbox = Sandbox::new();
        let input = File::open(sandbox.write("value", bytes)).unwrap();
        let mut set = sandbox.command(&["secret", "set", "pin", "--origin", "localhost"]);
        sandbox.finish(set.stdin(input)).success();
        let steps = json!([{"op": "log", "message": "say hush now"}]);
        sandbox.write("flow.json", json!({"name": "f", "steps": steps}).to_string());
        let output = sandbox.run(&["flow", "run", "flow.json"]).success();
        assert!(output.stdout.contains(" now") && !output.stdout.contains("hush"), "{output}");
    }
}

#[test]
fn broken_json_is_refused_with_its_file_place_and_cause() {
    let sandbox = Sandbox::with_nursery();
    let golden: &[&str] = &["diff", "--golden", "given.json"];
    for (bytes, cause) in [
        (&b" \n"[..], "it is empty"),
        ("{\n\"é\": 1,}".as_bytes(), "line 2, column 8: trailing comma"),
        ("{\n “name”: 1}".as_bytes(), "line 2, column 2: key must be a string"),
        ("{\"a\":\u{a0}1}".as_bytes(), "line 1, column 6: expected value"),
        ("{\u{200b}}".as_bytes(), "line 1, column 2: key must be a string"),
        (b"{\n// why\n}", "line 2, column 1: key must be a string"),
        (b"{'a': 1}", "line 1, column 2: key must be a string"),
        (br#"{"a": "C:\Users"}"#, "line 1, column 11: invalid escape"),
        (b"{\"a\": [1", "line 1, column 8: it ends before"),
        (b"{\n\"caf\xe9\": 1}", "line 2 is not text in UTF-8"),
        (b"{\0}\0", "line 1 is not text in UTF-8"),
    ] {
        sandbox.write("given.json", bytes);
        for command in [FLOW_READER, LOGIN_READER, SITES_READER, GRAPH_READER, golden] {
            assert_says(&sandbox.run(command), &["given.json", cause]);
        }
    }
    std::fs::remove_file(sandbox.path("given.json")).unwrap();
    std::fs::create_dir(sandbox.path("given.json")).unwrap();
    for command in [FLOW_READER, LOGIN_READER, SITES_READER, GRAPH_READER] {
        assert_says(&sandbox.run(command), &["given.json", "directory"]);
    }
}

#[test]
fn a_key_can_serve_as_a_comment() {
    let sandbox = Sandbox::new();
    sandbox.write("given.json", FLOW.replacen('{', r#"{"_note": 1, "_note": 2,"#, 1));
    sandbox.run(FLOW_READER).success();
    let noted = json!({"name": "f", "_host": "", "inputs": {"_": "None yet"},
        "capabilities": {"//": "None"}, "steps": [{"op": "goto", "url": "http://localhost/"}]});
    sandbox.write("given.json", noted.to_string());
    let verdict = sandbox.run(FLOW_READER).success().json();
    assert_eq!(verdict["warnings"], json!([]));
}

#[test]
fn a_wrong_key_or_value_is_named() {
    let sandbox = Sandbox::with_nursery();
    let login = |entry: Value| (LOGIN_READER, json!({"localhost": entry}).to_string());
    let sites = |from: &str, to: &str| (SITES_READER, SITES.replace(from, to));
    for ((command, text), cause) in [
        (login(json!({"url": "localhost", "success_url": "/a"})), r#"mean "successUrl""#),
        (login(json!({"url": "localhost", "userName": "ada"})), r#"mean "username""#),
        (login(json!({"url": "localhost", "username": 1042})), "username: invalid type"),
        (login(json!({"url": "localhost", "Password": "x"})), "holds a password"),
        (login(json!({"url": "/login"})), "url: it is no web URL"),
        (login(json!("ada")), "must be an object"),
        (sites("expect", "expects"), r#"goals[0]: there is no key "expects""#),
        (sites("goals", "gaols"), r#"mean "goals""#),
        (sites(r#""start""#, r#""port": "80", "start""#), "port: invalid type"),
        (sites("^/plants", "(/plants"), "goals[0].expect.url: "),
        (sites(r#"{"sites""#, r#"{"default": {}, "sites""#), r#"mean "defaults""#),
    ] {
        sandbox.write("given.json", text);
        assert_says(&sandbox.run(command), &["given.json", cause]);
    }
    sandbox.write("given.json", FLOW.replace("enum", "enums"));
    let warning = r#"inputs.kind: "enums" is ignored; did you mean "enum"?"#;
    assert_eq!(sandbox.run(FLOW_READER).json()["warnings"], json!([warning]));
}

#[test]
fn a_character_that_a_word_processor_put_in_a_query_is_refused_by_its_line() {
    let sandbox = Sandbox::with_nursery();
    for query in ["ASK {\n?a ?b “c”}", "ASK {\n?a\u{a0}?b ?c}"] {
        sandbox.write("given.rq", query);
        assert_says(&sandbox.run(&["sparql", "given.rq"]), &["a mistake", "line 2"]);
    }
}

#[test]
fn an_accent_is_the_same_composed_or_not() {
    let sandbox = Sandbox::new();
    let graph = std::fs::read_to_string(repo("fixtures/graphs/nursery.json")).unwrap();
    for (stored, typed) in [("café", "cafe\u{301}"), ("cafe\u{301}", "café")] {
        sandbox.write("graph.json", graph.replace("Add plant", &format!("Add {stored}")));
        for flag in [format!("--match=^Add {typed}$"), format!("--goal=add a {typed}")] {
            let answer = sandbox.run(&["query", "howto", "--graph", "graph.json", &flag]).json();
            assert_eq!(answer["results"][0]["trigger_label"], format!("Add {stored}"), "{flag}");
        }
    }
    sandbox.write("given.json", FLOW);
    let run = sandbox.run(&["flow", "run", "given.json", "--input", "kind=cafe\u{301}"]).success();
    assert!(run.stdout.contains("café"), "{run}");
}
