//! `pwg sparql` and the tools `sparql` and `schema`.

use std::fs::File;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Output, Running, Sandbox, Server, UtcpClient, repo, wait_for};
use crate::surfaces::clients::Served;

const STATES: &str = "SELECT ?url ?depth { ?s a pwg:State ; schema:url ?url ; derived:depth ?depth } ORDER BY ?depth ?url";
const RUNAWAY: &str =
    "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }";

/// Crawls a server of `fixtures/findings`.
pub fn crawl_findings(sandbox: &Sandbox, server: &Server) {
    sandbox.run(&["crawl", &server.url("/index.html"), "--exclude", "/private/*"]).success();
}

pub fn schema(sandbox: &Sandbox, language: &str) -> Value {
    sandbox.run(&["query", "schema", "--language", language]).success().json()
}

/// One value of each of the objects in a list.
pub fn each(list: &Value, key: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

fn ask(sandbox: &Sandbox, query: &str, flags: &[&str]) -> Output {
    sandbox.run(&[&["sparql", query], flags].concat())
}

#[test]
fn named_queries_and_examples_find_what_a_crawled_site_has() {
    let (sandbox, server) = (Sandbox::new(), Server::folder(repo("fixtures/findings")));
    crawl_findings(&sandbox, &server);
    let expected = json!({
        "broken_links": [{"url": "/lost.html", "status": 404, "screens": 1, "example": "/index.html"}],
        "dead_ends": [{"url": "/history.html", "title": "History", "clicks": 1}],
        "deepest_actions": [{"clicks": 2, "action": "Licence", "url": "/licence.html"}],
        "downloads": [{"name": "Fees", "file": "/fees.csv"}],
        "duplicate_titles": [{"title": "Boatyard", "pages": 2}],
        "external_links": [{"target": "https://charts.invalid/", "screens": 1}],
        "password_forms": [{"url": "/licence.html", "method": "POST", "clicks": 2}],
        "tables": [{"columns": "Boat | Owner", "rows": 3}],
        "unnamed_controls": [{"kind": "link", "selector": "#back", "example": "/moorings.html"}],
        "unvisited_pages": [{"url": "/private/keys.html", "reason": "excluded"}],
        "uploads": [{"name": "Scan", "accept": ".pdf"}],
        "writing_controls": [
            {"name": "Apply", "evidence": "POST form"},
            {"name": "Bell", "evidence": "POST /tide-bell"},
            {"name": "Delete all", "evidence": "destructive"},
        ],
    });
    let rows = |query: &str| {
        let printed = ask(&sandbox, query, &["--json"]).success().stdout;
        let answer: Value = printed.replace(&server.url(""), "").parse().unwrap();
        assert_eq!(answer["warnings"], json!([]), "{query}");
        answer["rows"].clone()
    };
    for (name, expected) in expected.as_object().unwrap() {
        let found = rows(name);
        for key in expected[0].as_object().unwrap().keys() {
            assert_eq!(each(&found, key), each(expected, key), "{name}: {found:#}");
        }
    }
    let screens = each(&rows("templates"), "screens").into_iter().filter_map(|it| it.as_u64());
    let templated = rows("SELECT (COUNT(*) AS ?n) { ?state pwg:template [] }");
    assert_eq!(templated[0]["n"], screens.sum::<u64>().max(5));

    let actions = rows("actions");
    let is_licence = |row: &Value| row["pattern"] == "/licence.html" && row["inputs"] != 0;
    assert!(actions.as_array().unwrap().iter().any(is_licence), "{actions:#}");

    let schema = schema(&sandbox, "sparql");
    let names = each(&schema["named_queries"], "name");
    assert_eq!(names.len(), expected.as_object().unwrap().len() + 2);
    assert_eq!(names.len() * 2, std::fs::read_dir(repo("queries/named")).unwrap().count());
    for example in schema["examples"].as_array().unwrap() {
        assert_ne!(rows(example.as_str().unwrap()), json!([]), "{example}");
    }
    let terms = [each(&schema["classes"], "name"), each(&schema["properties"], "name")].concat();
    let used = rows(
        "SELECT DISTINCT ?term { { [] ?term [] FILTER (?term != rdf:type) } UNION { [] a ?term } }",
    );
    let listed = Vec::from_iter(terms.iter().filter_map(Value::as_str)).join(" ");
    let listed = format!("SELECT ?term {{ VALUES ?term {{ {listed} }} }}");
    let listed = each(&ask(&sandbox, &listed, &["--json"]).json()["rows"], "term");
    for term in each(&used, "term") {
        assert!(listed.contains(&term), "the schema lacks {term}");
    }
}

#[test]
fn formats() {
    let sandbox = Sandbox::with_nursery();
    let select =
        r#"SELECT * { VALUES (?text ?n ?iri) { ("=a,\"b\"\nc" -1 pwg:State) ("d" UNDEF UNDEF) } }"#;
    let construct = "CONSTRUCT WHERE { ?site dcterms:identifier ?host }";
    let mut transcript = String::new();
    for (query, formats) in [
        (select, &["table", "json", "xml", "csv", "tsv", "turtle"][..]),
        ("ASK { ?s a pwg:State }", &["table", "json"]),
        (construct, &["table", "ntriples", "nquads", "jsonld"]),
    ] {
        for format in formats {
            let output = ask(&sandbox, query, &["--format", format]);
            transcript += &format!("$ pwg sparql '{query}' --format {format}\n{output}\n");
        }
    }
    insta::assert_snapshot!(transcript);

    for (flags, extension) in
        [(&[][..], "ttl"), (&["--format=trig"], "trig"), (&["--format=rdfxml"], "rdf")]
    {
        let format = oxigraph::io::RdfFormat::from_extension(extension).unwrap();
        let printed = ask(&sandbox, construct, flags).success().stdout;
        let quads = oxigraph::io::RdfParser::from_format(format).for_slice(&printed);
        let values = Vec::from_iter(quads.map(|quad| quad.unwrap().object.to_string()));
        assert_eq!(values, [r#""nursery.test""#]);
    }
}

#[test]
fn a_query_comes_as_text_from_a_file_or_on_stdin() {
    let sandbox = Sandbox::with_nursery();
    let expected = ask(&sandbox, STATES, &[]).success().stdout;
    assert!(expected.lines().count() > 2, "{expected}");
    let file = sandbox.write("states.rq", format!("\u{feff}# States\r\n{STATES}"));
    for args in [
        &["sparql", "states.rq"][..],
        &["sparql", "--file", "states.rq"],
        &["sparql", "-"],
        &["sparql"],
    ] {
        let output = sandbox.finish(sandbox.command(args).stdin(File::open(&file).unwrap()));
        assert_eq!(output.success().stdout, expected, "{args:?}");
    }
    let from_file = ask(&sandbox, STATES, &["--graph", "home/caches/nursery.test.json"]);
    assert_eq!(from_file.success().stdout, expected);
}

#[test]
fn all_sites_are_one_dataset_with_a_graph_for_each() {
    let sandbox = Sandbox::with_nursery();
    let nursery = std::fs::read_to_string(repo("fixtures/graphs/nursery.json")).unwrap();
    // One key is the beginning of the other, as one site's IRIs then are of the other's.
    sandbox.write(
        "home/caches/nursery.testing.json",
        nursery.replace("nursery.test", "nursery.testing"),
    );
    sandbox.write("home/caches/torn.test.json", "{");
    let one = ask(&sandbox, STATES, &["--host", "nursery.test", "--json"]).json();
    let states = one["rows"].as_array().unwrap().len();

    let query = "SELECT ?host (COUNT(*) AS ?states) { GRAPH ?site { ?state derived:depth [] }
        ?site dcterms:identifier ?host } GROUP BY ?host ORDER BY ?host";
    let all = ask(&sandbox, query, &["--all-hosts", "--json"]).json();
    let row = |host| json!({"host": host, "states": states});
    assert_eq!(all["rows"], json!([row("nursery.test"), row("nursery.testing")]));
    assert!(all["warnings"][0].as_str().unwrap().starts_with("torn.test was left out"), "{all}");

    let stored = "SELECT * { GRAPH graph:derived { ?state derived:depth [] } }";
    let stored = ask(&sandbox, stored, &["--all-hosts", "--json"]).json();
    assert_eq!(stored["rows"].as_array().unwrap().len(), 2 * states);
}

#[test]
fn seventy_sites_are_queried_with_few_open_files_and_little_memory() {
    let sandbox = Sandbox::new();
    let nursery = std::fs::read_to_string(repo("fixtures/graphs/nursery.json")).unwrap();
    for number in 0..70 {
        let host = format!("nursery{number}.test");
        sandbox.write(&format!("home/caches/{host}.json"), nursery.replace("nursery.test", &host));
    }
    // Without -S, the hard limit is lowered too, so that pwg cannot raise it again.
    let limited = |flag: &str, args: &[&str]| {
        let script = format!(r#"ulimit {flag} -n 256 && exec pwg "$@""#);
        sandbox.finish(sandbox.program("sh").args(["-c", &script, "sh"]).args(args)).json()
    };
    let listed = limited("", &["query", "list_content_hosts"]);
    assert_eq!(each(&listed["hosts"], "status"), vec![json!("ok"); 70], "{listed}");
    let found = limited("", &["query", "find_content_hosts", "--text", "e"]);
    assert_eq!(found["hosts_errored"], json!([]));
    assert_eq!(found["hosts_searched"].as_array().unwrap().len(), 70);

    let one = ask(&sandbox, STATES, &["--host=nursery0.test", "--json"]).json();
    let states = one["rows"].as_array().unwrap().len();
    let query = "SELECT (COUNT(DISTINCT ?site) AS ?sites) (COUNT(*) AS ?states) {
        GRAPH ?site { ?state a pwg:State ; derived:depth [] } }";
    for flag in ["", "-S"] {
        let all = limited(flag, &["sparql", query, "--all-hosts", "--json", "--memory=128"]);
        assert_eq!(all["rows"], json!([{"sites": 70, "states": 70 * states}]), "{all}");
        assert_eq!(all["warnings"], json!([]));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_system_that_refuses_to_change_limits_still_answers() {
    let sandbox = Sandbox::with_nursery();
    let mut compile = std::process::Command::new("cc");
    compile.arg(repo("tests/support/no_setrlimit.c")).arg("-o").arg(sandbox.path("no_setrlimit"));
    sandbox.finish(&mut compile).success();
    let refused =
        |args: &[&str]| sandbox.finish(sandbox.program(sandbox.path("no_setrlimit")).args(args));
    assert_ne!(refused(&["sh", "-c", "ulimit -c 0"]).code, 0);
    let answer = refused(&["pwg", "sparql", "--all-hosts", "--json", "ASK { [] a pwg:State }"]);
    assert_eq!(answer.json()["rows"], json!([{"boolean": true}]));
}

#[test]
fn every_xml_output_is_well_formed_when_a_title_has_control_characters() {
    let sandbox = Sandbox::new();
    let state =
        json!({"id": "a", "url": "http://bell.test/", "title": "Ring\u{7}\u{0}\u{ffff} <&>"});
    sandbox.write("home/caches/bell.test.json", json!({"states": [state]}).to_string());
    let select = "SELECT * { [] dcterms:title ?title BIND (STRLANG(?title, 'en') AS ?tagged) }";
    let construct = "CONSTRUCT WHERE { ?state dcterms:title ?title }";
    let served = Served::new(&sandbox, &[]);
    let over_http = |query, accept| {
        let headers = [("content-type", "application/sparql-query"), ("accept", accept)];
        served.send("POST /sparql", &headers, query).body_mut().read_to_string().unwrap()
    };
    for xml in [
        ask(&sandbox, select, &["--format=xml"]).success().stdout,
        ask(&sandbox, construct, &["--format=rdfxml"]).success().stdout,
        over_http(select, "application/sparql-results+xml"),
        over_http(construct, "application/rdf+xml"),
        sandbox.run(&["export", "--format=graphml"]).success().stdout,
    ] {
        let document = roxmltree::Document::parse(&xml).unwrap();
        let mut texts = document.descendants().filter_map(|node| node.text());
        assert!(texts.any(|text| text == "Ring␇␀\u{fffd} <&>"), "{xml}");
    }
    let exact = ask(&sandbox, select, &["--json"]).json();
    assert_eq!(exact["rows"][0]["title"], state["title"]);
}

#[test]
fn recorded_facts_and_track_records_are_graphs_of_their_own() {
    // The files are written out, so that a later release is held to reading them.
    let sandbox = Sandbox::with_nursery();
    let time = json!({"secs_since_epoch": 86400, "nanos_since_epoch": 0});
    let gate = json!({"name": "Potting shed", "outcome": {"target": {"state": "shed"}}});
    let change = json!({
        "states": [{"id": "shed", "url": "https://nursery.test/shed"}],
        "probed": [{"state": "s0", "before": gate, "after": gate}],
    });
    let record = json!({"by": "person", "at": time, "snapshot": 0, "change": change});
    sandbox.write("home/sites/nursery.test/recorded.jsonl", format!("{record}\n"));
    let tracks = json!({"f8af71f00ee33d5a": ["s0", {"successes": 2, "last_success": time}]});
    sandbox.write("home/sites/nursery.test/replay.json", tracks.to_string());

    let query = "SELECT ?name ?by ?at ?successes {
        GRAPH graph:replay { [] pwg:ofControl ?control ; pwg:successes ?successes }
        GRAPH graph:recorded { ?control rdfs:label ?name ; pwg:recordedBy ?by ; pwg:recordedAt ?at } }";
    let rows = |flags: &[&str]| ask(&sandbox, query, flags).json()["rows"].clone();
    let row = json!({"name": "Potting shed", "by": "person", "at": "1970-01-02T00:00:00Z", "successes": 2});
    assert_eq!(rows(&["--json"]), json!([row]));
    assert_eq!(rows(&["--json", "--snapshot", "1"]), json!([]));
    sandbox.run(&["cache", "clear", "nursery.test", "--yes"]).success();
    assert!(!sandbox.path("home/sites/nursery.test").exists());
}

#[test]
fn a_cut_result_says_so_in_every_format() {
    let sandbox = Sandbox::with_nursery();
    let three = "SELECT * { VALUES ?n { 1 2 3 } }";
    for (limit, truncated) in [("2", true), ("3", false)] {
        assert_eq!(
            ask(&sandbox, three, &["--json", "--limit", limit]).json()["truncated"],
            truncated
        );
        let csv = ask(&sandbox, three, &["--format=csv", "--limit", limit]).success();
        assert_eq!(csv.stderr.contains("cut after 2 rows"), truncated, "{csv}");
    }
    let wide = format!(
        "--query=SELECT * {{ ?s ?p ?o . ?a a ?c BIND (\"{}\" AS ?x) }}",
        "x".repeat(100_000)
    );
    let answer = sandbox.run(&["call", "sparql", "--host=nursery.test", "--limit=1000000", &wide]);
    assert!(answer.json()["truncated"] == true && answer.stdout.len() < 9 << 20);
}

#[test]
fn bad_queries_name_the_cause_and_the_next_step() {
    let sandbox = Sandbox::with_nursery();
    let queries = [
        "",
        "dead",
        "absent.rq",
        "SELECT ?s {\n  ?s a pwg:State\n  ?s schema:url ?url\n}",
        "SELECT ?s { ?s foaf:name ?name }",
        "SELECT ?url (COUNT(*) AS ?n) { ?s schema:url ?url }",
        "SELECT ?s { ?s pwg:contol/pwg:depth/schema:sku ?o }",
    ];
    let told =
        queries.map(|query| format!("$ pwg sparql {query:?}\n{}\n", ask(&sandbox, query, &[])));
    insta::assert_snapshot!(told.join("\n"));
}

#[test]
fn what_is_no_plain_question_gets_a_status_and_changes_nothing() {
    let (sandbox, server) = (Sandbox::with_nursery(), Server::new(|_| None));
    let before = ask(&sandbox, STATES, &[]).success().stdout;
    let url = server.url("/sparql");
    let nested = |open: &str, close: &str, levels| {
        format!("ASK {{ FILTER ({}1{}) }}", open.repeat(levels), close.repeat(levels))
    };
    let doubling = (1..40).map(|n| format!("BIND (CONCAT(?v{0}, ?v{0}) AS ?v{n})", n - 1));
    let doubling =
        format!("SELECT ?v39 {{ BIND ('text' AS ?v0) {} }}", doubling.collect::<String>());
    let mut cases = vec![
        ("DELETE WHERE { ?s ?p ?o }".to_owned(), "30", "read_only"),
        (format!("LOAD <{url}>"), "30", "read_only"),
        (format!("SELECT * {{ SERVICE <{url}> {{ ?s ?p ?o }} }}"), "30", "forbidden"),
        (format!("ASK {{ FILTER EXISTS {{ SERVICE SILENT <{url}> {{}} }} }}"), "30", "forbidden"),
        (format!("ASK FROM <{url}> {{ ?s ?p '\\\" (service ' }}"), "30", "ok"),
        (nested("(", ")", 200_000), "30", "too_deep"),
        (RUNAWAY.to_owned(), "1", "timeout"),
    ];
    if cfg!(target_os = "linux") {
        cases.push((doubling, "30", "memory_limit"));
    }
    for (query, seconds, status) in cases {
        sandbox.write("query.rq", &query);
        let answer = ask(&sandbox, "query.rq", &["--json", "--memory=128", "--timeout", seconds]);
        assert_eq!(answer.json()["status"], status, "{query:.200}");
        assert_eq!(answer.code == 0, status == "ok");
    }
    assert!(server.requests().is_empty());
    assert_eq!(ask(&sandbox, STATES, &[]).success().stdout, before);
}

#[test]
#[cfg(target_os = "linux")]
fn a_runaway_query_ends_when_pwg_is_killed() {
    let sandbox = Sandbox::with_nursery();
    let mut command = sandbox.command(&["sparql", RUNAWAY, "--timeout=600"]);
    let parent = Running(command.stdout(Stdio::null()).spawn().unwrap());
    let read = |path: String| std::fs::read_to_string(path).unwrap_or_default();
    let child: u32 = wait_for("the child", || {
        read(format!("/proc/{0}/task/{0}/children", parent.0.id())).trim().parse().ok()
    });
    // It lowers its limits once it has the query.
    wait_for("the query to begin", || {
        let limits = read(format!("/proc/{child}/limits"));
        let data = limits.lines().find_map(|line| line.strip_prefix("Max data size"))?;
        let megabytes = data.split_whitespace().next()?.parse::<u64>().ok()? >> 20;
        (1024..1536).contains(&megabytes).then_some(())
    });
    drop(parent);
    wait_for("the child to end", || {
        read(format!("/proc/{child}/cmdline")).is_empty().then_some(())
    });
}

#[test]
fn a_tool_caller_can_ask_but_not_name_files_or_lift_the_limits() {
    let sandbox = Sandbox::with_nursery();
    sandbox.write("states.rq", STATES);
    let mut client = UtcpClient::by_command(&sandbox, "pwg manual");
    assert_eq!(client.call("schema", json!({}))["status"], "ok");
    let query = "SELECT * {\n  VALUES $text { \"it's `a` $b\" } }";
    let answer = client.call("sparql", json!({"all_hosts": true, "query": query}));
    assert_eq!(answer["rows"], json!([{"text": "it's `a` $b"}]));
    for (arguments, status) in [
        (json!({"host": "nursery.test", "query": "states.rq"}), "syntax_error"),
        (json!({"graph": "home/caches/nursery.test.json", "query": STATES}), "forbidden"),
        (json!({"host": "nursery.test", "query": STATES, "timeout": 1000}), "invalid_args"),
    ] {
        assert_eq!(client.call("sparql", arguments)["status"], status);
    }
}

#[test]
fn a_row_that_says_there_are_none_is_not_counted() {
    let server = Server::new(|request| {
        let table = |column: &str, row: &str| {
            format!("<table><thead><tr><th>{column}<th>Owner<tbody><tr>{row}</table>")
        };
        let tables = table("Boat", "<td colspan=2>No results found.")
            + &table("Song", "<td>No items for sale<td>Ada");
        (request.path == "/").then(|| crate::crawl::harness::page("Lists", tables))
    });
    let sandbox = Sandbox::new();
    sandbox.run(&["crawl", &server.url("/")]).success();
    let rows = ask(&sandbox, "tables", &["--json"]).success().json()["rows"].take();
    let filled = rows.as_array().unwrap().iter().filter(|table| table["rows"] != 0);
    assert_eq!(Vec::from_iter(filled.map(|table| &table["columns"])), ["Song | Owner"]);
}
