//! What is the operator's alone.

use serde_json::json;

use super::clients::Served;
use crate::support::{Sandbox, Server};

#[test]
fn a_caller_has_neither_the_operators_operations_nor_their_flags() {
    let (sandbox, site) = (Sandbox::with_nursery(), Server::new(|_| None));
    let served = Served::new(&sandbox, &["--tools=crawl,act,live", "--allow-writes"]);
    for name in ["login", "secret", "export", "import", "cache", "model"] {
        assert_eq!(served.call(name, &json!({}))["status"], "unknown_tool", "{name}");
    }
    let flags = "browser webdriver proxy header relogin_cmd allow_request allow_on_load \
                 allow_websocket allow_destructive ignore_robots out visit options search";
    for tool in ["crawl", "ask", "perform", "flow_run"] {
        for flag in flags.split_whitespace() {
            let refused = served.call(tool, &json!({flag: "x"}));
            assert_eq!(refused["error"], format!("there is no argument called {flag}"), "{tool}");
        }
    }
    let wrong = served.call("crawl", &json!({"start": site.url("/"), "max_states": "many"}));
    assert!(wrong["error"].as_str().unwrap().starts_with("max_states: "), "{wrong}");
    assert!(site.requests().is_empty());
}

#[test]
fn a_job_has_the_permissions_of_its_caller() {
    let sandbox = Sandbox::with_nursery();
    let list_sites = |access| {
        let job = json!({"tool": "cache", "args": {"action": "list"}, "access": access});
        let input = std::fs::File::open(sandbox.write("job.json", job.to_string())).unwrap();
        sandbox.finish(sandbox.command(&["job"]).stdin(input)).json()
    };
    assert_eq!(list_sites(json!({"Within": []}))["status"], "forbidden");
    assert_eq!(list_sites(json!("Anywhere"))["list"]["sites"][0]["name"], "nursery.test");
}
