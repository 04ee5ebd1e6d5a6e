//! The public API, as another program uses it.

use std::path::Path;
use std::time::Duration;

use pwg::{ActionKind, Crawl, DataFolder, FindStatus, Graph, HowToStatus};

use crate::support::{Sandbox, Server, repo};

#[test]
fn the_example_crawls_and_answers() {
    let (sandbox, site) = (Sandbox::new(), Server::folder(repo("fixtures/demo")));
    let example = Path::new(env!("CARGO_BIN_EXE_pwg")).with_file_name("examples/crawl_and_ask");
    assert!(example.exists(), "build it first: scripts/cargo.sh build --examples");
    let asked = [&site.url("/"), "add a tool", "Okafor"];
    let printed = sandbox.finish(sandbox.program(example).args(asked)).success().stdout;
    assert!(printed.contains("Field: \"Deposit\""), "{printed}");
    assert!(printed.contains(&format!("Found at \"{}\"", site.url("/members.html"))), "{printed}");
}

#[tokio::test]
async fn an_async_program_stores_what_the_command_reads_and_gets_the_same_answers() {
    let (sandbox, site) = (Sandbox::new(), Server::folder(repo("fixtures/demo")));
    let folder = DataFolder::at(sandbox.path("home"));
    let crawled = folder.crawl(&Crawl::new(&site.host()).unwrap()).unwrap();
    assert!(crawled.report().complete);
    assert_eq!((folder.sites().unwrap(), site.writes()), (vec![site.host()], vec![]));

    let graph = folder.open(&site.url("/tools.html")).unwrap();
    let answer = graph.howto("add a tool").unwrap();
    assert_eq!((answer.results[0].clicks, answer.results[0].action_kind), (2, ActionKind::Form));
    assert_eq!(graph.howto("book a flight").unwrap().status, HowToStatus::NoMatch);
    let ask = |verb, flag, text| sandbox.run(&["query", verb, "--host", &site.host(), flag, text]);
    assert_eq!(ask("howto", "--goal", "add a tool").json(), serde_json::json!(answer));
    let found = graph.find("Okafor").unwrap();
    assert_eq!(found.status, FindStatus::Ok);
    assert_eq!(ask("find_content", "--text", "Okafor").json(), serde_json::json!(found));
}

#[test]
fn limits_end_a_crawl() {
    let (sandbox, site) = (Sandbox::new(), Server::endless());
    let crawl = Crawl::new(&site.url("/chapter-1")).unwrap();
    let stopped = |crawl| {
        DataFolder::at(sandbox.path("home")).crawl(&crawl).unwrap().report().stopped.clone()
    };
    assert_eq!(stopped(crawl.clone().max_states(2)), "hit-max-states(2)");
    assert_eq!(stopped(crawl.time_budget(Duration::from_secs(1))), "hit-time-budget(1)");
}

#[test]
fn errors_have_a_status_a_cause_and_a_next_step() {
    let (sandbox, site) = (Sandbox::new(), Server::folder(repo("fixtures/demo")));
    let (folder, crawl) = (DataFolder::at(sandbox.path("home")), Crawl::new(&site.host()).unwrap());
    let failed = |crawl| folder.crawl(&crawl).unwrap_err();
    for (error, status, cause) in [
        (Crawl::new("ftp://shop.test").unwrap_err(), "invalid_args", "ftp"),
        (Crawl::new("http://ada:hunter2@shop.test").unwrap_err(), "invalid_args", "password"),
        (folder.open("shop.test").unwrap_err(), "no_cache_for_host", "shop.test"),
        (Graph::from_file(sandbox.write("a.json", "{}")).unwrap_err(), "invalid_graph", "a.json"),
        (failed(crawl.clone().browser("/absent/browser")), "no_browser", "/absent/browser"),
        (failed(crawl.login_config("absent.json")), "invalid_login_config", "absent.json"),
    ] {
        assert_eq!(error.status(), status, "{error}");
        assert!(error.to_string().contains(cause) && error.hint().is_some(), "{error:?}");
    }
}

#[test]
fn a_graph_file_answers() {
    let graph = Graph::from_file(repo("fixtures/graphs/nursery.json")).unwrap();
    assert_eq!(graph.howto("add a plant").unwrap().results[0].trigger_label, "Add plant");
}
