//! The web app in Chromium. The steps are Playwright tests, in `tests/app`.

use crate::support::{Sandbox, repo};

#[test]
fn the_web_app_works_in_a_browser() {
    let runner = repo("node_modules/@playwright/test/cli.js");
    assert!(runner.exists(), "Playwright is missing: run `scripts/setup.sh clients`");
    let sandbox = Sandbox::new();
    let mut node = sandbox.program("node");
    node.arg(runner).args(["test", "--config"]).arg(repo("tests/app"));
    sandbox.finish(node.arg("--output").arg(sandbox.path("results"))).success();
}
