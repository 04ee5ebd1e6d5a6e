//! The manual and its tools, as the reference UTCP client meets them.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::support::{Reply, Running, Sandbox, Server, UtcpClient, repo, wait_for};

fn committed_manual() -> String {
    std::fs::read_to_string(repo("utcp-manual.json")).unwrap()
}

fn tool_names() -> Vec<String> {
    let manual: Value = serde_json::from_str(&committed_manual()).unwrap();
    let name = |tool: &Value| format!("pwg.{}", tool["name"].as_str().unwrap());
    manual["tools"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn the_committed_manual_is_current() {
    let printed = Sandbox::new().run(&["manual"]).success().stdout;
    assert!(printed == committed_manual(), "utcp-manual.json is stale: run `make manual`");
}

#[test]
fn the_manual_holds_nothing_that_a_client_takes_for_a_variable() {
    assert!(!committed_manual().contains('$'));
    let sandbox = Sandbox::new();
    sandbox.write("$graphs/empty", "");
    assert_eq!(sandbox.run(&["manual", "--allow-dir", "$graphs"]).code, 2);
}

#[test]
fn groups_narrow_the_manual() {
    let manual = Sandbox::new().run(&["manual", "--tools", "crawl"]).json();
    let names: Vec<_> = manual["tools"].as_array().unwrap().iter().map(|t| &t["name"]).collect();
    assert_eq!(names, ["crawl", "ask", "teach", "job_status", "job_stop"]);
}

#[test]
fn a_manual_from_a_file_or_url_registers_once_cli_is_allowed() {
    let sandbox = Sandbox::new();
    sandbox.run(&["manual", "--out", "manual.json"]).success();
    let mut serve = sandbox.command(&["manual", "--serve", "--port", "0"]);
    let mut server = Running(serve.stdout(Stdio::piped()).spawn().unwrap());
    let url = server.read_line().split_whitespace().last().unwrap().to_owned();
    let at = |path| json!({"call_template_type": "http", "url": url.replace("/utcp", path)});
    let register = |mut template: Value| {
        template["allowed_communication_protocols"] = json!(["cli"]);
        UtcpClient::new(&sandbox, template).tools
    };

    let file = json!({"call_template_type": "file", "file_path": sandbox.path("manual.json")});
    assert_eq!(UtcpClient::new(&sandbox, file.clone()).tools, [""; 0]);
    for template in [file, at("/utcp"), at("/.well-known/utcp")] {
        assert_eq!(register(template), tool_names());
    }
    assert_eq!(register(at("/other")), [""; 0]);
}

#[test]
fn arguments_arrive_as_they_were_meant() {
    let sandbox = Sandbox::with_nursery();
    let mut client = UtcpClient::by_command(&sandbox, "pwg manual");
    assert_eq!(client.tools, tool_names());
    let mut call = |tool, mut arguments: Value| {
        arguments["host"] = json!("nursery.test");
        client.call(tool, arguments)
    };

    assert_eq!(call("find_content", json!({"text": "sea"}))["shown"], 3);
    assert_eq!(call("find_content", json!({"text": "sea", "limit": 1.0}))["shown"], 1);
    assert_eq!(
        call("find_content", json!({"text": "sea", "limit": null, "start": null}))["shown"],
        3
    );
    for text in ["None", "--all", "$(date) 'pink'"] {
        let found = call("find_content", json!({"text": text}));
        assert_eq!((&found["query"], &found["total_matches"]), (&json!(text), &json!(1)));
    }
    for (all, count) in [(true, 2), (false, 1)] {
        let found = call("howto", json!({"match": "^(add|download)", "all": all}));
        assert_eq!(found["results"].as_array().unwrap().len(), count);
    }
}

#[test]
fn a_wrong_call_gets_one_object_with_a_status() {
    let sandbox = Sandbox::with_nursery();
    let mut client = UtcpClient::by_command(&sandbox, "pwg manual");
    let host = "nursery.test";
    for (tool, arguments, status) in [
        ("find_content", json!({"host": host}), "invalid_args"),
        ("find_content", json!({"host": host, "text": "a", "limit": "many"}), "invalid_args"),
        ("find_content", json!({"host": host, "text": "a", "limit": -1}), "invalid_args"),
        ("howto", json!({"host": host}), "invalid_args"),
        ("list_forms", json!({}), "invalid_args"),
        ("list_forms", json!({"host": "absent.test"}), "no_cache_for_host"),
        ("crawl", json!({}), "invalid_args"),
        ("crawl", json!({"start": "ftp://127.0.0.1/"}), "invalid_args"),
        ("job_status", json!({"job": "../sites"}), "unknown_job"),
    ] {
        let result = client.call(tool, arguments);
        assert_eq!(result["status"], status, "{tool}: {result}");
    }
}

#[test]
fn callers_name_files_only_in_allowed_folders() {
    let sandbox = Sandbox::new();
    let graph = std::fs::read(repo("fixtures/graphs/nursery.json")).unwrap();
    let inside = sandbox.write("our graphs' folder/inside.json", &graph);
    let outside = sandbox.write("outside.json", &graph);

    let mut closed = UtcpClient::by_command(&sandbox, "pwg manual");
    assert_eq!(closed.call("list_content", json!({"graph": inside}))["status"], "forbidden");

    let mut open =
        UtcpClient::by_command(&sandbox, "pwg manual --allow-dir \"our graphs' folder\"");
    assert_eq!(open.call("list_content", json!({"graph": inside}))["status"], "ok");
    assert_eq!(open.call("list_content", json!({"graph": "inside.json"}))["status"], "ok");
    let site = Server::new(|_| None);
    for (tool, arguments) in [
        ("list_content", json!({"graph": outside})),
        ("list_content", json!({"graph": "../outside.json"})),
        ("crawl", json!({"start": site.url("/"), "login_config": outside})),
        ("crawl", json!({"start": site.url("/"), "out_path": outside})),
    ] {
        assert_eq!(open.call(tool, arguments)["status"], "forbidden");
    }
    assert!(site.requests().is_empty());
}

#[test]
fn a_detached_crawl_is_polled_and_then_queried() {
    let released = Arc::new(AtomicBool::new(false));
    let gate = released.clone();
    let site = Server::new(move |request| {
        wait_for("the call to return", || gate.load(Ordering::SeqCst).then_some(()));
        Reply::file(&repo("fixtures/demo"), request)
    });
    let sandbox = Sandbox::new();
    let mut client = UtcpClient::by_command(&sandbox, "pwg manual --allow-dir .");

    let started = client.call(
        "crawl",
        json!({"start": site.url("/"), "wait_seconds": 0, "exclude": ["*password*"], "out_path": "demo.json"}),
    );
    assert_eq!(started["status"], "running", "{started}");
    released.store(true, Ordering::SeqCst);
    let ended = wait_for("the crawl", || {
        let state = client.call("job_status", json!({"job": started["job"], "wait_seconds": 5}));
        (state["status"] != "running").then_some(state)
    });
    assert_eq!(ended["status"], "ok", "{ended}");

    let answer = client.call("howto", json!({"host": ended["host"], "goal": "add a tool"}));
    assert_eq!(answer["results"][0]["trigger_label"], "Add tool", "{answer}");
    assert_eq!(answer["results"][0]["form"]["fields"][0]["label"], "Name");
    let found = client.call("find_content", json!({"graph": "demo.json", "text": "Rope Walk"}));
    assert_eq!(found["views"][0]["view_url"], site.url("/members.html"));
    assert!(!site.requests().iter().any(|request| request.path.contains("password")));
    assert_eq!(site.writes(), [""; 0]);
}

#[test]
fn a_stopped_crawl_keeps_what_it_found() {
    let site = Server::endless();
    let sandbox = Sandbox::new();
    let mut client = UtcpClient::by_command(&sandbox, "pwg manual");
    let mut arguments =
        json!({"start": site.url("/chapter-1"), "max_depth": 500, "wait_seconds": 0});
    let job = json!({"job": client.call("crawl", arguments.clone())["job"]});
    wait_for("a first snapshot", || {
        let state = client.call("job_status", job.clone());
        assert_eq!(state["status"], "running", "{state}");
        state["report"]["states"].as_u64().filter(|&states| states > 0)
    });

    arguments["wait_seconds"] = json!(100);
    let second = client.call("crawl", arguments);
    let stopped = client.call("job_stop", job.clone());
    assert_eq!(second["status"], "failed", "{second}");
    assert_eq!(stopped["status"], "partial", "{stopped}");
    assert_eq!(stopped["report"]["stopped"], "stopped");
    assert_eq!(client.call("job_stop", job), stopped);
    let found = client.call("find_content", json!({"host": site.host(), "text": "Chapter 1"}));
    assert_eq!(found["status"], "ok");
}
