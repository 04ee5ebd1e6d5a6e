//! The parts around a crawl that pwg does not control: installed browsers, proxies and robots.txt.

use std::os::unix::fs::PermissionsExt;

use super::harness::{assert_refused, browsers, crawl, page};
use crate::support::{Sandbox, Server};

#[test]
fn a_browser_that_cannot_start_is_passed_over_unless_it_was_named() {
    let (mut sandbox, server) = (Sandbox::new(), Server::new(|_| Some(page("Home", ""))));
    let start = server.url("/");
    let install = |sandbox: &Sandbox, name: &str, script: &str| {
        let path = sandbox.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    };
    install(&sandbox, "chromium-headless-shell", "echo libnss3.so is missing >&2; exit 127");
    install(&sandbox, "chromium", "echo the snap is not mounted >&2; exit 1");
    sandbox.set_env("PATH", sandbox.path("bin"));
    sandbox.set_env("PWG_BROWSER", "");
    // On macOS, browsers are also found outside PATH.
    if cfg!(target_os = "linux") {
        let causes = [
            "bin/chromium-headless-shell did not start: libnss3.so is missing",
            "bin/chromium: the snap is not mounted",
        ];
        assert_refused(&sandbox.run(&["crawl", &start]), &causes);
    }

    let (path, real) = (std::env::var("PATH").unwrap(), browsers().pop().unwrap());
    install(&sandbox, "google-chrome", &format!("PATH='{path}' exec '{real}' \"$@\""));
    crawl(&sandbox, &start, &[]).assert_complete();
    assert!(sandbox.run(&["doctor"]).success().stdout.contains("bin/google-chrome"));
    assert_refused(&sandbox.run(&["crawl", &start, "--browser", "chromium"]), &["not mounted"]);
}
