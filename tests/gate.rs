//! The audit as a gate in CI: errors of pages, queries, incomplete crawls and the GitHub Action.

use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::{Value, json};

use crate::crawl::harness::{link, page};
use crate::support::{Reply, Sandbox, Server, repo};

/// A site that works until its flag is set.
fn pottery() -> (Server, Arc<AtomicBool>) {
    let flag = Arc::new(AtomicBool::new(false));
    let is_broken = flag.clone();
    let server = Server::new(move |request| {
        let is_broken = is_broken.load(SeqCst);
        let links = ["Orders", "Kilns", "Stock", "Lost"]
            .map(|name| link(format!("/{}", name.to_lowercase()), name));
        Some(match request.path.as_str() {
            "/" => page("Pottery", links.concat()),
            "/orders" | "/api/stock" | "/api/count" if is_broken => {
                Reply::new(500, "text/html", "Sorry")
            }
            "/orders" => page("Orders", link("/orders/new", "Add order")),
            "/orders/new" => page(
                "New order",
                "<form method=post><label>Pots <input name=n></label><button>Save</button></form>",
            ),
            "/kilns" if is_broken => page("Kilns", "<p>Two</p><script>kiln.fire()</script>"),
            // Neither a blocked write nor a caught error is the app's fault.
            "/kilns" => page(
                "Kilns",
                "<p>Two</p><script>fetch('/api/log', {method: 'POST'}); try { x } catch {}</script>",
            ),
            "/stock" => page(
                "Stock",
                "<button onclick=\"fetch('/api/count')\">Count</button><script>fetch('/api/stock')</script>",
            ),
            "/api/stock" | "/api/count" => Reply::new(200, "application/json", "[]"),
            _ => return None,
        })
    });
    (server, flag)
}

/// Runs one of the GitHub Action's scripts with the variables that `action.yml` gives it.
fn action_step(
    sandbox: &Sandbox,
    script: &str,
    variables: &[(&str, &str)],
) -> crate::support::Output {
    let definition = std::fs::read_to_string(repo("action.yml")).unwrap();
    let mut command = sandbox.program(repo(&format!("scripts/action/{script}")));
    assert!(
        definition.contains(script)
            && variables.iter().all(|it| definition.contains(&format!("{}: ", it.0)))
    );
    for name in ["GITHUB_PATH", "GITHUB_STEP_SUMMARY"] {
        command.env(name, sandbox.path(name));
    }
    sandbox.finish(command.env("RUNNER_TEMP", sandbox.path("")).envs(variables.iter().copied()))
}

#[test]
fn errors_and_new_rows_fail_the_audit_and_reach_the_job_summary() {
    let ((server, is_broken), sandbox) = (pottery(), Sandbox::new());
    sandbox.write("errors.rq", "SELECT ?url { ?page pwg:scriptErrors [] ; schema:url ?url }");
    let site = json!({
        "name": "pottery", "start": server.url("/"),
        "goals": [{"text": "add an order", "expect": {"url": "^/orders/new"}}],
        "queries": ["uploads", {"query": "broken_links", "rows": "no_new"}, {"file": "errors.rq"}],
    });
    sandbox.write("sites.json", site.to_string());
    sandbox.run(&["audit", "--sites=sites.json", "--no-replay", "--update"]).success();
    assert!(!sandbox.read("pottery.golden.json").contains("script_errors"));

    is_broken.store(true, SeqCst);
    let variables = [("SITES", "sites.json"), ("FLAGS", "--no-replay\n--verbose"), ("OUT", "out")];
    assert_eq!(action_step(&sandbox, "audit.sh", &variables).code, 1);
    insta::assert_snapshot!(sandbox.read("GITHUB_STEP_SUMMARY").replace(&server.host(), "HOST"));

    let sparql = |query: &str| {
        let mut command = sandbox.command(&["sparql", "--fail-on-rows", query]);
        sandbox.finish(command.env("PWG_HOME", "out/graphs/pottery")).code
    };
    let queries = [
        "errors.rq",
        "uploads",
        "ASK { ?s pwg:status 500 }",
        "ASK { ?s pwg:status 418 }",
        "ASK { ?s pwg:stauts 500 }",
    ];
    assert_eq!(queries.map(sparql), [1, 0, 1, 0, 1]);
}

#[test]
fn two_hosts_are_compared_by_path_and_a_cut_crawl_is_never_the_same() {
    let ((live, _), (staging, is_broken), sandbox) = (pottery(), pottery(), Sandbox::new());
    is_broken.store(true, SeqCst);
    for site in [&live, &staging] {
        sandbox.run(&["crawl", &site.url("/")]).success();
    }
    let diff = |hosts: &[&Server]| -> Value {
        let hosts: Vec<_> = hosts.iter().map(|site| format!("--host={}", site.host())).collect();
        sandbox
            .run(&[vec!["diff", "--json"], hosts.iter().map(String::as_str).collect()].concat())
            .json()
    };
    let between = diff(&[&live, &staging]);
    assert_eq!([&between["old"], &between["new"]], [&json!(live.host()), &json!(staging.host())]);
    assert_eq!(
        [&between["changes"][0]["name"], &between["changes"][0]["detail"]],
        ["/orders", "now answers 500"]
    );
    assert_eq!(diff(&[&live, &staging, &live])["status"], "invalid_args");

    sandbox.run(&["crawl", &live.url("/"), "--max-states=2"]).success();
    let cut = diff(&[&live]);
    assert_eq!([&cut["status"], &cut["changes"]], [&json!("incomplete"), &json!([])], "{cut:#}");
    assert!(cut["not_compared"].as_array().unwrap().contains(&json!("/orders/new")), "{cut:#}");
    let asked = sandbox.run(&["sparql", "tables", "--host", &live.host()]);
    assert!(asked.stderr.contains("is incomplete (hit-max-states(2))"), "{asked}");
}

#[test]
fn the_action_installs_an_archive_only_if_its_checksum_is_right() {
    let sandbox = Sandbox::new();
    let program = sandbox.write(
        "pwg-0-any/bin/pwg",
        format!("#!/bin/sh\nexec {} \"$@\"", env!("CARGO_BIN_EXE_pwg")),
    );
    std::fs::set_permissions(program, std::fs::Permissions::from_mode(0o755)).unwrap();
    let pack = "tar -czf pwg.tar.gz pwg-0-any && shasum -a 256 pwg.tar.gz >pwg.tar.gz.sha256";
    sandbox.finish(sandbox.program("sh").args(["-c", pack])).success();
    let install = || action_step(&sandbox, "install.sh", &[("ARCHIVE", "pwg.tar.gz")]);
    assert!(install().success().stdout.contains(env!("CARGO_PKG_VERSION")));
    assert!(std::path::Path::new(sandbox.read("GITHUB_PATH").trim()).join("pwg").exists());
    sandbox.write("pwg.tar.gz", "damaged");
    assert!(install().stdout.contains("FAILED"));
}
