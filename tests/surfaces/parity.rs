//! One catalogue behind every surface.

use serde_json::{Value, json};

use super::clients::{Mcp, Served};
use crate::support::{Sandbox, UtcpClient, repo};

const HOST: &str = "nursery.test";

/// Arguments that the nursery has an answer to. A tool that is not named here is called with the
/// example from its description, so that a new tool is covered too.
fn arguments(tool: &Value) -> (Value, bool) {
    let own = match tool["name"].as_str().unwrap() {
        "howto" => json!({"host": HOST, "goal": "add a plant", "all": true}),
        "find_content" => json!({"host": HOST, "text": "sea", "limit": 2}),
        "link_paths" => json!({"host": HOST, "frm": "plants", "to": "shipped"}),
        "list_forms" | "list_content" | "graph_summary" | "diff" => json!({"host": HOST}),
        "find_content_hosts" => json!({"text": "kale"}),
        "sparql" => json!({"host": HOST, "query": "tables"}),
        "list_content_hosts" | "schema" => json!({}),
        _ => {
            let example = tool["description"].as_str().unwrap().split("Example: `").nth(1).unwrap();
            let example = example.split('`').next().unwrap().replace("shop.example", HOST);
            return (example.parse().unwrap(), false);
        }
    };
    (own, true)
}

fn by_command(sandbox: &Sandbox, tool: &str, arguments: &Value) -> Value {
    let is_query = sandbox.run(&["query", tool, "--help"]).code == 0;
    let mut command = sandbox.command(&[if is_query { "query" } else { "call" }, tool]);
    for (name, value) in arguments.as_object().unwrap() {
        let flag = name.replace("frm", "from").replace('_', "-");
        command.arg(match value {
            Value::Bool(true) if is_query => format!("--{flag}"),
            Value::String(text) => format!("--{flag}={text}"),
            other => format!("--{flag}={other}"),
        });
    }
    sandbox.finish(&mut command).json()
}

#[test]
fn every_offline_tool_gives_one_answer_on_every_surface() {
    let sandbox = Sandbox::new();
    let graph = std::fs::read_to_string(repo("fixtures/graphs/nursery.json")).unwrap();
    for version in [graph.replace("Add plant", "New plant"), graph] {
        sandbox.write("graph.json", version);
        sandbox.run(&["import", "graph.json"]).success();
    }
    let all = ["--tools", "query,crawl,act"];
    let (mut mcp, served) = (Mcp::new(&sandbox, &all), Served::new(&sandbox, &all));
    let mut utcp = UtcpClient::by_command(&sandbox, "pwg manual");

    let mut offline = mcp.tools();
    offline.retain(|tool| tool["annotations"]["openWorldHint"] == false);
    assert!(offline.len() >= 13, "{offline:?}");
    for tool in &offline {
        let (name, (arguments, has_answer)) = (tool["name"].as_str().unwrap(), arguments(tool));
        let expected = by_command(&sandbox, name, &arguments);
        assert!(!has_answer || expected["error"].is_null(), "{name}: {expected}");
        assert_eq!(utcp.call(name, arguments.clone()), expected, "{name} over UTCP");
        assert_eq!(served.call(name, &arguments), expected, "{name} over REST");
        assert_eq!(mcp.call(name, arguments)["structuredContent"], expected, "{name} over MCP");
    }
}
