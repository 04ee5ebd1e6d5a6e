//! Answers that run: shell lines, Playwright tests, and guides.

use serde_json::json;

use super::Depot;
use crate::crawl::harness::browsers;
use crate::support::{Output, Sandbox, repo};

#[test]
fn commands_run_in_a_shell_and_only_the_commented_one_writes() {
    let depot = Depot::crawled();
    let commands = depot.howto("new\norder';")["commands"].take();
    let script: Vec<_> =
        commands.as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    let shell = |script: &str| {
        depot.sandbox.finish(depot.sandbox.program("sh").args(["-ec", script])).success()
    };
    assert!(shell(&script.join("\n")).stdout.contains("/order.html"));
    assert_eq!(depot.server.writes(), [""; 0]);

    depot.sandbox.write("FILE", "an invoice");
    shell(&script[1].trim_start_matches("# ").replace("$(x)=", "$(x)=Rope"));
    assert!(depot.last_body().contains("Rope"));
}

/// Sets Playwright up for the tests in a sandbox's `specs`, and gives the function that runs it.
pub fn playwright(sandbox: &Sandbox) -> impl Fn(&[&str]) -> Output {
    let modules = repo("node_modules");
    assert!(modules.join("@playwright/test").exists(), "run `scripts/setup.sh linters`");
    std::os::unix::fs::symlink(&modules, sandbox.path("node_modules")).unwrap();
    let config = json!({"testDir": "specs", "workers": 1, "use": {"launchOptions": {"executablePath": browsers().pop()}}});
    sandbox.write("playwright.config.mjs", format!("export default {config};"));
    move |flags| {
        let mut node = sandbox.program("node");
        sandbox.finish(node.arg(modules.join("@playwright/test/cli.js")).arg("test").args(flags))
    }
}

#[test]
fn an_emitted_test_passes_in_playwright_until_the_app_breaks() {
    let depot = Depot::crawled();
    for (at, goal) in
        ["add a customer", "new order", "download the stock report", "delete all customers"]
            .iter()
            .enumerate()
    {
        let test = depot.sandbox.run(&["howto", goal, "--emit=playwright"]).success().stdout;
        depot.sandbox.write(&format!("specs/{at}.spec.mjs"), test);
    }
    let playwright = playwright(&depot.sandbox);
    assert!(playwright(&[]).success().stdout.contains("4 passed"));
    assert_eq!(depot.server.writes(), [""; 0]);

    depot.edit("\"/order.html\"", "\"/help.html\"");
    let broken = playwright(&["1.spec"]);
    assert!(broken.code == 1 && broken.stdout.contains("toHaveURL"), "{broken}");
}

#[test]
fn a_guide_has_a_picture_of_each_step() {
    let depot = Depot::crawled();
    let guide = depot
        .sandbox
        .run(&["howto", "add a customer", "--emit=markdown", "--screenshots=my shots"])
        .success();
    insta::assert_snapshot!(
        guide.stdout.replace(depot.server.host().split(':').nth(1).unwrap(), "PORT")
    );
    let first = image::open(depot.sandbox.path("my shots/step-1.png")).unwrap().into_rgb8();
    assert!(first.pixels().any(|pixel| pixel.0 == [0xe1, 0x1d, 0x48]), "the control is not marked");
    assert!(depot.sandbox.path("my shots/step-3.png").exists());
}
