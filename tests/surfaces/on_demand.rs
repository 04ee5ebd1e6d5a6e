//! `pwg mcp --on-demand`, through the official Python and TypeScript clients.

use serde_json::{Value, json};

use super::clients::Mcp;
use crate::support::{Sandbox, wait_for};

fn listed(client: &mut Mcp) -> Vec<String> {
    client.tools().iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
}

fn groups(client: &mut Mcp, arguments: Value) -> Value {
    client.call("tool_groups", arguments)["structuredContent"].clone()
}

#[track_caller]
fn expect_notifications(client: &mut Mcp, expected: u64) {
    let count = wait_for("tools/list_changed", || {
        client.ask("list_changes", json!({})).as_u64().filter(|&count| count >= expected)
    });
    assert_eq!(count, expected);
}

#[test]
fn each_client_finds_loads_and_unloads_a_group_and_is_notified() {
    let sandbox = Sandbox::with_nursery();
    let flags = ["--on-demand", "query,live"];
    let mut clients = [
        Mcp::typescript(&sandbox, &flags),
        Mcp::in_mode(&sandbox, "legacy", &flags),
        Mcp::new(&sandbox, &flags),
    ];
    let wanted = json!({"tools_list_changed": true, "prompts_list_changed": true});
    assert_eq!(clients[2].ask("listen", wanted), json!({"toolsListChanged": true}));

    // The clients share a data folder, and each starts with nothing that the one before has loaded.
    for client in &mut clients {
        assert_eq!(listed(client), ["tool_groups"]);
        let best = &groups(client, json!({"find": "take screenshots"}))["matches"][0];
        assert_eq!([&best["name"], &best["group"]], ["page_screenshot", "live"]);
        assert_eq!(best["loaded"], false);

        assert_eq!(groups(client, json!({"load": "live", "unload": null}))["changed"], true);
        expect_notifications(client, 1);
        assert!(listed(client).contains(&"page_screenshot".to_owned()));
        assert_eq!(groups(client, json!({"load": "live"}))["changed"], false);

        groups(client, json!({"load": "query", "unload": "live"}));
        expect_notifications(client, 2);
        let names = listed(client);
        assert!(names.contains(&"howto".to_owned()) && !names.contains(&"session".to_owned()));
        let found = client.call("find_content", json!({"host": "nursery.test", "text": "kale"}));
        assert_eq!(found["structuredContent"]["shown"], 1, "{found}");
    }
}

#[test]
fn a_group_that_the_operator_left_out_cannot_be_found_loaded_or_called() {
    let sandbox = Sandbox::new();
    let mut client = Mcp::typescript(&sandbox, &["--tools", "query", "--on-demand", "crawl"]);
    let mut unchanging = Mcp::typescript(&sandbox, &[]);
    let before = listed(&mut client);
    assert!(["howto", "job_status"].iter().all(|name| before.iter().any(|tool| tool == name)));
    assert!(!before.contains(&"crawl".to_owned()));

    for (arguments, status, cause) in [
        (json!({"load": "live"}), "forbidden", "live"),
        (json!({"load": "crawl", "unload": "act"}), "forbidden", "act"),
        (json!({"load": "operator"}), "invalid_args", "operator"),
        (json!({"load": "crawl", "unload": "query"}), "invalid_args", "always listed"),
        (json!({"load": "crawl", "unload": "crawl"}), "invalid_args", "both"),
        (json!({"load": 3}), "invalid_args", "load"),
        (json!({"group": "crawl"}), "invalid_args", "group"),
    ] {
        let answer = client.call("tool_groups", arguments);
        assert_eq!(answer["isError"], true, "{answer}");
        assert_eq!(answer["structuredContent"]["status"], status, "{answer}");
        assert!(answer["structuredContent"]["error"].as_str().unwrap().contains(cause), "{answer}");
    }
    assert_eq!(listed(&mut client), before);
    expect_notifications(&mut client, 0);

    let found = groups(&mut client, json!({"find": "page_screenshot perform"})).to_string();
    assert!(!found.contains("page_screenshot") && !found.contains("\"perform\""), "{found}");
    assert_eq!(groups(&mut client, json!({"find": "zebra"}))["status"], "no_match");
    groups(&mut client, json!({"load": "crawl"}));
    for tool in ["perform", "page_look"] {
        let refused = client.call(tool, json!({}));
        assert!(refused["error"].as_str().unwrap().contains("turned off"), "{refused}");
    }

    assert!(!listed(&mut unchanging).contains(&"tool_groups".to_owned()));
    let refused = unchanging.call("tool_groups", json!({"load": "live"}));
    assert!(refused["error"].as_str().unwrap().contains("no tool is called"), "{refused}");
}
