//! Output that is short, and worded for a tool's caller.

use regex::Regex;
use serde_json::{Value, json};

use super::clients::{Mcp, Served};
use crate::layers::sources;
use crate::support::{Sandbox, UtcpClient, repo};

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
    assert!(["SSL_CERT_FILE", "PWG_INSECURE"].iter().all(|name| printed.stdout.contains(name)));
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

#[test]
fn a_caller_is_told_the_argument_and_a_person_the_flag() {
    let sandbox = Sandbox::with_nursery();
    let served = Served::new(&sandbox, &["--tools=act"]);
    let mut arguments = json!({"host": HOST, "goal": "add a plant", "dry_run": true});
    let last_reason =
        |done: Value| done["steps"].as_array().unwrap().last().unwrap()["reason"].clone();
    assert_eq!(last_reason(served.call("perform", &arguments)), "it needs `allow_submit`");
    let by_hand = sandbox.run(&["perform", "add a plant", "--dry-run", "--json"]).json();
    assert_eq!(last_reason(by_hand), "it needs --allow-submit");

    arguments["values"] = json!({"” --allow-submit “": "a"});
    let unknown = served.call("perform", &arguments);
    assert!(unknown["error"].as_str().unwrap().contains("” --allow-submit “"), "{unknown}");
    let refused = served.call("perform", &json!({"goal": "a", "allow_submit": true}));
    assert_eq!(refused["hint"], "The operator can allow that with --allow-writes.");
}

#[test]
fn no_message_names_a_tools_argument_as_a_flag() {
    // These serve only a person, or write commands.
    let exempt = ["cli", "compat", "audit", "utcp", "tools/operator", "query/howto/commands.rs"];
    // The operator has flags of these names too.
    let operators = ["allow-writes", "host", "profile"];
    let manual = Sandbox::new().run(&["manual"]).success().stdout;
    let in_manual = Regex::new(r"--([a-z-]+)=UTCP_ARG").unwrap();
    let flags = in_manual.captures_iter(&manual).map(|found| found.get(1).unwrap().as_str());
    let flags: Vec<_> = flags.chain(["set"]).filter(|flag| !operators.contains(flag)).collect();
    let flag = Regex::new(&format!(r#"[ "]--(?:{})[^\w-]"#, flags.join("|"))).unwrap();
    let allowed = r#"(?m)^\s*//.*|`\w+ [^`\n]*`|"The operator can .*|(?:spell_flags\(|help =)\s*"(?:[^"\\]|\\.)*""#;
    let allowed = Regex::new(allowed).unwrap();
    let mut files = sources(repo("src"));
    files.retain(|file| !exempt.iter().any(|part| file.starts_with(repo("src").join(part))));
    let mut faults = Vec::new();
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        let code = allowed.replace_all(text.split("#[cfg(test)]\nmod tests {").next().unwrap(), "");
        let lines = code.lines().filter(|line| flag.is_match(line));
        faults.extend(lines.map(|line| format!("{}: {}", file.display(), line.trim())));
    }
    assert!(faults.is_empty(), "pass these flags through advice::spell_flags: {faults:#?}");
}
