//! What an export leaves in the database.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::Database;
use crate::sparql::{crawl_findings, each};
use crate::support::{Reply, Server, repo};

/// `fixtures/findings`, which can lose its office and its first page's title.
pub struct Site {
    server: Server,
    shrunk: Arc<AtomicBool>,
}

impl Site {
    pub fn crawled(database: &Database) -> Self {
        let shrunk = Arc::new(AtomicBool::new(false));
        let is_shrunk = shrunk.clone();
        let server = Server::new(move |request| {
            if request.path != "/index.html" || !is_shrunk.load(Ordering::SeqCst) {
                return Reply::file(&repo("fixtures/findings"), request);
            }
            let page = std::fs::read_to_string(repo("fixtures/findings/index.html")).unwrap();
            let kept =
                page.lines().filter(|line| !line.contains("Office") && !line.contains("<title>"));
            Some(Reply::html(kept.collect::<String>()))
        });
        crawl_findings(&database.sandbox, &server);
        Self { server, shrunk }
    }

    pub fn host(&self) -> String {
        self.server.host()
    }
}

/// All that the database has of a site.
fn contents(database: &Database, host: &str) -> [Value; 2] {
    [
        "MATCH (n:Pwg {site: $site}) RETURN properties(n) AS properties ORDER BY n.key",
        "MATCH (a:Pwg {site: $site})-[r]->(b:Pwg)
         RETURN a.key AS a, type(r) AS type, b.key AS b, properties(r) AS properties ORDER BY a, type, b",
    ]
    .map(|query| database.rows(query, &["--host", host]))
}

fn assert_counts(contents: &[Value; 2], exported: &Value) {
    let counts = contents.each_ref().map(|rows| json!(rows.as_array().unwrap().len()));
    assert_eq!(counts, [exported["nodes"].clone(), exported["relationships"].clone()]);
}

/// A way to the server that breaks when a client sends this text.
fn breaking_at(database: &Database, text: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (uri, target) =
        (listener.local_addr().unwrap().to_string(), database.server.uri.replace("bolt://", ""));
    std::thread::spawn(move || {
        for mut near in listener.incoming().flatten() {
            let mut far = TcpStream::connect(&target).unwrap();
            let (mut from, mut to) = (far.try_clone().unwrap(), near.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            let mut buffer = [0; 1 << 16];
            while let Ok(length @ 1..) = near.read(&mut buffer) {
                if String::from_utf8_lossy(&buffer[..length]).contains(text) {
                    return [near, far]
                        .iter()
                        .for_each(|end| end.shutdown(Shutdown::Both).unwrap());
                }
                far.write_all(&buffer[..length]).unwrap();
            }
        }
    });
    uri
}

pub fn goes_on_after_an_interruption(database: &Database, host: &str) {
    let uri = breaking_at(database, "[r:HAS_FORM]");
    let broken = database.sandbox.run(&["export", "--json", "--host", host, "--neo4j", &uri]);
    assert_eq!(broken.json()["status"], "neo4j_unreachable");
    let warned = database.ask("RETURN 1", &[]);
    assert!(warned["warnings"][0].as_str().unwrap().contains("was interrupted"), "{warned}");

    let resumed = database.export(host);
    let written = resumed["written"].as_u64().unwrap();
    assert!((1..resumed["relationships"].as_u64().unwrap()).contains(&written), "{resumed}");
    assert_eq!(database.ask("RETURN 1", &[])["warnings"], json!([]));
    let whole = contents(database, host);
    assert_counts(&whole, &resumed);

    let again = database.export(host);
    assert_eq!([&again["written"], &again["removed"]], [0, 0]);
    assert_eq!(contents(database, host), whole);
    let constraints =
        database.rows("SHOW CONSTRAINTS YIELD labelsOrTypes AS labels, properties", &[]);
    assert_eq!(constraints, json!([{"labels": ["Pwg"], "properties": ["key"]}]));
}

pub fn follows_a_new_crawl_and_leaves_other_data_alone(database: &Database, site: &Site) {
    let host = site.host();
    database.write(&format!(
        "MATCH (:Site {{site: '{host}'}})-[:ROOT]->(root), (history:State {{title: 'History'}})
         CREATE (root)-[:CLICK]->(:State {{site: '{host}', key: 'mine'}}), (root)-[:CHECKED]->(history),
           (history)-[:CLICK]->(root)
         SET history:Reviewed, history.owner = 'Ada', history.status = 500"
    ));
    let other_site = contents(database, "nursery.test");
    site.shrunk.store(true, Ordering::SeqCst);
    crawl_findings(&database.sandbox, &site.server);
    let exported = database.export(&host);

    let titles = "MATCH (s:Pwg:State {site: $site}) WHERE s.status IS NULL RETURN s.title AS title ORDER BY title";
    let titles = each(&database.rows(titles, &["--host", &host]), "title");
    assert_eq!(titles, [json!("Boatyard"), json!("History"), Value::Null]);
    let theirs = "MATCH (:State {key: 'mine'})<-[:CLICK]-()-[:CHECKED]->(s:Reviewed) RETURN s.owner AS owner";
    assert_eq!(database.rows(theirs, &[]), json!([{"owner": "Ada"}]));
    assert_eq!(contents(database, "nursery.test"), other_site);

    database.write("MATCH ()-[r:CHECKED]->(s) DELETE r REMOVE s.owner");
    let updated = contents(database, &host);
    assert_counts(&updated, &exported);
    database.write(&format!("MATCH (n:Pwg {{site: '{host}'}}) DETACH DELETE n"));
    database.export(&host);
    assert_eq!(contents(database, &host), updated);
}
