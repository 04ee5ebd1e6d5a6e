//! Why a query of the user's has no answer.

use serde::{Deserialize, Serialize};

use crate::advice::{advice, advise};

/// A language that graphs can be asked in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    Sparql,
    Cypher,
}

/// A failure to run a SPARQL or Cypher query.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
pub enum ExploreError {
    Empty,
    UnknownName { name: String, known: Vec<String> },
    Syntax(String),
    ReadOnly,
    Forbidden(String),
    Timeout(u64),
    Stopped,
    Memory(u64),
    TooDeep,
    Failed(String),
    NoServer,
    InvalidUri(String),
    Unreachable { server: String, cause: String },
    Unauthorized { account: String, cause: String },
    Server(String),
    NotExported { host: Option<String>, sites: Vec<String> },
}

advise!(ExploreError {
    Self::Empty => advice!("the query is empty"; "give a query, or the name of one"),
    Self::UnknownName { name, known } => advice!(
        "no query is called {name:?}";
        "write a query, or name one of {}", known.join(", ")
    ),
    Self::Syntax(text) => advice!(
        "the query cannot be read: {text}";
        "correct it, with `pwg query schema` for the terms"
    ),
    Self::ReadOnly => advice!(
        "the query would change data";
        "ask a question, as queries are read-only"
    ),
    Self::Forbidden(text) => advice!(
        "{text} is not allowed, as it reaches beyond the graph";
        "ask about the graph alone"
    ),
    Self::Timeout(count) => advice!(
        "the query ran for more than {count} s";
        "narrow it, or raise the timeout"
    ),
    Self::Stopped => advice!("the query was stopped"; "run it again"),
    Self::Memory(count) => advice!(
        "the query needed more than {count} MB";
        "narrow it, or sort and group fewer rows"
    ),
    Self::TooDeep => advice!("the query is nested too deeply"; "write it with fewer levels"),
    Self::Failed(text) => advice!("the query failed: {text}"; "check it, then try again"),
    Self::NoServer => advice!(
        "no Neo4j server is named";
        "set NEO4J_URI to one like bolt://localhost:7687"
    ),
    Self::InvalidUri(text) => advice!(
        "the Neo4j URI {text}";
        "give one like bolt://localhost:7687"
    ),
    Self::Unreachable { server, cause } => advice!(
        "cannot reach Neo4j at {server}: {cause}";
        "check that it runs and has Bolt on that port"
    ),
    Self::Unauthorized { account, cause } => advice!(
        "Neo4j refused {account}: {cause}";
        "set NEO4J_USERNAME and NEO4J_PASSWORD, or keep the password in the keyring under the service pwg-neo4j"
    ),
    Self::Server(text) => advice!("Neo4j failed: {text}"; "see the server's log, then try again"),
    Self::NotExported { host, sites } => {
        let held = if sites.is_empty() { "no site".into() } else { format!("only {}", sites.join(", ")) };
        match host {
            Some(host) => advice!(
                "Neo4j holds {held}";
                "export {host} with `pwg export --neo4j URI`, or name a site as it is listed"
            ),
            None => advice!("Neo4j holds {held}"; "run `pwg export --neo4j URI`"),
        }
    },
});

impl ExploreError {
    /// Whether the query itself is wrong, whatever the graph holds.
    pub fn is_usage(&self) -> bool {
        use ExploreError::{Empty, Forbidden, ReadOnly, Syntax, TooDeep, UnknownName};
        matches!(self, Empty | UnknownName { .. } | Syntax(_) | ReadOnly | Forbidden(_) | TooDeep)
    }
}
