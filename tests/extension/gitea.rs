//! A person records a route in Gitea, is shown it, and lends a tab and their login.

use serde_json::json;

use super::{Browser, recorded};
use crate::support::{APP_PASSWORD, AuditApp, UtcpClient, wait_for};

/// `name` names the profile, and the repository that is made.
pub fn use_it(app: &AuditApp, browser: &Browser<'_>, name: &str) {
    let sandbox = &app.sandbox;
    browser.in_tab().go(&app.url("/user/login"));
    browser.fill("#user_name", "maintainer");
    browser.fill("#password", APP_PASSWORD);
    browser.click("form button.primary");
    browser.shows("body", "Pull Requests");
    browser.turn_on(&app.url(""), name);
    recorded(sandbox, name, &app.url("/"));

    browser.in_tab().click(".dashboard a[href='/repo/create']");
    browser.fill("#repo_name", &format!("made-in-{name}"));
    browser.click("form button.primary");
    browser.click("a.item[href$='/issues'][href*='/made-in-']");
    browser.click("a[href$='/issues/new']");
    recorded(sandbox, name, "/issues/new");
    let answer = sandbox.run(&["howto", "new issue", "--profile", name, "--json"]).json();
    let steps = answer["results"][0]["steps"].to_string();
    let order =
        ["New Repository", "Create Repository", "Issues", "New Issue"].map(|it| steps.find(it));
    assert!(order[0].is_some() && order.is_sorted(), "{answer:#}");
    let actions = sandbox.run(&["actions", "--profile", name]).success().stdout;
    assert!(actions.contains("create_issue"), "{actions}");

    let repository = app.url(&format!("/maintainer/made-in-{name}"));
    browser.go(&repository);
    browser.in_panel().fill("#goal", "new issue");
    browser.click("#find");
    let steps = browser.shows("#answer", "New Issue");
    assert!(!steps.contains("Create Repository") && !steps.contains("Go to"), "{steps}");
    browser.click("#show");
    let marked = "return document.getAnimations().map(({effect}) => effect.target).find((el) => el.href)?.pathname";
    for end in ["/issues", "/issues/new"] {
        let path = wait_for("a marked link", || {
            browser.in_tab().run(marked).as_str().filter(|it| it.ends_with(end)).map(str::to_owned)
        });
        browser.in_panel().save_picture("steps");
        browser.in_tab().click(&format!("a[href='{path}']"));
    }
    browser.in_panel().shows("#progress", "last step");

    browser.in_tab().go(&repository);
    browser.in_panel().click("#share");
    browser.shows("#sharing", "is shared");
    sandbox.run(&["session", "start", "--extension", "--profile", name]).success();
    browser.has_badge("BOT");
    browser.save_picture("held");
    let mut agent = UtcpClient::by_command(sandbox, "pwg manual --tools live");
    let look = agent.call("page_look", json!({}));
    assert!(look["outline"].as_str().is_some_and(|it| it.contains("Quick Guide")), "{look:#}");
    let starred = agent.call("page_act", json!({"action": "click", "text": "Star"}));
    assert!(starred["blocked"].to_string().contains("/action/star"), "{starred:#}");
    assert_eq!(starred["notes"].to_string().contains("synthetic"), browser.is_firefox);
    let opened = agent.call("page_act", json!({"action": "click", "text": "Settings"}));
    assert_eq!(opened["url"], format!("{repository}/settings"), "{opened:#}");
    sandbox.run(&["session", "stop"]).success();
    browser.in_tab().go(&format!("{repository}/stars"));
    assert_eq!(browser.run("return document.querySelectorAll('.user-cards li').length"), 0);

    browser.in_panel().click("#save-login");
    browser.shows("#saved", "Saved");
    let flags = ["--profile", name, "--max-states=2", "--no-sitemap"];
    let crawl =
        sandbox.run(&[&["crawl", &app.url("/user/settings")], &flags[..]].concat()).success();
    assert!(crawl.stdout.contains("signed in"), "{crawl}");
}
