//! `pwg model`, with the real small model served from a stand-in for the hub.

use std::path::PathBuf;

use crate::support::{Reply, Sandbox, Server, repo};

fn model() -> PathBuf {
    let folder = std::env::var_os("PWG_TEST_MODEL");
    folder.expect("PWG_TEST_MODEL is not set; run the tests with `make test`").into()
}

fn hub(sandbox: &mut Sandbox, change: fn(&mut Vec<u8>)) -> Server {
    let server = Server::new(move |request| {
        let mut bytes = std::fs::read(model().join(request.path.rsplit('/').next()?)).ok()?;
        change(&mut bytes);
        Some(Reply::new(200, "application/octet-stream", bytes))
    });
    sandbox.set_env("HF_ENDPOINT", server.url(""));
    server
}

#[test]
fn install_fetches_once_and_encodes_the_stored_sites() {
    let mut sandbox = Sandbox::with_nursery();
    let server = hub(&mut sandbox, |_| ());
    assert_eq!(sandbox.run(&["model", "--json"]).json()["status"], "no_model");
    for _ in 0..2 {
        let status = sandbox.run(&["model", "install", "--json"]).success().json();
        assert!(status["sites"][0]["vectors"].as_u64().unwrap() > 5, "{status}");
    }
    assert_eq!(server.requests().len(), 3);
    sandbox.set_env("PWG_MODEL", "none");
    assert_eq!(sandbox.run(&["model", "--json"]).json()["status"], "no_model");
}

/// A sandbox whose crawls may fetch the model, and a site to crawl.
fn first_crawl() -> (Sandbox, Server) {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("HF_HUB_OFFLINE", "");
    let page = "<html lang=en><title>Club</title><p>Sail repairs are done in the loft.</p>";
    (sandbox, Server::new(move |_| Some(Reply::html(page))))
}

#[test]
fn the_first_crawl_fetches_the_pinned_model_and_says_so() {
    let (mut sandbox, site) = first_crawl();
    let server = hub(&mut sandbox, |_| ());
    sandbox.set_env("PWG_MODEL", "none");
    sandbox.run(&["crawl", &site.url("/")]).success();
    assert_eq!(server.requests().len(), 0);

    sandbox.set_env("PWG_MODEL", "");
    let crawled = sandbox.run(&["crawl", &site.url("/")]).success();
    assert!(crawled.stderr.contains("(91 MB), once. PWG_MODEL=none turns this off"), "{crawled}");
    sandbox.run(&["find", "who can mend a torn sail?"]).success();
    assert!(!sandbox.run(&["crawl", &site.url("/")]).stderr.contains("encoder"));
    let paths = Vec::from_iter(server.requests().into_iter().map(|request| request.path));
    assert!(
        paths.len() == 3 && paths.iter().all(|it| it.contains("/resolve/1110a243")),
        "{paths:?}"
    );
}

#[test]
fn a_crawl_that_cannot_fetch_the_model_succeeds_and_the_next_does_not_try() {
    let (mut sandbox, site) = first_crawl();
    let server = Server::new(|_| Some(Reply::new(503, "text/plain", "")));
    sandbox.set_env("HF_ENDPOINT", server.url(""));
    let crawl = || sandbox.run(&["crawl", &site.url("/"), "--json"]).success().json();
    assert!(crawl()["model_notice"].as_str().unwrap().contains("by their words alone"));
    assert!(crawl()["model_notice"].is_null());
    assert_eq!(server.requests().len(), 1);
    sandbox.run(&["find", "sail repairs"]).success();
}

#[test]
fn a_file_that_is_not_the_published_one_is_refused() {
    let mut sandbox = Sandbox::new();
    let _server = hub(&mut sandbox, |bytes| bytes.truncate(100));
    let failed = sandbox.run(&["model", "install"]);
    assert!(failed.code == 1 && failed.stderr.contains("not the file"), "{failed}");
    assert_eq!(sandbox.run(&["model", "--json"]).json()["status"], "no_model");
}

#[test]
fn a_broken_model_is_not_loaded_for_a_sure_answer_and_only_warns_otherwise() {
    let mut sandbox = Sandbox::with_nursery();
    sandbox.set_env("PWG_MODEL", sandbox.path("nothing"));
    let ask = |goal| sandbox.run(&["query", "howto", "--host=nursery.test", "--goal", goal]).json();
    let label = &sandbox.run(&["query", "list_forms", "--host=nursery.test"]).json()["forms"][0];
    let sure = ask(label["label"].as_str().unwrap());
    assert!(sure["status"] == "ok" && sure["warnings"].is_null(), "{sure}");
    let unsure = ask("fly to the moon");
    assert_eq!(unsure["status"], "no_match");
    assert!(unsure["warnings"][0].as_str().unwrap().contains("pwg model install"));
}

/// `make demo` and `make dist` fail if the model is unsure of one of the demo's goals.
#[test]
fn the_demo_runs_with_the_model() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("PWG_MODEL", model());
    sandbox.set_env("PWG_BINARY", env!("CARGO_BIN_EXE_pwg"));
    let shown = sandbox.finish(&mut sandbox.program(repo("scripts/demo.sh"))).success().stdout;
    assert!(shown.contains("Export loans as CSV (2 clicks)"), "{shown}");
}
