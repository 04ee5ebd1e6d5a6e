//! Who reaches what: `pwg access`, the diff of two profiles, and a sites file's rules.

use serde_json::{Value, json};

use crate::crawl::harness::{link, page, serve};
use crate::support::{Reply, Sandbox, Server};

/// An office that hides the payroll from its clerk but forgets to lock it, and locks all else in its own way.
fn office() -> Server {
    serve("login", |request| {
        let form = url::form_urlencoded::parse(request.body.as_bytes());
        let user = form.into_owned().find(|(name, _)| name == "user").unwrap_or_default().1;
        let is_admin = request.header("Cookie") == Some("user=admin");
        let links = |names: &[&str]| {
            String::from_iter(names.iter().map(|it| link(format!("/{}", it.to_lowercase()), it)))
        };
        let wages = "<p>Nine guineas</p><form method=post><label>Sum <input name=s></label><button>=Pay wages</button></form>";
        Some(match (request.path.as_str(), is_admin) {
            ("/session", _) => Reply::redirect("/").header("Set-Cookie", &format!("user={user}")),
            ("/one-step.html", _) => return None,
            _ if request.header("Cookie").is_none() => Reply::redirect("/one-step.html"),
            ("/", true) => page(
                "Desk",
                links(&["Orders", "Payroll", "Audit", "Keys", "Backups", "Users", "Logout"]),
            ),
            ("/", false) => page("Desk", links(&["Orders", "Audit", "Logout"])),
            ("/orders", _) => page("Orders", "<p>Six ropes</p>"),
            ("/payroll", _) => page("Payroll", wages),
            ("/audit", false) => Reply::new(403, "text/html", "<h1>No</h1>"),
            ("/keys", false) => page("Sorry", "<p>You do not have permission to see this.</p>"),
            ("/backups", false) => Reply::redirect("/"),
            ("/users", false) => Reply::redirect("/one-step.html"),
            (path @ ("/audit" | "/keys" | "/backups" | "/users"), true) => {
                page(&path[1..], format!("<p>All the {path}</p>"))
            }
            _ => return None,
        })
    })
}

#[test]
fn a_page_that_is_only_hidden_is_found_by_the_probe_and_breaks_a_rule() {
    let (site, mut sandbox) = (office(), Sandbox::new());
    sandbox.set_env("PWG_PASSWORD", "rope-walk-9");
    sandbox.set_env("CLERK_PASSWORD", "rope-walk-8");
    let login = |user| json!({"path": "/one-step.html", "username": user});
    let mut clerk = json!({"login": login("clerk"), "must_not": {
        "pages": ["/payroll*", "/audit", "/keys", "/backups", "/users", "/orders", "/payrol"], "actions": ["*pay*"],
    }});
    clerk["login"]["password_env"] = json!("CLERK_PASSWORD");
    let file = json!({"name": "office", "start": site.url("/"), "login": login("admin"), "profiles": {"clerk": clerk}});
    sandbox.write("sites.json", file.to_string());
    let report = sandbox.run(&["audit", "--sites=sites.json", "--json"]).json();
    assert_eq!(
        report["sites"][0]["regressions"],
        json!([
            "clerk must not reach /payroll*, and reaches /payroll by its URL, with no link",
            "clerk must not reach /orders, and reaches /orders",
            "clerk must not reach /payrol, but no profile has seen such a page",
            "clerk must not reach *pay*, and reaches “Pay wages” by its URL, with no link",
        ])
    );
    assert_eq!(site.writes(), ["POST /session"; 2]);
    assert!(site.requests().iter().any(|request| request.body.contains("rope-walk-8")));

    // The audit has removed its sessions, and a probe without one would find everything refused.
    sandbox.set_env("PWG_HOME", sandbox.path("out/audit/graphs/office"));
    assert!(!sandbox.path("out/audit/graphs/office/profiles/clerk/sessions").exists());
    let signed_out: Value = sandbox.run(&["access", "--probe", "--json"]).json();
    assert!(signed_out["error"].is_string() && signed_out["probes"].is_null(), "{signed_out:#}");
    sandbox.write(
        "login.json",
        json!({site.host(): {"url": site.url("/one-step.html"), "username": "clerk"}}).to_string(),
    );
    sandbox.run(&["login", "--config=login.json", "--profile=clerk"]).success();

    let commands = [
        "access --format=csv",
        "access --probe --profile=default --profile=clerk",
        "diff --profile=default --profile=clerk",
    ];
    let printed = commands.map(|command| {
        format!("$ pwg {command}\n{}\n", sandbox.run(&Vec::from_iter(command.split(' '))))
    });
    insta::assert_snapshot!(printed.concat().replace(&site.host(), "HOST"));
    let html = sandbox.run(&["access", "--format=html"]).success().stdout;
    assert!(html.contains(r#"<td class="refused">refused</td>"#), "{html}");
}
