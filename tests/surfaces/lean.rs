//! Output that is short, and worded for a tool's caller.

use regex::Regex;
use serde_json::{Value, json};

use super::clients::{Mcp, Served};
use crate::support::{Sandbox, UtcpClient};

const HOST: &str = "nursery.test";

fn names(tools: &Value) -> Vec<&str> {
    tools.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

#[test]
fn a_compact_manual_is_under_25_kb_and_takes_the_same_arguments() {
    let sandbox = Sandbox::with_nursery();
    let printed = sandbox.run(&["manual", "--compact"]);
    assert!(printed.stdout.len() < 25_000, "{} bytes", printed.stdout.len());
    let (compact, whole) = (printed.json(), sandbox.run(&["manual"]).json());
    let usual = json!(Mcp::new(&sandbox, &[]).tools());
    assert_eq!(names(&compact["tools"]).join(" "), names(&usual).join(" ").replace("_howto", ""));

    let all = sandbox.run(&["manual", "--compact", "--tools=query,crawl,act,live"]).json();
    assert_eq!(names(&all["tools"]), names(&whole["tools"]));
    let arguments = |tool: &Value| {
        let names = tool["inputs"]["properties"].as_object().unwrap().keys();
        (names.cloned().collect::<Vec<_>>(), tool["inputs"]["required"].clone())
    };
    for (at, tool) in all["tools"].as_array().unwrap().iter().enumerate() {
        assert_eq!((arguments(tool), tool.get("outputs")), (arguments(&whole["tools"][at]), None));
    }
    let mut client = UtcpClient::by_command(&sandbox, "pwg manual --compact");
    assert_eq!(client.call("howto", json!({"host": HOST, "goal": "add a plant"}))["status"], "ok");
}

#[test]
fn a_brief_result_fits_its_schema_and_has_no_selectors_tours_or_nulls() {
    let sandbox = Sandbox::with_nursery();
    // Both clients check each result against the tool's schema.
    let mut utcp = UtcpClient::by_command(&sandbox, "pwg manual");
    let mut mcp = Mcp::new(&sandbox, &[]);
    let left_out = Regex::new(r#""(tour|selector|submitSelector)":|:null"#).unwrap();
    for (tool, goal, status) in [
        ("howto", "add a plant", "ok"),
        ("perform", "add a plant", "ok"),
        ("perform", "add a plant to the compost heap", "no_match"),
    ] {
        let mut arguments = json!({"host": HOST, "goal": goal});
        let mut command = vec![tool, goal, "--json", "--brief"];
        if tool == "perform" {
            arguments["dry_run"] = json!(true);
            command.push("--dry-run");
        }
        let whole = utcp.call(tool, arguments.clone());
        assert!(left_out.is_match(&whole.to_string()), "{whole}");
        assert!(status == "ok" || whole["low_confidence"][0]["tour"].is_array(), "{whole}");
        arguments["brief"] = json!(true);
        let brief = utcp.call(tool, arguments.clone());
        assert_eq!(mcp.call(tool, arguments)["structuredContent"], brief);
        for result in [brief, sandbox.run(&command).json()] {
            assert_eq!(result["status"], status);
            assert!(!left_out.is_match(&result.to_string()), "{result}");
        }
    }
    assert_eq!(sandbox.run(&["howto", "add a plant", "--brief"]).code, 2);
}

#[test]
fn lists_and_objects_also_arrive_as_json_text() {
    let sandbox = Sandbox::with_nursery();
    let (mut mcp, served) = (Mcp::new(&sandbox, &[]), Served::new(&sandbox, &["--tools=act"]));
    let mut utcp = UtcpClient::by_command(&sandbox, "pwg manual");
    let with =
        |values| json!({"host": HOST, "goal": "add a plant", "dry_run": true, "values": values});
    let expected = served.call("perform", &with(json!({"Name": "Fern"})));
    assert!(expected["steps"].to_string().contains("Fill"), "{expected}");
    let as_text = with(json!(r#"{"Name": "Fern"}"#));
    assert_eq!(served.call("perform", &as_text), expected);
    assert_eq!(mcp.call("perform", as_text.clone())["structuredContent"], expected);
    assert_eq!(utcp.call("perform", as_text), expected);
    for wrong in ["{", "[]"] {
        assert_eq!(served.call("perform", &with(json!(wrong)))["status"], "invalid_args");
    }
}
