//! Cypher on exported sites.

use serde_json::{Value, json};

use super::Database;
use crate::sparql::{each, schema};
use crate::support::{Server, UtcpClient, wait_for};

pub fn twins_agree(database: &Database, host: &str) {
    let schema = schema(&database.sandbox, "cypher");
    for name in each(&schema["named_queries"], "name") {
        let name = name.as_str().unwrap();
        for (ours, theirs) in
            [(&["--host", host][..], &["--host", host][..]), (&["--all-hosts"], &[])]
        {
            let sparql = database.sandbox.run(&[&["sparql", "--json", name], ours].concat()).json();
            let cypher = database.ask(name, theirs);
            // The languages sort missing values to opposite ends.
            let [sparql, cypher] = [sparql, cypher].map(|answer| {
                let mut rows =
                    Vec::from_iter(answer["rows"].as_array().unwrap().iter().map(Value::to_string));
                rows.sort();
                rows
            });
            assert!(!sparql.is_empty(), "{name}");
            assert_eq!(sparql, cypher, "{name}");
        }
    }
    for example in schema["examples"].as_array().unwrap() {
        assert_ne!(database.rows(example.as_str().unwrap(), &[]), json!([]), "{example}");
    }
}

pub fn shortest_paths_have_pwgs_click_counts(database: &Database, host: &str) {
    let query = "MATCH (a:State {site: $site}), (b:State {site: $site}) WHERE a <> b
        OPTIONAL MATCH path = shortestPath((a)-[:CLICK*]->(b))
        RETURN a.id AS from, b.id AS to, length(path) AS clicks";
    let pairs = database.rows(query, &["--host", host]);
    assert!(
        [json!(3), Value::Null].iter().all(|clicks| each(&pairs, "clicks").contains(clicks)),
        "{pairs}"
    );
    for pair in pairs.as_array().unwrap() {
        let [from, to] = ["from", "to"].map(|end| pair[end].as_str().unwrap());
        let ours = database.sandbox.run(&[
            "query",
            "link_paths",
            "--host",
            host,
            "--from",
            from,
            "--to",
            to,
        ]);
        assert_eq!(ours.json()["shortest"]["clicks"], pair["clicks"], "{pair}");
    }
}

pub fn values_keep_their_kinds(database: &Database, host: &str) {
    let query = "MATCH path = (a:State {title: $title})<-[click:CLICK]-(:State)-[:HAS_CONTROL]->() RETURN path, click, a";
    let row = &database.rows(query, &["--param", "title=Licence"])[0];
    assert_eq!(Vec::from_iter(row.as_object().unwrap().keys()), ["path", "click", "a"]);
    assert_eq!(row["a"]["labels"], json!(["Pwg", "State"]));
    assert_eq!(row["a"]["properties"]["depth"], 2);
    assert_eq!([&row["click"]["type"], &row["click"]["properties"]["name"]], ["CLICK", "Licence"]);
    assert_eq!(
        [&row["path"]["nodes"][0], &row["path"]["relationships"][0]],
        [&row["a"], &row["click"]]
    );
    assert_eq!([&row["click"]["end"], &row["path"]["length"]], [&row["a"]["id"], &json!(2)]);

    let cells = database.rows(
        "MATCH (i:Item {site: $site, position: 2}) WHERE i.cells IS NOT NULL RETURN i.cells",
        &["--host", host],
    );
    assert_eq!(cells, json!([{"i.cells": [r#""}) DETACH DELETE n // \u0027"#, "Grace 鈴木"]}]));
    let others =
        "RETURN [date('2020-01-02'), duration('P1M2DT3.5S'), 1.5, null, $n, {a: true}] AS all";
    let expected = json!([{"all": ["2020-01-02", "P1M2DT3.5S", 1.5, null, [7], {"a": true}]}]);
    assert_eq!(database.rows(others, &["--param", "n=[7]"]), expected);

    let as_csv =
        ["cypher", "--format=csv", "RETURN '=1,2' AS z, 2.5 AS y, [1] AS x, null AS w, size('a')"];
    assert_eq!(
        database.sandbox.run(&as_csv).stdout,
        "z,y,x,w,size__a__\r\n\"'=1,2\",2.5,[1],,1\r\n"
    );

    let cut = database.ask("UNWIND range(1, 100000000) AS n RETURN n", &["--limit=2"]);
    assert_eq!([&cut["rows"], &cut["truncated"]], [&json!([{"n": 1}, {"n": 2}]), &json!(true)]);
    assert_eq!(database.sandbox.run(&["cypher", "RETURN 'a' AS z, 2 AS y"]).stdout, "z  y\na  2\n");
}

pub fn nothing_but_questions_runs(database: &Database) {
    let count = || database.rows("MATCH (n) RETURN count(n)", &[]);
    let before = count();
    for (query, status) in [
        ("MATCH (n) DETACH DELETE n", "read_only"),
        ("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS", "read_only"),
        ("DROP CONSTRAINT pwg_key", "read_only"),
        ("CREATE USER other SET PASSWORD 'another password'", "read_only"),
        ("MATCH (n RETURN n", "syntax_error"),
        ("RETURN 1 / 0", "query_failed"),
    ] {
        assert_eq!(database.ask(query, &[])["status"], status, "{query}");
    }
    assert_eq!(count(), before);
    assert_eq!(database.ask("dead_ends", &["--host=absent.test"])["status"], "not_exported");

    let runaway = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a - b)";
    assert_eq!(database.ask(runaway, &["--timeout=1"])["status"], "timeout");
    wait_for("the server to stop the query", || {
        let running = "SHOW TRANSACTIONS WHERE currentQuery STARTS WITH 'UNWIND'";
        (database.rows(running, &[]) == json!([])).then_some(())
    });
}

pub fn a_tool_caller_reaches_only_the_graph(database: &Database) {
    let mut client = UtcpClient::by_command(&database.sandbox, "pwg manual");
    let arguments = json!({"query": "RETURN $site AS site, $x AS x", "host": "nursery.test", "parameters": {"x": "it's"}});
    assert_eq!(
        client.call("cypher", arguments)["rows"],
        json!([{"site": "nursery.test", "x": "it's"}])
    );

    let server = Server::new(|_| None);
    let file = database.sandbox.write("private.csv", "secret");
    for source in [format!("file://{}", file.display()), server.url("/a.csv")] {
        let query = format!("LOAD CSV FROM '{source}' AS row RETURN row");
        assert_eq!(client.call("cypher", json!({"query": query}))["status"], "forbidden");
    }
    for flag in ["--neo4j", "--uri"] {
        let elsewhere =
            database.sandbox.run(&["call", "cypher", "--query=RETURN 1", flag, &server.host()]);
        assert_eq!(elsewhere.json()["status"], "invalid_args");
    }
    assert!(server.requests().is_empty());
}
