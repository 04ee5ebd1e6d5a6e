//! Stored data under concurrent writers, on a full disk, and after damage.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sparql::each;
use crate::stored::format_1;
use crate::support::{Output, Sandbox};
use crate::surfaces::clients::Served;

const HOST: &str = "127.0.0.1:8000";
const SITE: &str = "home/sites/127.0.0.1+8000";
const OLDER: &str = "2-20261225T171604Z";
const NEWER: &str = "4-20261225T171607Z";

fn path(sandbox: &Sandbox, name: &str) -> PathBuf {
    sandbox.path(SITE).join(name)
}

/// A line of the log that adds a page.
fn record(id: &str) -> String {
    let state = json!({"id": id, "url": format!("http://{HOST}/{id}"), "title": id});
    let time = json!({"secs_since_epoch": 86400, "nanos_since_epoch": 0});
    let record = json!({"by": "person", "at": time, "snapshot": 4, "change": {"states": [state]}});
    format!("{record}\n")
}

fn append_to_log(sandbox: &Sandbox, text: &str) {
    let mut log = File::options().append(true).open(path(sandbox, "recorded.jsonl")).unwrap();
    log.write_all(text.as_bytes()).unwrap();
}

/// Runs `pwg` where no file can grow, as on a full disk.
fn on_full_disk(sandbox: &Sandbox, args: &[&str]) -> Output {
    let script = r#"trap '' XFSZ; ulimit -S -f 0; exec pwg "$@""#;
    sandbox.finish(sandbox.program("sh").args(["-c", script, "sh"]).args(args))
}

fn has_page(run: impl Fn(&[&str]) -> Output, name: &str) -> bool {
    let query = format!("ASK {{ [] schema:url 'http://{HOST}/{name}' }}");
    run(&["sparql", "--json", &query]).json()["rows"][0]["boolean"].as_bool().unwrap()
}

/// Asserts that each kind of query succeeds, and warns with these words.
#[track_caller]
fn assert_all_warn(run: impl Fn(&[&str]) -> Output, words: &str) {
    let host = format!("--host={HOST}");
    for args in [
        &["query", "howto", &host, "--goal=add a tool"][..],
        &["query", "find_content", &host, "--text=Okafor"],
        &["query", "link_paths", &host, "--from=index", "--to=tools"],
        &["query", "list_forms", &host],
        &["query", "list_content", &host],
        &["query", "graph_summary", &host],
        &["query", "find_content_hosts", "--text=Okafor"],
        &["query", "list_content_hosts"],
        &["query", "sparql", "--all-hosts", "--query=ASK {}"],
        &["call", "emit", &host, "--goal=add a tool", "--format=markdown"],
        &["states", "list", "--json"],
    ] {
        let warnings = run(args).success().json()["warnings"].clone();
        let count = warnings.to_string().matches(words).count();
        assert_eq!(count, 1, "{args:?}: {warnings}");
    }
    for args in [
        &["howto", "add a tool"][..],
        &["howto", "--list"],
        &["find", "Okafor"],
        &["find", "Okafor", "--all-hosts"],
        &["sparql", "--format=csv", "tables"],
        &["states", "list"],
        &["export", "--format=turtle"],
        &["cache", "list"],
    ] {
        let output = run(args).success();
        assert!(output.stderr.contains(words) && !output.stdout.is_empty(), "{args:?}: {output}");
    }
}

#[test]
fn concurrent_pins_are_all_kept() {
    let sandbox = &format_1();
    let tags: Vec<_> = (0..12).map(|number| format!("tag{number}")).collect();
    std::thread::scope(|scope| {
        for tag in &tags {
            scope.spawn(move || sandbox.run(&["states", "pin", "bench", "--tag", tag]).success());
        }
    });
    let kept = sandbox.run(&["states", "show", "bench", "--json"]).json()["states"][0].clone();
    let kept = kept["tags"].as_array().unwrap();
    assert!(tags.iter().all(|tag| kept.contains(&json!(tag))), "{kept:?}");
}

#[test]
fn bad_lines_in_the_log_are_named_and_kept_and_the_others_are_used() {
    let sandbox = format_1();
    let run = |args: &[&str]| sandbox.run(args);
    let log = format!("{SITE}/recorded.jsonl");
    let before = sandbox.read(&log);
    let first = before.lines().count() + 1;
    let damaged = format!("{before}not JSON\n{}\n{{\"by\":\"pers", record("shed"));
    sandbox.write(&log, &damaged);
    assert_all_warn(
        run,
        &format!("recorded.jsonl has no valid record on lines {first}, {}", first + 3),
    );
    assert!(has_page(run, "shed"));
    assert_eq!(sandbox.read(&log), damaged);

    // The repaired log has the length of the damaged one.
    let repaired = format!("{before}{}", record("shed"));
    sandbox.write(&log, format!("{repaired:0$}", damaged.len()));
    assert_eq!(run(&["find", "Okafor"]).success().stderr, "");
}

#[test]
fn a_full_disk_leaves_out_only_the_records_that_have_no_view_yet() {
    let sandbox = format_1();
    let run = |args: &[&str]| on_full_disk(&sandbox, args);
    append_to_log(&sandbox, &record("shed"));
    assert_all_warn(run, "the latest records that browsing and replays added");
    assert!(has_page(run, "workshop.html") && !has_page(run, "shed"));
    assert!(!path(&sandbox, "building").exists());
    assert_eq!(
        run(&["doctor", "--json", "--browser=false"]).json()["checks"]["data"]["status"],
        "io_error"
    );
    assert_eq!(
        run(&["states", "pin", "bench", "--tag=lost", "--json"]).json()["status"],
        "io_error"
    );

    fs::remove_dir_all(path(&sandbox, "views")).unwrap();
    let output = run(&["find", "Okafor"]).success();
    assert!(output.stderr.contains("the records that browsing"), "{output}");

    assert!(has_page(|args| sandbox.run(args), "shed"));
    assert_eq!(run(&["find", "Okafor"]).success().stderr, "");
}

#[test]
fn a_site_that_was_only_recorded_answers_whole_on_a_full_disk() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{SITE}/recorded.jsonl"), record("shed"));
    let run = |args: &[&str]| on_full_disk(&sandbox, args);
    assert!(has_page(run, "shed"));
    assert_eq!(each(&run(&["states", "list", "--json"]).json()["states"], "id"), ["shed"]);
}

#[test]
fn the_sparql_endpoint_warns_when_no_view_can_be_stored() {
    let sandbox = format_1();
    append_to_log(&sandbox, &record("shed"));
    // File modes do not bind root. A folder in its place makes the lock fail as a read-only disk does.
    fs::remove_file(path(&sandbox, "views.lock")).ok();
    fs::create_dir(path(&sandbox, "views.lock")).unwrap();
    let served = Served::new(&sandbox, &[]);
    let response = served.send("GET /sparql?query=ASK%7B%7D", &[], "");
    assert_eq!(response.status(), 200);
    let warning = response.headers()["pwg-warning"].to_str().unwrap();
    assert!(warning.contains("are left out") && warning.contains("views.lock"), "{warning}");
}

#[test]
fn a_damaged_snapshot_or_site_does_not_break_the_listings() {
    let sandbox = format_1();
    fs::write(path(&sandbox, &format!("snapshots/{OLDER}/CURRENT")), "torn").unwrap();
    sandbox.write("home/sites/torn.test/snapshots", "a file in place of the folder");
    let row = |output: &Output, name: &str| {
        output.stdout.lines().find(|line| line.starts_with(name)).unwrap().to_owned()
    };
    for (args, sound, damaged) in
        [(&["cache", "history", HOST][..], NEWER, OLDER), (&["cache", "list"], HOST, "torn.test")]
    {
        let output = sandbox.run(args).success();
        assert!(row(&output, sound).contains("complete"), "{output}");
        assert!(row(&output, damaged).contains("unreadable"), "{output}");
        assert!(output.stderr.contains(&format!("warning: {damaged}: ")), "{output}");
    }

    let served = Served::new(&sandbox, &[]);
    let history = served.json(&format!("GET /app/sites/{HOST}/history"), &[], "").1;
    assert_eq!(each(&history["snapshots"], "name"), [NEWER]);
    assert!(history["warnings"][0].as_str().unwrap().contains(OLDER), "{history}");
    let sites = served.json("GET /app/sites", &[], "").1["hosts"].clone();
    assert!(sites[0]["summary"].is_object() && sites[1]["error"].is_string(), "{sites}");
}

#[test]
fn a_damaged_view_is_rebuilt() {
    let sandbox = format_1();
    fs::write(path(&sandbox, &format!("views/{NEWER}+970/CURRENT")), "torn").unwrap();
    let output = sandbox.run(&["states", "show", "bench"]).success();
    assert!(output.stdout.contains("workshop.html") && output.stderr.is_empty(), "{output}");
}

/// What `doctor` says of the sites.
fn checked(sandbox: &Sandbox) -> Value {
    sandbox.run(&["doctor", "--json", "--browser=false"]).json()["checks"]["sites"].clone()
}

#[test]
fn doctor_names_each_damaged_file_and_its_advice_repairs_it() {
    let sandbox = format_1();
    assert_eq!(checked(&sandbox)["status"], "ok");
    let older = format!("snapshots/{OLDER}");
    fs::remove_file(path(&sandbox, &format!("{older}/readers.lock"))).unwrap();
    let files = ["recorded.jsonl", "replay.json", "pins.json"];
    for file in files {
        fs::write(path(&sandbox, file), "{\"torn").unwrap();
    }
    let problems = checked(&sandbox)["problems"].clone();
    assert_eq!(each(&problems, "error").len(), 4, "{problems}");
    for (problem, name) in
        problems.as_array().unwrap().iter().zip([&*older].into_iter().chain(files))
    {
        assert!(problem["error"].as_str().unwrap().contains(name), "{problem}");
        assert!(problem["hint"].as_str().unwrap().to_lowercase().contains("delete"), "{problem}");
    }
    fs::remove_dir_all(path(&sandbox, &older)).unwrap();
    files.iter().for_each(|file| fs::remove_file(path(&sandbox, file)).unwrap());
    assert_eq!(checked(&sandbox)["status"], "ok");
}

#[test]
fn doctor_finds_one_changed_byte_in_any_table() {
    let sandbox = format_1();
    let files = path(&sandbox, &format!("snapshots/{OLDER}")).read_dir().unwrap();
    let files = files.map(|entry| entry.unwrap().path());
    let tables: Vec<_> = files.filter(|file| file.metadata().unwrap().len() > 10_000).collect();
    let tables: Vec<_> = tables.iter().filter(|file| file.extension().is_some()).collect();
    assert_eq!(tables.len(), 7, "six indexes and the strings");
    for table in tables {
        let sound = fs::read(table).unwrap();
        let mut changed = sound.clone();
        changed[sound.len() / 2] ^= 0xff;
        fs::write(table, changed).unwrap();
        let found = checked(&sandbox);
        assert!(
            found["error"].to_string().contains(&format!("{OLDER} is damaged")),
            "{table:?}: {found}"
        );
        fs::write(table, sound).unwrap();
    }
}
