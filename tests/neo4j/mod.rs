//! `pwg export --neo4j` and `pwg cypher`. One real server serves all that needs one.

mod export;
mod queries;
mod slow;

use std::net::TcpListener;

use serde_json::Value;

use crate::support::{Neo4j, Sandbox};

struct Database {
    server: Neo4j,
    /// It holds the database's files, so it goes after the server.
    sandbox: Sandbox,
}

impl Database {
    fn start() -> Self {
        let mut sandbox = Sandbox::with_nursery();
        let server = Neo4j::start(&sandbox.path("neo4j"));
        sandbox.set_env("NEO4J_URI", &server.uri);
        sandbox.set_env("NEO4J_PASSWORD", Neo4j::PASSWORD);
        Self { server, sandbox }
    }

    /// Writes as another user of the database would.
    fn write(&self, statement: &str) {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            self.server.client().run(neo4rs::query(statement)).await.unwrap();
        });
    }

    fn ask(&self, query: &str, flags: &[&str]) -> Value {
        self.sandbox.run(&[&["cypher", "--json", query], flags].concat()).json()
    }

    #[track_caller]
    fn rows(&self, query: &str, flags: &[&str]) -> Value {
        let answer = self.ask(query, flags);
        assert!(answer["status"] == "ok" && answer["truncated"] == false, "{answer:#}");
        answer["rows"].clone()
    }

    fn export(&self, host: &str) -> Value {
        self.sandbox
            .run(&["export", "--json", "--host", host, "--neo4j", &self.server.uri])
            .success()
            .json()
    }
}

#[test]
fn with_a_real_server() {
    let database = Database::start();
    assert_eq!(database.ask("dead_ends", &[])["status"], "not_exported");
    let slow = slow::ask(&database.server);
    let site = export::Site::crawled(&database);
    export::goes_on_after_an_interruption(&database, &site.host());
    database.export("nursery.test");
    queries::twins_agree(&database, &site.host());
    queries::shortest_paths_have_pwgs_click_counts(&database, &site.host());
    queries::values_keep_their_kinds(&database, &site.host());
    queries::nothing_but_questions_runs(&database);
    queries::a_tool_caller_reaches_only_the_graph(&database);
    export::follows_a_new_crawl_and_leaves_other_data_alone(&database, &site);
    the_password_comes_from_the_environment_or_the_keyring(&database);
    assert_eq!(slow.join().unwrap()["rows"], serde_json::json!([{"answer": "late"}]));
}

fn the_password_comes_from_the_environment_or_the_keyring(database: &Database) {
    let mut sandbox = Sandbox::with_nursery();
    let export = |sandbox: &Sandbox| {
        sandbox.run(&["export", "--json", "--neo4j", &database.server.uri]).json()
    };
    assert!(export(&sandbox)["error"].as_str().unwrap().ends_with("no password is set"));
    #[cfg(target_os = "linux")]
    {
        let account = database.server.uri.replace("bolt://", "neo4j@");
        let _keyring =
            crate::crawl::desktop::keyring(&mut sandbox, "pwg-neo4j", &account, Neo4j::PASSWORD);
        assert_eq!(export(&sandbox)["status"], "ok");
    }
    sandbox.set_env("NEO4J_PASSWORD", "not the password");
    let refused = export(&sandbox);
    assert_eq!(refused["status"], "neo4j_unauthorized");
    assert!(!refused.to_string().contains("not the password"));
}

#[test]
fn a_server_that_is_down_or_silent_is_given_up_on() {
    let sandbox = Sandbox::with_nursery();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let uri = format!("bolt://{}", listener.local_addr().unwrap());
    let silent = sandbox.run(&["cypher", "--json", "--neo4j", &uri, "RETURN 1"]).json();
    assert_eq!(silent["error"], format!("cannot reach Neo4j at {uri}: no answer in 7 s"));

    // Bound and not listening, so that the port refuses and stays ours.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let down =
        sandbox.run(&["export", "--json", "--neo4j", &closed.local_addr().unwrap().to_string()]);
    assert_eq!((down.code, &down.json()["status"]), (1, &"neo4j_unreachable".into()));
}

#[test]
fn a_uri_that_is_missing_or_wrong_is_refused_without_repeating_it() {
    let sandbox = Sandbox::new();
    for flags in [
        &[][..],
        &["--neo4j=http://db.invalid"],
        &["--neo4j=bolt://me:secret@db.invalid"],
        &["--neo4j=bolt://me:secret@"],
    ] {
        let answer = sandbox.run(&[&["cypher", "--json", "RETURN 1"], flags].concat());
        assert_eq!(answer.json()["status"], "invalid_setting", "{answer}");
        assert!(!answer.stdout.contains("secret"));
    }
}
