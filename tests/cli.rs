//! What a person sees from the commands that need no browser.

use std::process::Stdio;

use insta::assert_snapshot;

use crate::support::{Sandbox, repo};

/// Runs each line, split at `|`, and shows it with what it printed.
fn transcript(sandbox: &Sandbox, lines: &[&str]) -> String {
    let show = |line: &&str| {
        let output = sandbox.run(&line.split('|').collect::<Vec<_>>());
        format!("$ pwg {}\n{}\n", line.replace('|', " "), output.to_string().trim_end())
    };
    lines.iter().map(show).collect::<Vec<_>>().join("\n")
}

fn with_graph_file() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("graph.json", std::fs::read(repo("fixtures/graphs/nursery.json")).unwrap());
    sandbox
}

#[test]
fn howto() {
    assert_snapshot!(transcript(
        &Sandbox::with_nursery(),
        &[
            "howto|add a plant",
            "howto|download|the|orders",
            "howto|add a plant|--start|https://nursery.test/orders/shipped",
            "howto|add a plant|--start|https://nursery.test/nowhere",
            "howto|--match|^[ad]|--all",
            "howto|book a flight",
            "howto|delete a plant",
            "howto|--list",
            "howto|--list-content",
            "howto",
        ]
    ));
}

#[test]
fn howto_takes_a_graph_file_as_the_original_does() {
    let (files, stored) = (with_graph_file(), Sandbox::with_nursery());
    for asked in [&["--goal", "add a plant"][..], &["--find=kale"], &["--list"], &["--list-c"]] {
        let expected = stored.run(&[&["howto"], asked].concat()).success().stdout;
        let file = files.path("graph.json").canonicalize().unwrap();
        let expected =
            expected.replace("--host=nursery.test", &format!("--graph={}", file.display()));
        assert_eq!(files.run(&[&["howto", "graph.json"], asked].concat()).stdout, expected);
    }
    assert_eq!(files.run(&["howto", "graph.json"]).code, 1);
}

#[test]
fn find() {
    assert_snapshot!(transcript(
        &Sandbox::with_nursery(),
        &[
            "find|sea holly",
            "find|sea|--limit|1",
            "find|thrift",
            "find|kale|--all-hosts",
            "find|zebra"
        ]
    ));
}

#[test]
fn paths() {
    assert_snapshot!(transcript(
        &with_graph_file(),
        &[
            "paths|graph.json|--from|s0|--to|shipped|--all",
            "paths|graph.json|--from|shipped|--to|s0",
            "paths|graph.json|--from|zebra|--to|s0",
            "paths|graph.json|--from|s0|--to|nursery",
        ]
    ));
}

#[test]
fn cache() {
    let lines = [
        "cache|list",
        "cache|show|nursery.test",
        "cache|path|https://Nursery.test/plants",
        "cache|history|nursery.test",
        "cache|show",
        "cache|show|absent.test",
        "cache|clear|..",
        "cache|clear|nursery.test",
        "cache|list|--home|elsewhere",
        "cache|clear|--all|--yes",
        "cache",
    ];
    insta::with_settings!({filters => vec![(r"\d{8}T\d{6}Z", "YYYYMMDDThhmmssZ")]}, {
        assert_snapshot!(transcript(&Sandbox::with_nursery(), &lines));
    });
}

#[test]
fn a_query_can_name_a_snapshot() {
    let sandbox = Sandbox::with_nursery();
    let ask = |more: &[&str]| {
        sandbox.run(&[&["query", "list_forms", "--host=nursery.test"], more].concat()).json()
    };
    let current = ask(&[]);
    assert_eq!(ask(&["--snapshot=1"]), current);
    assert_eq!(ask(&["--snapshot=9"])["status"], "unknown_snapshot");
}

#[test]
fn bad_input_names_the_cause_and_the_next_step() {
    let sandbox = Sandbox::with_nursery();
    sandbox.write("cut.json", "{\"states\": [\n");
    sandbox.write("home/caches/damaged.test.json", "{\"states\": 3}");
    assert_snapshot!(transcript(
        &sandbox,
        &[
            "howto|add a plant",
            "howto|add a plant|--host|absent.test",
            "howto|add a plant|--host|damaged.test",
            "howto|--match|(|--host|nursery.test",
            "find|kale|--graph|cut.json",
            "find|kale|--graph|absent.json",
            "find|kale|--host|a b",
            "query|list_forms|--graph|cut.json",
            "query|list_forms",
            "query|find_content|--host|nursery.test",
            "query|find_content|--host|nursery.test|--text|kale|--limit=-1",
            "query|fly",
            "manual|--out|absent/manual.json",
        ]
    ));
    assert_eq!(
        std::fs::read(sandbox.path("home/caches/damaged.test.json")).unwrap(),
        b"{\"states\": 3}"
    );
    sandbox.run(&["find", "kale", "--host", "nursery.test"]).success();
}

#[test]
fn with_no_site_the_next_step_is_a_crawl() {
    assert_snapshot!(Sandbox::new().run(&["howto", "add a plant"]), @r"
    [stderr]
    error: no site has been crawled
    hint: Crawl a site first, with `pwg crawl URL`.
    [exit 1]
    ");
}

#[test]
fn flags_take_a_prefix_and_an_equals_sign() {
    let sandbox = Sandbox::with_nursery();
    let full = sandbox.run(&["query", "howto", "--host", "nursery.test", "--goal", "add a plant"]);
    let short = sandbox.run(&["query", "howto", "--ho=nursery.test", "--go=add a plant", "--json"]);
    let person = sandbox.run(&["howto", "add a plant", "--json"]);
    assert_eq!(full.json()["status"], "ok");
    assert_eq!(short.json(), full.json());
    assert_eq!(person.json(), full.json());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::with_nursery();
    for args in [&["manual"][..], &["find", "sea"], &["--help"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.finish(sandbox.command(args).stdout(Stdio::from(writer)));
        assert_eq!(output.success().stderr, "");
    }
}
