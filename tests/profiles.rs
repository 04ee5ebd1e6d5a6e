//! Two people's crawls of one site, side by side.

use serde_json::{Value, json};

use crate::crawl::harness::{link, page, serve};
use crate::support::{Reply, Sandbox, Server};

const PASSWORD: &str = "rope-walk-9";

/// A site whose one inner page depends on who is signed in.
fn office() -> Server {
    serve("login", |request| {
        let form = url::form_urlencoded::parse(request.body.as_bytes());
        let user = form.into_owned().find(|(name, _)| name == "user").unwrap_or_default().1;
        let desk = |path, label| page("Desk", link(path, label) + &link("/logout", "Sign out"));
        Some(match (request.path.as_str(), request.header("Cookie")) {
            ("/session", _) => Reply::redirect("/").header("Set-Cookie", &format!("user={user}")),
            ("/", Some("user=admin")) => desk("/payroll", "Payroll"),
            ("/", Some("user=clerk")) => desk("/orders", "Orders"),
            ("/payroll", Some("user=admin")) => page("Payroll", "<p>Wages: nine guineas</p>"),
            ("/orders", Some("user=clerk")) => page("Orders", "<p>Ordered: six ropes</p>"),
            ("/" | "/payroll" | "/orders", _) => Reply::redirect("/one-step.html"),
            _ => return None,
        })
    })
}

#[test]
fn an_admin_and_a_clerk_each_have_their_own_login_and_answers() {
    let (site, mut sandbox) = (office(), Sandbox::new());
    let (host, start) = (site.host(), site.url("/"));
    sandbox.set_env("PWG_PASSWORD", PASSWORD);
    for user in ["admin", "clerk"] {
        let config = json!({&host: {"url": site.url("/one-step.html"), "username": user}});
        sandbox.write("login.json", config.to_string());
        sandbox.run(&["login", "--config=login.json", "--profile", user]).success();
    }
    let run = |args: &[&str]| -> Value { sandbox.run(args).json() };

    // One crawl is a command's and the other a tool's job. Each uses its profile's saved login.
    assert_eq!(run(&["crawl", &start, "--profile=admin", "--json"])["signed_in"], true);
    let job = run(&["call", "crawl", "--start", &start, "--profile=clerk", "--wait-seconds=100"]);
    assert_eq!(job["meta"]["signed_in"], true, "{job}");
    assert_eq!(job["resource_uri"], format!("graph://{host}?profile=clerk"));

    for (profile, own, other) in [("admin", "guineas", "ropes"), ("clerk", "ropes", "guineas")] {
        for (text, status) in [(own, "ok"), (other, "no_match")] {
            let by_tool = ["call", "find_content", "--host", &host, "--text", text];
            for call in [&by_tool[..], &["find", text, "--json"]] {
                let found = run(&[call, &["--profile", profile]].concat());
                assert_eq!(found["status"], status, "{profile}, {text}: {found}");
            }
        }
    }
    let answer = run(&["howto", "--match=Orders", "--profile=clerk", "--json"]);
    let command = answer["results"][0]["commands"][0].as_str().unwrap();
    assert!(command.contains(" --profile=clerk"), "{command}");
    let rows = run(&["sparql", "SELECT * { ?s ?p 'Payroll' }", "--profile=admin", "--json"]);
    assert_ne!(rows["rows"], json!([]), "{rows}");

    let session = ["session", "start", &start, "--profile=clerk", "--idle=60"];
    sandbox.run(&session).success();
    let look = sandbox.run(&["page", "look"]);
    sandbox.run(&["session", "stop"]).success();
    assert!(look.stdout.contains("Orders"), "{look}");

    let listed = sandbox.run(&["cache", "list"]).success().stdout;
    let profiles: Vec<_> = listed.lines().filter_map(|row| row.split_whitespace().nth(1)).collect();
    assert_eq!(profiles, ["PROFILE", "admin", "clerk"]);
    assert_eq!(run(&["call", "list_forms", "--host", &host])["status"], "no_cache_for_host");
    let escape = run(&["call", "list_forms", "--host", &host, "--profile=../sites"]);
    assert_eq!(escape["status"], "invalid_args");
}
