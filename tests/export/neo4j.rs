//! The bulk-import files and the Cypher script, read by a real Neo4j.

use neo4rs::{Graph, query};
use serde_json::{Value, json};

use super::{TEXTS, odd_site};
use crate::support::{Neo4j, installed};

async fn run_script(neo4j: &Graph, script: &str) {
    for statement in script.lines() {
        neo4j.run(query(statement)).await.unwrap();
    }
}

/// All of a site's nodes and relationships, sorted, with the site's name taken out.
async fn contents(neo4j: &Graph, site: &str) -> Vec<String> {
    let all = "MATCH (n:Pwg {site: $site}) OPTIONAL MATCH (n)-[r]->(m) \
        RETURN [[label IN labels(n) WHERE label <> 'Pwg'], properties(n), type(r), properties(r), m.key] AS row";
    let (mut rows, mut found) =
        (neo4j.execute(query(all).param("site", site)).await.unwrap(), Vec::new());
    while let Some(row) = rows.next().await.unwrap() {
        let mut row: Value = row.get("row").unwrap();
        row.sort_all_objects();
        found.push(row.to_string().replace(site, "SITE"));
    }
    found.sort();
    found
}

#[tokio::test]
async fn the_bulk_import_and_the_script_give_one_graph_with_every_text_intact() {
    let sandbox = odd_site();
    sandbox.run(&["import", "odd.json", "--host", "bulk.test"]).success();
    sandbox.run(&["import", "odd.json", "--host", "script.test"]).success();
    sandbox.run(&["export", "--host", "bulk.test", "--format", "csv", "--out", "bulk"]).success();
    let script = sandbox.run(&["export", "--host", "script.test", "--format", "cypher"]).success();

    sandbox.write("neo4j/conf/neo4j.conf", "db.tx_log.preallocate=false\n");
    let mut admin = sandbox.program("java");
    admin.args(["-XX:TieredStopAtLevel=1", "-cp"]).arg(installed("neo4j", "lib").join("*"));
    admin.args(["org.neo4j.cli.AdminTool", "database", "import", "full", "@import.args"]);
    admin.env("NEO4J_HOME", sandbox.path("neo4j")).env("NEO4J_CONF", sandbox.path("neo4j/conf"));
    sandbox.finish(admin.current_dir(sandbox.path("bulk"))).success();

    let server = Neo4j::start(&sandbox.path("neo4j"));
    let neo4j = server.client();
    run_script(&neo4j, &sandbox.read("bulk/finish.cypher")).await;
    run_script(&neo4j, &script.stdout).await;
    run_script(&neo4j, &script.stdout).await;

    let found = contents(&neo4j, "script.test").await;
    assert_eq!(contents(&neo4j, "bulk.test").await, found);
    for text in TEXTS {
        for property in [json!({"title": text}), json!({"cells": [text, "", text]})] {
            let pair = property.to_string();
            assert!(found.iter().any(|row| row.contains(&pair[1..pair.len() - 1])), "{pair}");
        }
    }
}
