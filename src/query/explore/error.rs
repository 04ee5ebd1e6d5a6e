//! Why a query of the user's has no answer.

use serde::{Deserialize, Serialize};

/// A language that graphs can be asked in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    Sparql,
    Cypher,
}

/// Each message names the cause and the next step.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
pub enum ExploreError {
    #[error("the query is empty; give a query, or the name of one")]
    Empty,
    #[error("no query is called {name:?}; write a query, or name one of {}", known.join(", "))]
    UnknownName { name: String, known: Vec<String> },
    #[error("the query cannot be read: {0}; correct it, with `pwg query schema` for the terms")]
    Syntax(String),
    #[error("the query would change data; ask a question, as queries are read-only")]
    ReadOnly,
    #[error("{0} is not allowed, as it reaches beyond the graph; ask about the graph alone")]
    Forbidden(String),
    #[error("the query ran for more than {0} s; narrow it, or raise the timeout")]
    Timeout(u64),
    #[error("the query needed more than {0} MB; narrow it, or sort and group fewer rows")]
    Memory(u64),
    #[error("the query is nested too deeply; write it with fewer levels")]
    TooDeep,
    #[error("the query failed: {0}; check it, then try again")]
    Failed(String),
    #[error("no Neo4j server is named; set NEO4J_URI to one like bolt://localhost:7687")]
    NoServer,
    #[error("the Neo4j URI {0}; give one like bolt://localhost:7687")]
    InvalidUri(String),
    #[error(
        "cannot reach Neo4j at {server}: {cause}; check that it runs and has Bolt on that port"
    )]
    Unreachable { server: String, cause: String },
    #[error(
        "Neo4j refused {account}: {cause}; set NEO4J_USERNAME and NEO4J_PASSWORD, or keep the password in the keyring under the service pwg-neo4j"
    )]
    Unauthorized { account: String, cause: String },
    #[error("Neo4j failed: {0}; see the server's log, then try again")]
    Server(String),
    #[error("Neo4j holds {}; {}", if sites.is_empty() { "no site".into() } else { format!("only {}", sites.join(", ")) }, match host {
        Some(host) => format!("export {host} with `pwg export --neo4j URI`, or name a site as it is listed"),
        None => "run `pwg export --neo4j URI`".into(),
    })]
    NotExported { host: Option<String>, sites: Vec<String> },
}

impl ExploreError {
    /// Whether the query itself is wrong, whatever the graph holds.
    pub fn is_usage(&self) -> bool {
        use ExploreError::{Empty, Forbidden, ReadOnly, Syntax, TooDeep, UnknownName};
        matches!(self, Empty | UnknownName { .. } | Syntax(_) | ReadOnly | Forbidden(_) | TooDeep)
    }
}
