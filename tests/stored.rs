//! Data folders that releases wrote, which every later build must open whole.
//! `fixtures/stores/README.md` says what each holds.

use std::collections::HashSet;

use serde_json::json;

use crate::support::{Sandbox, Server, repo};
use crate::surfaces::clients::Served;

pub fn format_1() -> Sandbox {
    let sandbox = Sandbox::new();
    let archive = repo("fixtures/stores/format-1.tar.gz");
    sandbox.finish(sandbox.program("tar").arg("-xzf").arg(archive)).success();
    sandbox
}

/// A later build may say more than the release did, but no less.
#[track_caller]
fn assert_whole(sandbox: &Sandbox, name: &str, flags: &[&str]) {
    let now = sandbox.run(&[&["export", "--format=nquads"], flags].concat()).success().stdout;
    let now: HashSet<_> = now.lines().collect();
    let then = std::fs::read_to_string(sandbox.path(&format!("statements/{name}.nq"))).unwrap();
    let lost = Vec::from_iter(then.lines().filter(|statement| !now.contains(statement)));
    assert!(then.lines().count() > 400 && lost.is_empty(), "{name} lost {lost:#?}");
}

#[test]
fn every_statement_of_format_1_is_read() {
    let sandbox = format_1();
    assert_whole(&sandbox, "2", &["--snapshot=2"]);
    assert_whole(&sandbox, "4", &["--snapshot=4"]);
    assert_whole(&sandbox, "latest", &[]);
    // Without the stored view, it is made again from the log.
    std::fs::remove_dir_all(sandbox.path("home/sites/127.0.0.1+8000/views")).unwrap();
    assert_whole(&sandbox, "latest", &[]);
}

#[test]
fn format_1_answers_by_its_indexes_history_pins_and_statistics() {
    let sandbox = format_1();
    let answer = &sandbox.run(&["howto", "add a tool", "--json"]).json()["results"][0];
    assert_eq!(
        (&answer["clicks"], &answer["form"]["fields"][2]["label"]),
        (&json!(2), &json!("Bond"))
    );
    let successes =
        "SELECT (SUM(?n) AS ?all) { GRAPH <urn:pwg:graph:replay> { ?t pwg:successes ?n } }";
    for (command, said) in [
        (&["find", "Okafor"][..], "Hedge trimmer"),
        (&["find", "木曜日"], "booked by Zoë"),
        (&["diff"], "field renamed: Deposit (to Bond)"),
        (&["states", "show", "bench"], "workshop.html"),
        (&["sparql", "--format=csv", successes], "\n2"),
        (&["secret", "list"], "door"),
    ] {
        let output = sandbox.run(command).success();
        assert!(output.stdout.contains(said), "{command:?}: {output}");
    }
}

#[test]
fn the_saved_flow_of_format_1_runs_and_its_ledger_knows_its_file() {
    let sandbox = format_1();
    let served = Served::new(&sandbox, &[]);
    let get = |path: &str| served.json(&format!("GET /app/flows/loans{path}"), &[], "").1;
    let (runs, files) = (get("/runs"), get("/files"));
    assert_eq!((&runs[0]["status"], &files[0]["name"]), (&json!("ok"), &json!("loans.csv")));
    let line = format!("GET /app/flows/loans/files/{}", files[0]["sha256"].as_str().unwrap());
    let stored = served.send(&line, &[], "").body_mut().read_to_string().unwrap();
    assert!(stored.contains("Hedge trimmer"), "{stored}");

    sandbox.write("site/loans.html", "<title>Loans</title><h1>Loans</h1>");
    sandbox.write("site/loans.csv", stored);
    let site = Server::folder(sandbox.path("site"));
    let input = format!("site={}", site.url(""));
    let record = sandbox.run(&["flow", "run", "loans", "--json", "--input", &input]).json();
    let file = &record["artifacts"][0];
    assert_eq!((&file["status"], &file["first_seen"]), (&json!("dupe"), &files[0]["seen_at"]));
    assert!(std::path::Path::new(file["path"].as_str().unwrap()).starts_with(sandbox.path("")));
}

#[test]
fn a_site_of_format_1_takes_a_new_snapshot_and_keeps_the_old() {
    let sandbox = format_1();
    sandbox.run(&["import", "statements/2.nq"]).success();
    assert!(sandbox.run(&["diff"]).success().stdout.contains("Bond (to Deposit)"));
    assert_whole(&sandbox, "4", &["--snapshot=4"]);
}

/// An import computes every id anew, as a crawl by this build would.
#[test]
fn the_same_site_stored_anew_keeps_its_ids_records_and_pins_and_shows_no_change() {
    let sandbox = format_1();
    sandbox.run(&["import", "statements/4.nq"]).success();
    assert_whole(&sandbox, "4", &["--snapshot=5"]);
    assert_whole(&sandbox, "latest", &[]);
    assert_eq!(sandbox.run(&["diff", "--json"]).success().json()["changes"], json!([]));
    assert!(sandbox.run(&["states", "show", "bench"]).success().stdout.contains("workshop.html"));
    let tracked = "SELECT ?n { GRAPH <urn:pwg:graph:replay> { ?t pwg:successes ?n } }";
    assert!(sandbox.run(&["sparql", "--format=csv", tracked]).success().stdout.contains("\n1"));
}
