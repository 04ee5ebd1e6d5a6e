//! The `cypher` tool. It has no argument for the server, as the operator's password goes there.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::query::{self, CypherParams, Neo4j, Rows};
use crate::tools::{Context, Failure, explore};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// A Cypher query, or the name of a named query.
    pub query: String,
    /// An exported site, which the query gets as the parameter site. Named queries cover all if left out.
    pub host: Option<String>,
    /// Values for the query's other parameters, by name.
    pub parameters: Option<Map<String, Value>>,
    /// The most rows to return.
    #[serde(default = "explore::default_limit")]
    pub limit: usize,
    /// The seconds after which the query is stopped.
    #[serde(default = "explore::default_seconds")]
    pub timeout: u64,
}

pub fn run(args: Args, context: &Context) -> Result<Rows, Failure> {
    ask(&Neo4j::locate(None)?, args, context)
}

/// The same, on a server that a person named.
pub fn ask(server: &Neo4j, args: Args, context: &Context) -> Result<Rows, Failure> {
    let Args { query, host, parameters, limit, timeout } = args;
    let (limits, trusted) = (context.access.limits(limit, timeout)?, context.access.is_trusted());
    let parameters = parameters.unwrap_or_default();
    Ok(query::cypher(server, CypherParams { query, host, parameters, limits, trusted })?)
}
