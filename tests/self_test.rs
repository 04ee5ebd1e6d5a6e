//! `pwg test`, with a stand-in for `gh` that only writes down its call.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::Sandbox;

fn with_gh() -> Sandbox {
    let mut sandbox = Sandbox::with_nursery();
    let gh = sandbox.write("bin/gh", "#!/bin/sh\n{ echo \"$@\"; cat; } >posted\necho issue-1\n");
    std::fs::set_permissions(gh, std::fs::Permissions::from_mode(0o755)).unwrap();
    let inherited = std::env::var("PATH").unwrap();
    sandbox.set_env("PATH", format!("{}:{inherited}", sandbox.path("bin").display()));
    sandbox
}

fn read(sandbox: &Sandbox, name: &str) -> Option<String> {
    std::fs::read_to_string(sandbox.path(name)).ok()
}

#[test]
fn an_issue_needs_a_repository_and_a_confirmed_preview() {
    let sandbox = with_gh();
    let test = |flags: &[&str]| {
        let base = ["test", "--start", "https://nursery.test/", "--out", "report.html"];
        sandbox.run(&[&base, flags].concat())
    };
    assert_eq!(test(&[]).code, 1);
    let goal = ["--goal", "add a plant <script>"];
    test(&[&goal[..], &["--yes"]].concat()).success();
    let html = read(&sandbox, "report.html").unwrap();
    assert!(html.contains("1 unrated") && !html.contains("<script"));
    let offered = test(&[&goal[..], &["--repo", "me/app"]].concat()).success().stdout;
    assert!(
        offered.contains("would be posted to me/app") && offered.contains("Nothing was posted")
    );
    assert_eq!(read(&sandbox, "posted"), None);

    test(&[&goal[..], &["--repo", "me/app", "--yes"]].concat()).success();
    let posted = read(&sandbox, "posted").unwrap();
    assert!(posted.contains("--repo=me/app") && posted.contains(r"add a plant \<script\>"));
}

#[test]
fn goals_judged_at_a_terminal_are_saved_for_the_audit() {
    let sandbox = with_gh();
    sandbox.write("sites.json", json!({"_comment": "mine", "sites": []}).to_string());
    let typed =
        ["add a plant", "y", "book a flight", "y", "fly a kite", "n", "It can", "/kites", "", "n"];
    let command = ["test", "--save", "sites.json", "--repo", "me/app", "--out", "report.html"];
    let shown = sandbox.run_at_terminal(&command, &typed);
    assert!(shown.contains("You could try") && shown.contains("Saved 3 judged goals"), "{shown}");
    assert!(read(&sandbox, "report.html").unwrap().contains("2 pass, 1 fail"));
    assert_eq!(read(&sandbox, "posted"), None);

    let saved: Value = serde_json::from_str(&read(&sandbox, "sites.json").unwrap()).unwrap();
    assert_eq!(saved["_comment"], "mine");
    let report = sandbox.run(&["audit", "--sites", "sites.json", "--stored", "--json"]).json();
    let goals = report["sites"][0]["goals"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(goals.iter().map(|goal| &goal["verdict"])),
        ["right", "right", "missed"]
    );
}
