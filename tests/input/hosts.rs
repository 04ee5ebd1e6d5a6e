//! Hosts and URLs as people type and paste them.

use serde_json::json;

use super::assert_says;
use crate::crawl::harness::{crawl, hits, link, page, places_holding};
use crate::support::{Sandbox, Server, repo};

/// Imports the nursery's graph as if it had been crawled at another origin.
fn import_at(sandbox: &Sandbox, origin: &str) -> String {
    let graph = std::fs::read_to_string(repo("fixtures/graphs/nursery.json")).unwrap();
    let graph = graph.replace("https://nursery.test", origin).replace("\"host\"", "\"was\"");
    sandbox.write("graph.json", graph);
    sandbox.run(&["import", "graph.json", "--json"]).json()["host"].as_str().unwrap().to_owned()
}

#[test]
fn every_spelling_of_a_host_names_its_site() {
    let sandbox = Sandbox::new();
    for (origin, key, spellings) in [
        (
            "https://bücher.test",
            "xn--bcher-kva.test",
            &["BÜCHER.test/", "bu\u{308}cher.test.", " <https://bücher.test> ", "bücher.test:443"]
                [..],
        ),
        (
            "http://localhost:8000",
            "localhost:8000",
            &["LOCALHOST:8000/", "localhost", "localhost:8000/plants", "\u{200e}“localhost.:8000”"],
        ),
        ("http://[::1]:8000", "[::1]:8000", &["[::1]:8000", "::1", "HTTP://[0:0::1]:8000/a?b"]),
    ] {
        assert_eq!(import_at(&sandbox, origin), key);
        let folder = sandbox.run(&["cache", "path", key]).success().stdout;
        for typed in spellings {
            let answer = sandbox.run(&["query", "howto", "--goal=add a plant", "--host", typed]);
            assert!(answer.json()["start_url"].as_str().unwrap().starts_with(origin), "{answer}");
            assert_eq!(sandbox.run(&["cache", "path", typed]).stdout, folder, "{typed}");
        }
    }
    for start in [" /orders/ ", "<LOCALHOST:8000/orders>", "http://localhost.:8000/orders#top"] {
        let asked = ["query", "howto", "--goal=add a plant", "--host=localhost", "--start", start];
        assert_eq!(sandbox.run(&asked).json()["start_url"], "http://localhost:8000/orders");
    }
}

#[test]
fn what_is_no_url_is_not_taken_for_one() {
    let sandbox = Sandbox::new();
    sandbox.write("login.json", "{}");
    for (typed, cause) in [
        ("/admin/", "does not begin with a host"),
        ("./site/index.html", "does not begin with a host"),
        ("8000", "does not begin with a host"),
        ("http:/localhost", "not followed by ://"),
        ("https//localhost", "not followed by ://"),
        ("file:///tmp/a.html", "its scheme is file"),
        ("localhost:80000", "invalid port"),
    ] {
        assert_says(&sandbox.run(&["login", typed, "--config=login.json"]), &[typed, cause]);
    }
}

#[test]
fn a_password_in_a_url_is_neither_shown_nor_stored() {
    let (sandbox, site) = (Sandbox::new(), Server::new(|_| Some(page("Home", ""))));
    let url = format!("http://ada:hunter2@{}", site.host());
    import_at(&sandbox, &url);
    let flow = json!({"name": "f", "steps": [{"op": "goto", "url": url}]});
    sandbox.write("flow.json", flow.to_string());
    sandbox.write("login.json", json!({site.host(): {"url": url}}).to_string());
    sandbox.write("sites.json", json!({"name": "a", "start": url}).to_string());
    let (bare, broken) = (&url["http://".len()..], &format!("{url}:1"));
    for command in [
        &["crawl", &url][..],
        &["crawl", bare, "--json"],
        &["crawl", broken],
        &["login", "--config=login.json"],
        &["ask", "--goal=a", "--start", &url],
        &["audit", "--sites=sites.json"],
        &["flow", "run", "flow.json", "--json"],
        &["flow", "run", "flow.json", "--json", "--dry-run"],
        &["session", "start", &url],
        &["secret", "set", "pin", "--origin", &url],
        &["query", "graph_summary", "--host", "ada:hunter2@absent.test"],
        &["cache", "show", broken],
        &["import", "graph.json", "--host", broken],
    ] {
        let output = sandbox.run(command);
        assert!(
            output.code != 0 && !output.to_string().contains("hunter2"),
            "{command:?} {output}"
        );
    }
    for command in [
        &["howto", "add a plant", "--json", "--host", &url, "--start", &format!("{url}/absent")][..],
        &["export", "--format", "turtle"],
    ] {
        let output = sandbox.run(command).success();
        assert!(!output.to_string().contains("hunter2"), "{command:?} {output}");
    }
    assert_eq!(site.requests().len(), 0);
    let crawl = crawl(&sandbox, &site.host(), &[]);
    let places = places_holding(&crawl, "hunter2");
    assert!(places.iter().all(|place| !place.contains("/home/")), "{places:?}");
}

#[test]
fn an_import_keeps_text_that_looks_like_a_url_with_a_login() {
    let sandbox = Sandbox::new();
    let row = "https://acme.example or ada@acme.example";
    let graph = std::fs::read_to_string(repo("fixtures/graphs/nursery.json")).unwrap();
    sandbox.write("graph.json", graph.replace("Order 118, sea holly for Marram House", row));
    let found = sandbox.run(&["find", "acme", "--graph", "graph.json"]).success();
    assert!(found.stdout.contains(row), "{found}");
}

#[test]
fn a_pasted_url_is_crawled_and_patterns_match_what_the_address_bar_shows() {
    let site = Server::new(|request| {
        let links = link("/menü/a", "Soups") + &link("/非公開", "Notes") + &link("/open", "Open");
        Some(page(&request.path, links))
    });
    let host = site.host().replace("127.0.0.1", "localhost");
    let pasted = format!(" <{}/> ", host.replace("localhost", "LocalHost."));
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &pasted, &["--exclude", "/menü/*", "--exclude", "^/非公開$"]);
    assert_eq!((&crawl.host, crawl.paths()), (&host, vec!["/".to_owned(), "/open".to_owned()]));
    assert_eq!(hits(&site, "/men") + hits(&site, "/%"), 0);
}
