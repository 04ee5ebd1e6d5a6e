//! `pwg extension`, and the native host by itself.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Sandbox, repo};

/// The host's answers to some messages, and how it ended.
fn host(sandbox: &Sandbox, requests: &[Value], then: &[u8]) -> (Vec<Value>, bool) {
    let mut launcher = sandbox.program(sandbox.path("home/extension/host.sh"));
    launcher
        .env_remove("PWG_HOME")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = launcher.spawn().unwrap();
    let (mut to, mut from) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let answers = requests.iter().map(|request| {
        let message = json!({"id": 1, "request": request}).to_string();
        to.write_all(&[&(message.len() as u32).to_ne_bytes(), message.as_bytes()].concat())
            .unwrap();
        std::io::Read::read_exact(&mut from, &mut [0; 4]).unwrap();
        serde_json::Deserializer::from_reader(&mut from).into_iter().next().unwrap().unwrap()
    });
    let answers = answers.collect();
    to.write_all(then).unwrap();
    drop(to);
    (answers, child.wait().unwrap().success())
}

#[test]
fn it_is_installed_updated_checked_and_removed() {
    let sandbox = Sandbox::new();
    let extension = |op| sandbox.run(&["extension", op]);
    assert!(extension("status").code == 1 && extension("status").stdout.contains("not installed"));
    sandbox.write(".config/vivaldi/First Run", "");
    assert!(extension("install").success().stdout.contains("Vivaldi"));
    extension("status").success();

    let mut lint = sandbox.program(repo("node_modules/.bin/web-ext"));
    lint.args([
        "lint",
        "--warnings-as-errors",
        "--no-config-discovery",
        "--source-dir=home/extension/firefox",
    ]);
    sandbox.finish(lint.env("NO_UPDATE_NOTIFIER", "1")).success();

    sandbox.write("home/extension/chrome/version.js", "export const VERSION = \"0.1.0+old\";");
    let doctor = sandbox.run(&["doctor"]);
    assert!(doctor.code == 1 && doctor.stdout.contains("has the version 0.1.0+old"), "{doctor}");
    extension("install").success();
    extension("status").success();

    extension("uninstall").success();
    for gone in ["home/extension", ".config/vivaldi/NativeMessagingHosts/pwg.extension.json"] {
        assert!(!sandbox.path(gone).exists(), "{gone}");
    }
}

#[test]
fn the_host_refuses_another_version_another_origin_and_a_long_message() {
    let sandbox = Sandbox::new();
    let version = sandbox.run(&["extension", "install", "--json"]).json()["version"].take();
    let record = |url: &str| {
        let observed = json!({"kind": "observed", "seen": {"url": url, "title": "Shop"}, "is_left_out": false});
        json!({"op": "record", "tab": 1, "origin": "https://shop.test", "profile": "default", "events": [observed], "passwords": [], "cookies": []})
    };
    let hello = |version| json!({"op": "hello", "version": version});
    let own = record("https://shop.test/");
    let requests =
        [hello(json!("0.0.1")), own.clone(), hello(version), record("https://bank.test/"), own];
    let (answers, has_ended_well) = host(&sandbox, &requests, &u32::MAX.to_ne_bytes());
    let errors: Vec<_> =
        answers.iter().map(|answer| answer["error"].as_str().unwrap_or_default()).collect();
    assert!(errors[..2].iter().all(|error| error.contains("has the version 0.0.1")), "{errors:?}");
    assert_eq!(errors[2..], ["", "a page reported another origin's URL", ""]);
    assert!(!has_ended_well);
    let sites = sandbox.run(&["cache", "list"]).success().stdout;
    assert!(sites.contains("shop.test") && !sites.contains("bank.test"), "{sites}");
}
