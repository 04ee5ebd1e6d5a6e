//! The web app in a browser. The steps are Playwright tests, in `tests/app`.

use std::process::Command;

use crate::support::{Django, Sandbox, repo};

/// The command that runs one project of `tests/app/playwright.config.mjs`.
fn playwright_project(sandbox: &Sandbox, project: &str) -> Command {
    let runner = repo("node_modules/@playwright/test/cli.js");
    assert!(runner.exists(), "Playwright is missing: run `scripts/setup.sh clients`");
    let mut node = sandbox.program("node");
    node.arg(runner).args(["test", "--project", project, "--config"]).arg(repo("tests/app"));
    node.arg("--output").arg(sandbox.path("results"));
    node
}

#[test]
fn the_web_app_works_in_a_browser() {
    let sandbox = Sandbox::new();
    sandbox.finish(&mut playwright_project(&sandbox, "samples")).success();
}

#[test]
fn the_web_app_signs_in_to_django_admin_and_uses_it() {
    let django = Django::new();
    let _server = django.serve();
    // Django's own sandbox has the password in a variable, and the app must do without that.
    let sandbox = Sandbox::new();
    let mut node = playwright_project(&sandbox, "real");
    sandbox.finish(node.env("DJANGO_ADMIN_URL", &django.start)).success();
}
