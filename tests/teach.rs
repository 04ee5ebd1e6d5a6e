//! `pwg teach`, and the other ways in which phrases are taught.

use serde_json::{Value, json};

use crate::support::{Sandbox, repo};

fn phrases(sandbox: &Sandbox) -> Value {
    sandbox.run(&["teach", "--list", "--json"]).success().json()["phrases"].take()
}

fn action_for(sandbox: &Sandbox, goal: &str) -> Value {
    sandbox.run(&["howto", goal, "--json"]).json()["results"][0]["action_id"].clone()
}

#[test]
fn a_phrase_outlasts_a_new_snapshot_and_moves_through_a_file() {
    let sandbox = Sandbox::with_nursery();
    assert_eq!(action_for(&sandbox, "pot a seedling"), Value::Null);
    sandbox.run(&["teach", " pot a  seedling", "--action", "list_plants"]).success();
    sandbox.run(&["teach", "Pot a seedling", "--action", "create_plant"]).success();
    sandbox.run(&["teach", "view orders", "--no-answer"]).success();
    let graph = repo("fixtures/graphs/nursery.json");
    sandbox.run(&["import", graph.to_str().unwrap(), "--host", "nursery.test"]).success();
    assert_eq!(action_for(&sandbox, "how do I pot seedlings?"), "create_plant");
    assert_eq!(sandbox.run(&["howto", "view orders"]).code, 2);

    let all = json!([
        {"phrase": "Pot a seedling", "action": "create_plant"},
        {"phrase": "view orders", "no_answer": true},
    ]);
    assert_eq!(phrases(&sandbox), all);
    sandbox.run(&["teach", "--export", "phrases.json"]).success();
    let other = Sandbox::with_nursery();
    other.write(
        "kept.json",
        format!("\u{feff}{}", sandbox.read("phrases.json").replace('\n', "\r\n")),
    );
    other.run(&["teach", "--import", "kept.json"]).success();
    assert_eq!(phrases(&other), all);

    other.run(&["teach", "pot a seedling", "--remove"]).success();
    assert_eq!(action_for(&other, "pot a seedling"), Value::Null);
    assert_eq!(other.run(&["teach", "pot a seedling", "--remove"]).code, 2);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let sandbox = Sandbox::with_nursery();
    sandbox.write(
        "half.json",
        r#"{"phrases": [{"phrase": "a", "no_answer": true}, {"phrase": "b"}]}"#,
    );
    sandbox.write("typo.json", r#"{"phrases": [{"phrase": "a", "acton": "view_home"}]}"#);
    for (args, cause) in [
        (&["pot", "--action", "create_plnt"][..], "create_plant"),
        (&["pot"], "--action or --no-answer"),
        (&["?!", "--no-answer"], "no word"),
        (&["--action", "create_plant"], "no phrase"),
        (&["--import", "half.json"], "“b” needs"),
        (&["--import", "typo.json"], "acton"),
    ] {
        let failed = sandbox.run(&[&["teach"], args].concat());
        assert!(failed.code != 0 && failed.stderr.contains(cause), "{failed}");
    }
    assert_eq!(phrases(&sandbox), json!([]));
}

#[test]
fn a_damaged_file_of_phrases_warns_and_is_not_overwritten() {
    let sandbox = Sandbox::with_nursery();
    sandbox.run(&["teach", "pot", "--no-answer"]).success();
    let file = "home/sites/nursery.test/phrases.json";
    sandbox.write(file, "{\"phrases\": [");
    let answered = sandbox.run(&["howto", "add a plant"]).success();
    assert!(answered.stderr.contains("no taught phrase is used"), "{answered}");
    assert!(
        sandbox.run(&["teach", "sow", "--no-answer"]).stderr.contains("phrases.json is damaged")
    );
    assert_eq!(sandbox.read(file), "{\"phrases\": [");
}

#[test]
fn a_tool_caller_teaches_and_lists() {
    let sandbox = Sandbox::with_nursery();
    let taught = sandbox.run(&["call", "teach", "--phrase=pot it", "--action=create_plant"]).json();
    assert_eq!(taught["done"], "taught");
    assert_eq!(sandbox.run(&["call", "teach"]).json()["phrases"], taught["phrases"]);
}

#[test]
fn a_choice_is_picked_at_a_terminal_and_remembered() {
    let sandbox = Sandbox::with_nursery();
    let missed = sandbox.run(&["howto", "water a plant", "--json"]).json();
    let second = &missed["low_confidence"][1];
    let shown = sandbox.run_at_terminal(&["howto", "water a plant"], &["9", "2", "y"]);
    assert!(
        shown.contains("Did you mean") && shown.contains("Go to https://nursery.test"),
        "{shown}"
    );
    let (action, control) = (&second["action_id"], &second["trigger_label"]);
    let taught = json!([{"phrase": "water a plant", "action": action, "control": control}]);
    assert_eq!(phrases(&sandbox), taught);
    assert!(
        sandbox.run(&["cache", "clear", "nursery.test"]).stdout.contains("and 1 taught phrase")
    );
}

#[test]
fn the_self_test_teaches_what_was_judged() {
    let sandbox = Sandbox::with_nursery();
    let typed = [
        &["add a plant", "y"][..],
        &["pot a seedling", "n", "It can", "create_plant"],
        &["view orders", "n", "Those are invoices", "-"],
        &["list plants", ""],
        &["book a flight", "y"],
        &[""],
    ];
    let shown = sandbox.run_at_terminal(&["test", "--out", "report.html"], &typed.concat());
    assert!(shown.contains("Taught 3 phrases"), "{shown}");
    let expected = json!([
        {"phrase": "add a plant", "action": "create_plant", "control": "Add plant"},
        {"phrase": "pot a seedling", "action": "create_plant", "control": "Add plant"},
        {"phrase": "view orders", "no_answer": true},
    ]);
    assert_eq!(phrases(&sandbox), expected);
}
