//! `pwg mcp`, through the official Python and TypeScript clients.

use std::collections::BTreeSet;
use std::sync::{Arc, RwLock};

use serde_json::{Value, json};

use super::clients::Mcp;
use crate::crawl::harness::{link, page};
use crate::support::{Sandbox, Server, repo, wait_for};

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn the_originals_tools_are_listed_with_their_arguments_and_hints() {
    let sandbox = Sandbox::new();
    let tools = Mcp::new(&sandbox, &[]).tools();
    // The name, the original's arguments, and whether it is read-only and destructive.
    for (name, arguments, hints) in [
        ("graph_summary", "host graph", [true, false]),
        ("howto", "host graph goal start match all", [true, false]),
        ("find_content", "text host graph start limit", [true, false]),
        ("link_paths", "frm to host graph structural all max_len max_paths", [true, false]),
        ("find_content_hosts", "text limit", [true, false]),
        (
            "crawl",
            "start max_states max_visits max_depth cross_host max_cross_host single_url \
             capture_content read_forms out_path timeout_seconds",
            [false, false],
        ),
        ("propose_flow", "doc note", [true, false]),
        ("ask_howto", "start goal verify timeout_seconds", [false, false]),
        (
            "perform",
            "goal match host graph start index values upload_file out_dir allow_submit dry_run",
            [false, true],
        ),
    ] {
        let tool = tools.iter().find(|tool| tool["name"] == name).expect(name);
        for argument in arguments.split_whitespace() {
            assert!(tool["inputSchema"]["properties"][argument].is_object(), "{name} {argument}");
        }
        let said =
            ["readOnlyHint", "destructiveHint"].map(|hint| tool["annotations"][hint].clone());
        assert_eq!(said, hints, "{name}");
    }

    let mut narrow = Mcp::new(&sandbox, &["--tools", "query"]);
    assert!(narrow.tools().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    let refused = narrow.call("job_status", json!({}));
    assert!(refused["error"].as_str().unwrap().contains("add crawl to --tools"), "{refused}");
}

/// The keys in a schema and in all below it, as `results.form.title`.
fn keys(schema: &Value, above: &str, found: &mut BTreeSet<String>) {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        found.insert(format!("{above}{name}"));
        keys(property, &format!("{above}{name}."), found);
    }
    let choices = ["anyOf", "oneOf", "allOf"].map(|key| schema[key].as_array());
    for inner in choices.into_iter().flatten().flatten().chain(schema.get("items")) {
        keys(inner, above, found);
    }
}

#[test]
fn what_is_offered_is_pinned() {
    let sandbox = Sandbox::new();
    let mut client = Mcp::new(&sandbox, &["--tools", "query,crawl,act,live"]);
    let mut lines = Vec::new();
    for tool in client.tools() {
        lines.push(format!("tool {} {}", tool["name"], tool["annotations"]));
        lines.push(format!("  needs {}", tool["inputSchema"]["required"]));
        for (verb, schema) in [("takes", "inputSchema"), ("gives", "outputSchema")] {
            let mut found = BTreeSet::new();
            keys(&tool[schema], "", &mut found);
            lines.push(format!("  {verb} {}", Vec::from_iter(found).join(" ")));
        }
    }
    for prompt in client.ask("list_prompts", json!({}))["prompts"].as_array().unwrap() {
        lines.push(format!("prompt {} {:?}", prompt["name"], names(&prompt["arguments"])));
    }
    let templates = client.ask("list_resource_templates", json!({}));
    for template in templates["resourceTemplates"].as_array().unwrap() {
        lines.push(format!("resource {}", template["uriTemplate"]));
    }
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn a_miss_is_a_result_and_a_wrong_call_is_an_error_that_names_its_cause() {
    let sandbox = Sandbox::with_nursery();
    let mut client = Mcp::in_mode(&sandbox, "legacy", &[]);
    let host = "nursery.test";
    let miss =
        client.call("howto", json!({"host": host, "goal": "fly", "all": null, "server": "x"}));
    assert_eq!(miss["isError"], false);
    assert_eq!(miss["structuredContent"]["status"], "no_match");
    let text: Value = miss["content"][0]["text"].as_str().unwrap().parse().unwrap();
    assert_eq!(text, miss["structuredContent"]);
    let whole = client.call("find_content", json!({"host": host, "text": "sea", "limit": 1.0}));
    assert_eq!(whole["structuredContent"]["shown"], 1);

    for (tool, arguments, status, cause) in [
        ("list_forms", json!({}), "invalid_args", "host"),
        ("howto", json!({"host": host}), "invalid_args", "goal"),
        ("list_forms", json!({"host": "absent.test"}), "no_cache_for_host", "absent.test"),
        ("list_forms", json!({"graph": sandbox.path("a.json")}), "forbidden", "a.json"),
        ("find_content", json!({"host": host, "text": "a", "limit": "x"}), "invalid_args", "limit"),
        (
            "howto",
            json!({"host": host, "extra_cli_args": ["-x"]}),
            "invalid_args",
            "extra_cli_args",
        ),
    ] {
        let answer = client.call(tool, arguments);
        assert_eq!(answer["isError"], true, "{answer}");
        assert_eq!(answer["structuredContent"]["status"], status, "{answer}");
        assert!(answer["structuredContent"]["error"].as_str().unwrap().contains(cause), "{answer}");
    }
}

#[test]
fn resources_and_prompts_are_read() {
    let sandbox = Sandbox::with_nursery();
    sandbox.write("home/caches/broken.test.json", "{");
    let mut client = Mcp::new(&sandbox, &["--tools", "query"]);
    let listed = client.ask("list_resources", json!({}));
    assert_eq!(names(&listed["resources"]), ["hosts", "broken.test", "nursery.test"]);
    let templates = client.ask("list_resource_templates", json!({}));
    assert_eq!(templates["resourceTemplates"][1]["uriTemplate"], "graph://{host}");

    let hosts = client.read("graph://hosts");
    let (broken, nursery) = (&hosts["hosts"][0], &hosts["hosts"][1]);
    assert!(broken["error"].is_string(), "{hosts}");
    assert_eq!(client.read(nursery["summary_uri"].as_str().unwrap()), nursery["summary"]);
    let graph = client.read(nursery["resource_uri"].as_str().unwrap());
    assert_eq!(graph["states"][0]["url"], "https://nursery.test/");
    assert!(client.read("graph://absent.test")["error"].as_str().unwrap().contains("absent.test"));

    let prompts = client.ask("list_prompts", json!({}));
    assert_eq!(names(&prompts["prompts"]), ["write_guide", "review_changes", "draft_flow"]);
    let mut fill =
        |given| client.ask("get_prompt", json!({"name": "write_guide", "arguments": given}));
    let filled = fill(json!({"host": "nursery.test", "goal": "add a plant"}));
    let text = filled["messages"][0]["content"]["text"].as_str().unwrap();
    assert!(text.ends_with("host: \"nursery.test\"\ngoal: \"add a plant\""), "{text}");
    assert!(fill(json!({"host": "a"}))["error"].as_str().unwrap().contains("goal"));
}

#[test]
fn a_crawl_runs_to_its_end_with_progress() {
    let (sandbox, site) = (Sandbox::new(), Server::folder(repo("fixtures/demo")));
    let mut client = Mcp::new(&sandbox, &["--max-wait", "600"]);
    let arguments = json!({"start": site.url("/"), "capture_content": false, "single_url": false});
    let answer = client.call("crawl", arguments);
    let ended = &answer["structuredContent"];
    assert_eq!([&ended["status"], &ended["complete"]], [&json!("ok"), &json!(true)], "{answer}");
    assert_eq!(ended["returncode"], 0);
    assert_eq!(ended["summary"]["states"], ended["meta"]["states"]);
    assert_eq!(
        answer["progress"][0],
        json!([1.0, format!("[0 states / 0 visits] {}", site.host())])
    );

    let graph = client.read(ended["resource_uri"].as_str().unwrap());
    assert_eq!(graph["meta"]["states"], ended["meta"]["states"]);
    let content = client.call("list_content", json!({"host": ended["host"]}));
    assert_eq!(content["structuredContent"]["status"], "empty");
}

#[test]
fn a_crawl_that_is_cancelled_or_times_out_keeps_what_it_found() {
    let (sandbox, site) = (Sandbox::new(), Server::endless());
    let mut client = Mcp::new(&sandbox, &[]);
    let start = site.url("/chapter-1");
    let call = json!({
        "name": "crawl", "arguments": {"start": start}, "cancel_when_progress_lacks": "[0 states",
    });
    assert!(client.ask("call_tool", call)["structuredContent"].is_null());
    let ended = wait_for("the job to stop", || {
        let state = client.call("job_status", json!({"wait_seconds": 5}));
        Some(state["structuredContent"].clone()).filter(|state| state["status"] != "running")
    });
    assert_eq!(ended["report"]["stopped"], "stopped", "{ended}");
    assert!(ended["report"]["states"].as_u64().unwrap() > 0);

    let late = client.call("crawl", json!({"start": start, "timeout_seconds": 2}));
    assert_eq!(late["structuredContent"]["status"], "timeout", "{late}");
}

#[test]
fn a_picture_is_image_content() {
    let (sandbox, site) = (Sandbox::new(), Server::folder(repo("fixtures/demo")));
    let mut client = Mcp::new(&sandbox, &["--tools", "live,act"]);
    client.call("session", json!({"op": "start", "url": site.url("/")}));
    let answer = client.call("page_screenshot", json!({}));
    client.call("session", json!({"op": "stop"}));
    let image = &answer["content"][1];
    assert_eq!(image["mimeType"], "image/png", "{answer}");
    assert!(image["data"].as_str().unwrap().starts_with("iVBORw0KGgo"));
    assert_eq!(answer["structuredContent"]["image"]["data"], "");
    // A flow's job can be followed without the crawl tools.
    assert_eq!(client.call("job_status", json!({}))["structuredContent"]["status"], "unknown_job");
}

#[test]
fn no_input_schema_mentions_null_and_a_null_argument_is_accepted() {
    fn assert_no_null(schema: &Value, tool: &Value) {
        assert!(!schema.is_null() && schema != "null" && !schema["type"].is_array(), "{tool}");
        let inner = schema.as_object().into_iter().flat_map(|keys| keys.values());
        inner
            .chain(schema.as_array().into_iter().flatten())
            .for_each(|it| assert_no_null(it, tool));
    }
    let sandbox = Sandbox::with_nursery();
    let mut client = Mcp::typescript(&sandbox, &["--tools", "query,crawl,act,live"]);
    let tools = client.tools();
    tools.iter().for_each(|tool| assert_no_null(&tool["inputSchema"], tool));
    let howto = tools.iter().find(|tool| tool["name"] == "howto").unwrap();
    assert_eq!(howto["inputSchema"]["properties"]["graph"]["type"], "string");
    let arguments = json!({"host": "nursery.test", "goal": "add a plant", "graph": null});
    assert_eq!(client.call("howto", arguments)["structuredContent"]["status"], "ok");
}

#[test]
fn every_long_call_answers_running_and_is_followed_as_a_job() {
    // The site answers nothing while the test holds this for writing.
    let gate = Arc::new(RwLock::new(()));
    let shared = gate.clone();
    let site = Server::new(move |request| match request.path.as_str() {
        "/" => shared.read().map(|_| page("Studio", link("/glazes", "Glazes"))).ok(),
        "/glazes" => Some(page("Glazes", "<p>Tenmoku</p>")),
        _ => None,
    });
    let (sandbox, start) = (Sandbox::new(), site.url("/"));
    let mut client = Mcp::typescript(&sandbox, &["--max-wait", "1"]);
    let mut call = |tool: &str, arguments: Value| {
        let answer = client.call(tool, arguments);
        assert!(answer["structuredContent"].is_object(), "{tool}: {answer}");
        answer["structuredContent"].clone()
    };
    let flow = json!({"name": "open", "steps": [{"op": "goto", "url": start}]});
    for (tool, arguments, stop, (pointer, wanted)) in [
        ("crawl", json!({"start": start}), false, ("/report/complete", json!(true))),
        ("flow_run", json!({"doc": flow}), false, ("/run/stats/steps_executed", json!(1))),
        (
            "perform",
            json!({"host": site.host(), "match": "Glazes"}),
            false,
            ("/result/arrived", json!(true)),
        ),
        (
            "ask_howto",
            json!({"start": start, "goal": "fly a kite"}),
            false,
            ("/result/cache_state", json!("live_failed")),
        ),
        (
            "perform",
            json!({"host": site.host(), "match": "Glazes"}),
            true,
            ("/cause", json!("stopped")),
        ),
    ] {
        let mut closed = Some(gate.write().unwrap());
        let started = call(tool, arguments);
        assert_eq!(started["status"], "running", "{tool}: {started}");
        let poll = json!({"job": started["job"], "wait_seconds": 100});
        assert_eq!(call("job_status", poll.clone())["status"], "running");
        if stop {
            call("job_stop", json!({"job": started["job"]}));
        } else {
            closed.take();
        }
        let ended = wait_for("the job's end", || {
            Some(call("job_status", poll.clone())).filter(|state| state["status"] != "running")
        });
        assert_eq!(ended["status"], if stop { "failed" } else { "ok" }, "{tool}: {ended}");
        assert_eq!(ended.pointer(pointer), Some(&wanted), "{tool}: {ended}");
    }
}

#[test]
fn a_background_call_that_started_a_job_has_the_status_of_that_job() {
    let sandbox = Sandbox::new();
    let started = json!({"result": {"status": "running", "job": "j1"}});
    for (job, output) in [("j1", json!({"complete": false})), ("j2", started)] {
        sandbox.write(&format!("home/jobs/{job}/job.json"), r#"{"site": ""}"#);
        sandbox.write(&format!("home/jobs/{job}/output.json"), output.to_string());
    }
    let state = sandbox.run(&["call", "job_status", "--job", "j2"]).json();
    assert_eq!([&state["job"], &state["status"]], ["j1", "partial"]);
}
