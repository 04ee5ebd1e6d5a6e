//! The browser extension, as `pwg extension install` writes it, in real Chromium and Firefox.

mod browser;
mod gitea;
mod setup;
mod shop;

use serde_json::Value;

use self::browser::Browser;
use crate::support::{AuditApp, Sandbox, wait_for};

/// Waits until a profile's graph has a state whose URL ends so.
fn recorded(sandbox: &Sandbox, profile: &str, end: &str) {
    let query = format!("ASK {{ ?s a pwg:State ; schema:url ?url FILTER STRENDS(?url, '{end}') }}");
    wait_for(&format!("{end} in the graph"), || {
        let answer = sandbox.run(&["sparql", &query, "--profile", profile, "--format=json"]);
        answer.stdout.parse().ok().filter(|answer: &Value| answer["boolean"] == true)
    });
}

#[test]
fn gitea_in_chromium_and_firefox() {
    let app = AuditApp::new("gitea", "env");
    let _server = app.serve();
    for (is_firefox, name) in [(false, "chromium"), (true, "firefox")] {
        gitea::use_it(&app, &Browser::start(&app.sandbox, is_firefox), name);
    }
}

#[test]
fn consent_restarts_and_lending_in_chromium() {
    shop::use_it(&Browser::start(&Sandbox::new(), false));
}

#[test]
fn consent_restarts_and_lending_in_firefox() {
    shop::use_it(&Browser::start(&Sandbox::new(), true));
}
