//! The flow tools, through the reference UTCP client.

use serde_json::json;

use super::{PAGES, archive, download_all, flow_at};
use crate::support::{Sandbox, UtcpClient, wait_for};

#[test]
fn a_flow_is_described_proposed_and_run_as_a_job() {
    let (site, sandbox) = (archive(), Sandbox::new());
    let mut client = UtcpClient::by_command(&sandbox, "pwg manual");
    let example = client.call("flow_schema", json!({}))["format"]["example"].take();
    let inputs = &client.call("flow_schema", json!({"doc": example}))["inputs"];
    assert_eq!(inputs["properties"]["year"]["type"], "integer");

    let doc = flow_at(&site, "/reports", download_all());
    let proposal = client.call("propose_flow", json!({"doc": doc, "note": "monthly"}));
    assert_eq!(
        [&proposal["status"], &proposal["doc"], &proposal["note"]],
        [&json!("ok"), &doc, &json!("monthly")]
    );
    let refused = client.call("propose_flow", json!({"doc": {"name": "a", "steps": [{}]}}));
    assert_eq!([&refused["status"], &refused["path"]], ["invalid", "steps[0]"]);
    assert!(!sandbox.path("home").exists() && site.requests().is_empty());

    let started = client.call("flow_run", json!({"doc": doc, "wait_seconds": 0}));
    assert_eq!(started["status"], "running");
    let ended = wait_for("the run's end", || {
        let state = client.call("job_status", json!({"job": started["job"], "wait_seconds": 5}));
        (state["status"] != "running").then_some(state)
    });
    assert_eq!(ended["run"]["stats"]["artifacts_new"], PAGES * 3, "{ended:#}");

    sandbox.write("home/flows/trial.json", doc.to_string());
    let again = client.call("flow_run", json!({"flow": "trial", "wait_seconds": 100}));
    assert_eq!(
        (&again["status"], &again["stats"]["artifacts_dupe"]),
        (&json!("ok"), &json!(PAGES * 3))
    );
}

#[test]
fn a_caller_writes_and_sends_files_only_as_the_operator_allows() {
    let (site, sandbox) = (archive(), Sandbox::new());
    sandbox.write("open/scan.txt", "scanned");
    let outside = sandbox.write("private.txt", "private");
    let mut doc = flow_at(
        &site,
        "/drop.html",
        json!([{"op": "upload", "selector": "input", "file": "${file}"}]),
    );
    doc["capabilities"] = json!({"allow_upload": true});
    let call = |kind: &str, file: &str| {
        let mut doc = doc.clone();
        doc["inputs"] = json!({"file": {"type": kind}});
        json!({"doc": doc, "inputs": {"file": file}, "allow_upload": true, "wait_seconds": 100})
    };
    let mut reading = UtcpClient::by_command(&sandbox, "pwg manual --allow-dir open");
    assert_eq!(reading.call("flow_run", call("file", "scan.txt"))["status"], "forbidden");

    let mut writing =
        UtcpClient::by_command(&sandbox, "pwg manual --allow-dir open --allow-writes");
    assert_eq!(writing.call("flow_run", json!({"file": outside}))["status"], "forbidden");
    for (kind, status) in [("file", "invalid"), ("string", "aborted")] {
        let refused = writing.call("flow_run", call(kind, outside.to_str().unwrap()));
        assert_eq!(refused["status"], status, "{refused:#}");
        assert!(refused.to_string().contains("not in a folder that tools may use"), "{refused:#}");
    }
    assert_eq!(site.writes(), [""; 0]);
    assert_eq!(writing.call("flow_run", call("file", "scan.txt"))["status"], "ok");
    assert_eq!(site.writes(), ["POST /uploads"]);
}
