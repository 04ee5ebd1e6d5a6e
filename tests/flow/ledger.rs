//! The artifact store over several runs.

use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Barrier};
use std::time::Duration;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{PAGES, answer, archive, download_all, files, flow_at, pwg_flow, run, told};
use crate::support::{Running, Sandbox, Server, wait_for};

const LEDGER: &str = "home/artifacts/trial/ledger.jsonl";
const FILES: usize = PAGES * 3;

fn ledger(sandbox: &Sandbox) -> Vec<Value> {
    let text = sandbox.read(LEDGER);
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[test]
fn every_file_of_every_page_is_new_and_then_a_duplicate() {
    let (site, sandbox) = (archive(), Sandbox::new());
    let document = flow_at(&site, "/reports", download_all());
    let first = run(&sandbox, &document, &[]);
    let names: Vec<_> = (1..=FILES).map(|n| format!("report-{n}.pdf")).collect();
    assert_eq!(
        files(&first),
        Vec::from_iter(names.iter().map(|name| (&**name, name.clone()))),
        "{first:#}"
    );
    assert_eq!(told(&first, "download", "status"), ["new"; FILES]);

    let output = pwg_flow(&sandbox, "run", &document, &["--jsonl"]).success();
    let mut lines: Vec<Value> =
        output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let second = lines.pop().unwrap();
    assert_eq!(told(&second, "download", "status"), ["dupe"; FILES]);
    assert_eq!(
        (&second["type"], &second["stats"]["artifacts_dupe"]),
        (&json!("result"), &json!(FILES))
    );
    assert_eq!(second["artifacts"][0]["first_seen"], first["artifacts"][0]["seen_at"]);
    assert!(lines.iter().all(|line| line["type"] == "step"));
    assert_eq!(lines.len(), second["steps"].as_array().unwrap().len());
    assert_eq!(ledger(&sandbox).len(), FILES);
    assert_eq!(sandbox.path("home/runs/trial").read_dir().unwrap().count(), 2);
}

#[test]
fn two_runs_at_once_call_each_file_new_once() {
    // Both runs get each file at the same moment.
    let together = Barrier::new(2);
    let site = Server::new(move |request| {
        request.path.starts_with("/files/").then(|| together.wait());
        answer(request)
    });
    let sandbox = Sandbox::new();
    sandbox.write("flow.json", flow_at(&site, "/reports", download_all()).to_string());
    let records = std::thread::scope(|scope| {
        let start = || scope.spawn(|| sandbox.run(&["flow", "run", "flow.json", "--json"]));
        [start(), start()].map(|run| run.join().unwrap().success().json())
    });
    for count in ["artifacts_new", "artifacts_dupe"] {
        let sum: u64 = records.iter().map(|record| record["stats"][count].as_u64().unwrap()).sum();
        assert_eq!(sum as usize, FILES, "{count}");
    }
    assert_eq!(ledger(&sandbox).len(), FILES);
}

#[test]
fn a_killed_run_loses_nothing_and_a_torn_line_harms_no_other() {
    let stalls = Arc::new(AtomicBool::new(true));
    let stalled = stalls.clone();
    let site = Server::new(move |request| {
        while request.path.ends_with("report-3.pdf") && stalled.load(Ordering::SeqCst) {
            std::thread::sleep(Duration::from_millis(20));
        }
        answer(request)
    });
    let (sandbox, document) = (Sandbox::new(), flow_at(&site, "/reports", download_all()));
    sandbox.write("flow.json", document.to_string());
    let mut command = sandbox.command(&["flow", "run", "flow.json"]);
    let running = Running(command.stdout(Stdio::null()).spawn().unwrap());
    wait_for("the third file", || site.requests().into_iter().find(|r| r.path.ends_with("3.pdf")));
    drop(running);
    stalls.store(false, Ordering::SeqCst);
    let kept = sandbox.read(LEDGER);
    sandbox.write(LEDGER, kept + "{\"sha256\": \"ab");

    let record = run(&sandbox, &document, &[]);
    assert_eq!(told(&record, "download", "status")[..4], ["dupe", "dupe", "new", "new"]);
    assert_eq!(ledger(&sandbox).len(), FILES);
    assert_eq!(sandbox.path("home/artifacts/trial/staging").read_dir().unwrap().count(), 0);
}

#[test]
fn the_originals_ledger_counts_and_dedupe_can_be_turned_off() {
    let (site, sandbox) = (archive(), Sandbox::new());
    let (sha256, seen_at) = (format!("{:x}", Sha256::digest("a.txt")), "2026-01-02T03:04:05Z");
    let path = format!("/moved/away/files/{sha256}.txt");
    let line = json!({"sha256": sha256, "name": "a", "path": path, "size": 5, "source": null, "seen_at": seen_at});
    sandbox.write(LEDGER, [&b"\xff not JSON\n"[..], format!("{line}\n").as_bytes()].concat());
    let steps = json!([
        {"op": "download", "href": "/files/a.txt"},
        {"op": "download", "href": "/files/a.txt", "dedupe": "none"},
    ]);
    let record = run(&sandbox, &flow_at(&site, "/reports", steps), &[]);
    assert_eq!(told(&record, "download", "status"), ["dupe", "new"]);
    assert_eq!(record["artifacts"][0]["first_seen"], seen_at);
    assert_eq!(files(&record)[0].1, "a.txt");
}
