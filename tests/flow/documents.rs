//! What needs no browser: validation, inputs, variables, limits and dry runs.

use serde_json::{Value, json};

use super::{download_all, pwg_flow, run, told};
use crate::support::Sandbox;

fn flow(steps: Value) -> Value {
    json!({"name": "trial", "steps": steps})
}

fn log(message: &str) -> Value {
    json!({"op": "log", "message": message})
}

fn with_inputs(steps: Value) -> Value {
    let inputs = json!({
        "size": {"enum": ["s", "l"], "required": true, "description": "How big"},
        "count": {"type": "integer"},
        "rate": {"type": "number", "default": 1.5},
        "gift": {"type": "boolean"},
        "scan": {"type": "file"},
    });
    json!({"name": "trial", "inputs": inputs, "steps": steps})
}

#[test]
fn each_fault_is_named_with_its_path() {
    let nested = (0..6).fold(log("deep"), |step, _| json!({"op": "paginate", "body": [step]}));
    let set = json!({"op": "set", "var": "inner", "value": 1});
    let documents = [
        json!([]),
        json!({"steps": [log("a")]}),
        flow(json!([])),
        flow(json!([log("a"), {"op": "paginate", "body": [{"op": "dowload"}]}])),
        flow(json!([{"op": "click", "selctor": "a"}])),
        flow(json!([{"op": "fill", "label": "Name"}])),
        flow(json!([{"op": "paginate"}])),
        flow(json!([{"op": "wait", "ms": -1}])),
        flow(json!([{"op": "for_each", "match": {"kind": "links"}, "body": [log("a")]}])),
        flow(json!([{"op": "goto", "match": "(add"}])),
        flow(json!([{"op": "paginate", "body": [log("${pgae}")]}])),
        flow(json!([{"op": "paginate", "body": [set]}, log("${inner}")])),
        flow(json!([{"op": "upload", "selector": "input", "file": "a"}])),
        flow(json!([{"op": "do", "goal": "add a plant", "submit": true}])),
        flow(json!([nested])),
        flow(vec![log("a"); 501].into()),
        json!({"name": "a", "capabilities": {"allow_sumbit": true}, "steps": [log("a")]}),
        json!({"name": "a", "inputs": {"n": {"type": "int"}}, "steps": [log("a")]}),
        json!({"name": "a", "inputs": {"n": {"type": "integer", "default": "x"}}, "steps": [log("a")]}),
    ];
    let sandbox = Sandbox::new();
    let verdicts = documents.iter().map(|document| {
        let output = pwg_flow(&sandbox, "validate", document, &[]);
        let verdict = output.json();
        assert_eq!((output.code, &verdict["status"]), (1, &json!("invalid")), "{output}");
        format!("{}: {}\n", verdict["path"].as_str().unwrap(), verdict["error"].as_str().unwrap())
    });
    insta::assert_snapshot!(verdicts.collect::<String>());
}

#[test]
fn the_format_has_every_op_and_a_valid_example_however_it_is_saved() {
    let sandbox = Sandbox::new();
    let format = sandbox.run(&["flow", "schema"]).success().json();
    assert_eq!(format["ops"].as_array().unwrap().len(), 14);
    let text = format!("\u{feff}{:#}", format["example"]).replace('\n', "\r\n");
    sandbox.write("wide.json", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    let capabilities =
        json!({"allow_submit": false, "allow_upload": false, "allow_download": true});
    assert_eq!(
        sandbox.run(&["flow", "validate", "wide.json"]).success().json(),
        json!({"status": "ok", "name": "invoices", "host": "shop.example", "steps": 2, "capabilities": capabilities, "inputs": ["year"], "warnings": []})
    );
}

#[test]
fn a_goal_that_matches_nothing_and_a_misspelt_key_are_warned_of() {
    let steps = json!([
        {"op": "goto", "goal": "add a plant", "description": "ignored"},
        {"op": "do", "goal": "addplent"},
        {"op": "paginate", "max_page": 2, "body": [{"op": "goto", "goal": "${page}"}]},
    ]);
    let document = json!({"name": "trial", "host": "nursery.test", "steps": steps});
    let verdict = pwg_flow(&Sandbox::with_nursery(), "validate", &document, &[]).success().json();
    insta::assert_json_snapshot!(verdict["warnings"]);
}

#[test]
fn inputs_have_a_schema() {
    let schema = pwg_flow(&Sandbox::new(), "schema", &with_inputs(json!([log("a")])), &[]);
    let properties = json!({
        "size": {"type": "string", "description": "How big", "enum": ["s", "l"]},
        "count": {"type": "integer"},
        "rate": {"type": "number", "default": 1.5},
        "gift": {"type": "boolean"},
        "scan": {"type": "string", "format": "path"},
    });
    assert_eq!(
        schema.success().json(),
        json!({"type": "object", "properties": properties, "additionalProperties": false, "required": ["size"]})
    );
}

#[test]
fn variables_keep_their_types_and_an_omitted_input_is_no_text() {
    let document = with_inputs(json!([
        log("[${count}] ${rate} ${gift} ${run.name} ${ not one } $size"),
        {"op": "set", "var": "box", "value": {"rate": "${rate}", "said": ["${size}"]}},
        log("${box.rate} of ${box}"),
        {"op": "fill", "label": "Count", "value": "${count}"},
        log("${box.weight}"),
    ]));
    let record = run(&Sandbox::new(), &document, &["--input=size=l", "--input=gift=TRUE"]);
    assert_eq!(
        told(&record, "log", "message")[..2],
        ["[] 1.5 true trial ${ not one } $size", r#"1.5 of {"rate":1.5,"said":["l"]}"#]
    );
    assert_eq!(told(&record, "fill", "status"), ["skipped"]);
    assert_eq!(record["aborted"], "steps[4]: ${box.weight} names no key; there are: rate, said");
}

#[test]
fn a_value_is_never_read_as_a_reference() {
    let document = json!({"name": "a", "inputs": {"a": {}, "b": {}}, "steps": [log("${a}!")]});
    let record = run(&Sandbox::new(), &document, &["--input=a=${b}", "--input=b=secret"]);
    assert_eq!(told(&record, "log", "message"), ["${b}!"]);
}

#[test]
fn wrong_inputs_and_flags_are_refused_before_any_step() {
    let (sandbox, document) = (Sandbox::new(), with_inputs(json!([log("a")])));
    for (flags, code, status, path) in [
        (&[][..], 1, "invalid", "inputs.size"),
        (&["--input=size=m"], 1, "invalid", "inputs.size"),
        (&["--input=size=s", "--input=count=1.5"], 1, "invalid", "inputs.count"),
        (&["--input=size=s", "--input=rate=nan"], 1, "invalid", "inputs.rate"),
        (&["--input=size=s", "--input=scan=absent.pdf"], 1, "invalid", "inputs.scan"),
        (&["--input=size=s", "--input=colour=red"], 1, "invalid", "inputs.colour"),
        (&["--input=size"], 1, "invalid", "inputs"),
        (&["--input=size=s", "--scope=../up"], 2, "invalid_scope", ""),
        (&["--input=size=s", "--scope=.."], 2, "invalid_scope", ""),
        (&["--input=size=s", "--host=absent.test"], 2, "no_cache_for_host", ""),
    ] {
        let output =
            pwg_flow(&sandbox, "run", &document, &[flags, &["--json", "--jsonl"]].concat());
        let line = output.json();
        assert_eq!(
            (output.code, &line["type"], &line["status"]),
            (code, &json!("result"), &json!(status))
        );
        assert_eq!(line["path"].as_str().unwrap_or_default(), path, "{output}");
    }
}

#[test]
fn a_value_cannot_grow_without_end() {
    let double = json!({"op": "set", "var": "a", "value": "${a}${a}"});
    let steps = [vec![json!({"op": "set", "var": "a", "value": "a"})], vec![double; 60]].concat();
    let record = run(&Sandbox::new(), &flow(steps.into()), &[]);
    assert_eq!(record["aborted"], "steps[22]: the value of a is too large");
}

#[test]
fn goto_loads_only_web_pages_of_the_flows_host() {
    let sandbox = Sandbox::new();
    for (host, url, status) in [
        ("*.nursery.test", "https://www.Nursery.test:8443/a", "ok"),
        ("nursery.test:81", "http://nursery.test:82/", "aborted"),
        ("nursery.test", "http://nursery.test@other.test/", "aborted"),
        ("*", "file:///absent", "aborted"),
    ] {
        let document = json!({"name": "a", "host": host, "steps": [{"op": "goto", "url": url}]});
        assert_eq!(run(&sandbox, &document, &["--dry-run"])["status"], status, "{url}");
    }
}

#[test]
fn a_dry_run_shows_each_step_once_with_no_browser_and_no_files() {
    let mut sandbox = Sandbox::with_nursery();
    sandbox.set_env("PWG_BROWSER", sandbox.path("no-browser"));
    let steps = json!([
        {"op": "goto", "goal": "add a plant"},
        download_all()[0],
        {"op": "do", "goal": "add a plant"},
        {"op": "do", "goal": "add a plant", "submit": true},
    ]);
    let document = json!({"name": "trial", "capabilities": {"allow_submit": true}, "steps": steps});
    let flags = ["--dry-run", "--host=nursery.test"];
    insta::assert_snapshot!(pwg_flow(&sandbox, "run", &document, &flags).success());
    assert!(!sandbox.path("home/artifacts").exists() && !sandbox.path("home/runs").exists());
    let unaimed = run(&sandbox, &document, &["--dry-run"]);
    assert!(unaimed["aborted"].as_str().unwrap().starts_with("steps[0]: a goal needs a graph"));
}

#[test]
fn a_small_document_cannot_ask_for_much_memory() {
    let set = json!({"op": "set", "var": "a", "value": "x".repeat(100_000)});
    let once = flow(json!([set, log(&"${a}".repeat(100))]));
    let often = flow([vec![set], vec![log(&"${a}".repeat(30)); 20]].concat().into());
    for (document, said) in [(once, "too large"), (often, "logs at most")] {
        let record = run(&Sandbox::new(), &document, &["--dry-run"]);
        assert!(record["aborted"].as_str().unwrap().contains(said));
    }
}

#[test]
fn copies_of_a_large_variable_are_limited() {
    let set = |name: &str, value: Value| json!({"op": "set", "var": name, "value": value});
    let copies = (0..100).map(|number| set(&format!("copy{number}"), json!("${a}")));
    let mut texts = vec![set("a", json!("x".repeat(1000))), set("a", json!("${a}".repeat(1000)))];
    texts.extend(copies);
    // Short as JSON, but each item takes room in memory.
    let list = |length| set("a", json!(vec!["${a}"; length]));
    let lists = vec![set("a", json!(0)), list(1000), list(1000)];
    for (steps, said) in [
        (texts, "the run's variables would take over 64 MB"),
        (lists, "steps[2]: its variables are too large, at over 32 MB in memory"),
    ] {
        let record = run(&Sandbox::new(), &flow(steps.into()), &["--dry-run"]);
        assert!(record["aborted"].as_str().unwrap().contains(said), "{}", record["aborted"]);
    }
}

#[test]
fn a_placeholder_is_filled_in_or_refused_unless_it_resembles_no_variable() {
    let sandbox = Sandbox::new();
    let check = |value: &str| {
        let mut document = flow(json!([{"op": "fill", "label": "Name", "value": value}]));
        document["inputs"] = json!({"Kiln name": {}, "size": {}, "a {b}": {}, "n": {}});
        pwg_flow(&sandbox, "validate", &document, &[]).json()
    };
    assert_eq!(check("${Kiln name}")["warnings"], json!([]));
    for (value, said) in [
        ("${kiln-name}", "did you mean \"Kiln name\"?"),
        ("${ size }", "did you mean \"size\"?"),
        ("${a {b}}", "give it a name without braces"),
    ] {
        let refused = check(value);
        assert_eq!([&refused["status"], &refused["path"]], ["invalid", "steps[0]"], "{value}");
        assert!(refused["error"].as_str().unwrap().ends_with(said), "{refused}");
    }
    assert_eq!(check("${size | upper}")["status"], "ok");
    assert_eq!(
        check("${1}")["warnings"],
        json!(["steps[0]: ${1} is no variable, so it stays as text"])
    );
}
