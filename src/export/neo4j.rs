//! Bringing a site in Neo4j up to date with its graph.
//!
//! What the server has is compared with what it should have, and only the difference is sent. So a
//! second run writes nothing, and a run after an interruption goes on from there.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use neo4rs::{BoltType, Query, Row};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::property::{
    CLICK, CLICK_PROPERTIES, COMMON_LABEL, CONSTRAINTS, Label, Node, Properties, PropertyGraph,
    RELATIONSHIPS, Relationship,
};
use crate::query::{ExploreError, Neo4j, Session, to_bolt, to_json};

/// The most rows and the most bytes in a transaction.
const BATCH_ROWS: usize = 2000;
const BATCH_BYTES: usize = 4 << 20;

/// How long a batch may take, and how long reading a whole site may.
const WRITE_TIME: Duration = Duration::from_secs(120);
const READ_TIME: Duration = Duration::from_secs(3600);

/// What an export did.
#[derive(Debug, Serialize, schemars::JsonSchema)]
pub struct Exported {
    pub status: &'static str,
    pub site: String,
    /// What the site now has in Neo4j.
    pub nodes: usize,
    pub relationships: usize,
    /// The nodes and relationships that were new or had changed.
    pub written: usize,
    /// Those that the graph no longer has.
    pub removed: usize,
    /// The time from connecting to the last commit.
    pub seconds: f64,
}

/// Exports a site. `progress` is told how many rows are done, and how many there are.
pub fn export_to_neo4j(
    graph: &PropertyGraph,
    server: &Neo4j,
    mut progress: impl FnMut(usize, usize),
) -> Result<Exported, ExploreError> {
    let started = Instant::now();
    let done = server.session(async |session| {
        for statement in CONSTRAINTS {
            session.write(Query::new(statement.to_owned()), WRITE_TIME).await?;
        }
        let difference = Difference::find(graph, session).await?;
        let (written, removed) = (difference.written(), difference.removed());
        if written + removed > 0 {
            mark(graph, session, Some(true)).await?;
            let mut done = 0;
            let mut advance = |rows| {
                done += rows;
                progress(done, written + removed);
            };
            difference.apply(session, &mut advance).await?;
        }
        mark(graph, session, None).await?;
        Ok((written, removed))
    });
    let (written, removed) = done.map_err(|error| match error {
        ExploreError::Timeout(seconds) => ExploreError::Server(format!("no answer in {seconds} s")),
        other => other,
    })?;
    let (nodes, relationships) = (graph.nodes.len(), graph.relationships.len());
    let seconds = started.elapsed().as_secs_f64();
    Ok(Exported {
        status: "ok",
        site: graph.site.clone(),
        nodes,
        relationships,
        written,
        removed,
        seconds,
    })
}

/// Records on the site's node whether its export is unfinished.
async fn mark(
    graph: &PropertyGraph,
    session: &Session<'_>,
    exporting: Option<bool>,
) -> Result<(), ExploreError> {
    let site = graph.nodes.iter().find(|node| node.label == Label::Site);
    let query = Query::new(format!(
        "MERGE (n:{COMMON_LABEL} {{key: $key}}) SET n:Site, n.site = $site, n.exporting = $exporting"
    ));
    let query =
        query.param("key", site.map(|site| site.key.as_str())).param("site", graph.site.as_str());
    session.write(query.param("exporting", exporting), WRITE_TIME).await
}

/// The properties that pwg owns, with null for any to remove. Other properties are the user's.
fn owned(names: impl IntoIterator<Item = &'static str>, values: &Properties) -> Map<String, Value> {
    names.into_iter().map(|name| (name.to_owned(), json!(values.get(name)))).collect()
}

fn node_properties(graph: &PropertyGraph, node: &Node) -> Map<String, Value> {
    let own = node.label.properties().iter().map(|property| property.name);
    owned(own.chain(["site", "id"]), &graph.of_node(node))
}

fn relationship_properties(graph: &PropertyGraph, it: &Relationship) -> Map<String, Value> {
    owned(CLICK_PROPERTIES.into_iter().filter(|_| it.kind == CLICK), &graph.of_relationship(it))
}

/// Whether the `properties` of a row are as they should be.
fn agrees(row: &Row, wanted: &Map<String, Value>) -> bool {
    let found = row.get::<BoltType>("properties").map(|found| to_json(&found)).unwrap_or_default();
    wanted.iter().all(|(name, value)| found[name] == *value)
}

/// What must be written and removed.
struct Difference<'a> {
    graph: &'a PropertyGraph,
    nodes: Vec<&'a Node>,
    relationships: Vec<&'a Relationship>,
    lost_nodes: Vec<String>,
    /// The relationships to remove, as the keys of their ends and their type.
    lost_relationships: Vec<[String; 3]>,
}

impl<'a> Difference<'a> {
    async fn find(graph: &'a PropertyGraph, session: &Session<'_>) -> Result<Self, ExploreError> {
        let query = |text: String| Query::new(text).param("site", graph.site.as_str());
        let text = |row: &Row, column| row.get::<String>(column).unwrap_or_default();
        let positions: HashMap<_, _> =
            graph.nodes.iter().enumerate().map(|(at, node)| (node.key.as_str(), at)).collect();

        let (mut current, mut lost_nodes) = (vec![false; graph.nodes.len()], Vec::new());
        let nodes = query(format!(
            "MATCH (n:{COMMON_LABEL} {{site: $site}}) WHERE n.key IS NOT NULL
             RETURN n.key AS key, properties(n) AS properties"
        ));
        let compare = |row: Row| {
            let key = text(&row, "key");
            match positions.get(key.as_str()) {
                Some(&at) => current[at] = agrees(&row, &node_properties(graph, &graph.nodes[at])),
                None => lost_nodes.push(key),
            }
            true
        };
        session.read(nodes, READ_TIME, compare).await?;
        let nodes = outdated(&graph.nodes, &current);

        let (mut current, mut lost_relationships) =
            (vec![false; graph.relationships.len()], Vec::new());
        let types = RELATIONSHIPS.map(|(kind, _)| kind).join("|");
        let relationships = query(format!(
            "MATCH (a:{COMMON_LABEL} {{site: $site}})-[r:{CLICK}|{types}]->(b:{COMMON_LABEL} {{site: $site}})
             RETURN a.key AS from, b.key AS to, type(r) AS type, properties(r) AS properties"
        ));
        let compare = |row: Row| {
            let found = ["from", "to", "type"].map(|column| text(&row, column));
            // A relationship of a removed node is deleted with that node.
            if let (Some(&from), Some(&to)) =
                (positions.get(found[0].as_str()), positions.get(found[1].as_str()))
            {
                let all = &graph.relationships;
                match all.binary_search_by_key(&(found[2].as_str(), from, to), |it| {
                    (it.kind, it.from, it.to)
                }) {
                    Ok(at) => current[at] = agrees(&row, &relationship_properties(graph, &all[at])),
                    Err(_) => lost_relationships.push(found),
                }
            }
            true
        };
        session.read(relationships, READ_TIME, compare).await?;
        let relationships = outdated(&graph.relationships, &current);
        Ok(Self { graph, nodes, relationships, lost_nodes, lost_relationships })
    }

    fn written(&self) -> usize {
        self.nodes.len() + self.relationships.len()
    }

    fn removed(&self) -> usize {
        self.lost_nodes.len() + self.lost_relationships.len()
    }

    /// Sends the difference. Removals come last, so an interruption leaves extra data, not gaps.
    async fn apply(
        &self,
        session: &Session<'_>,
        advance: &mut impl FnMut(usize),
    ) -> Result<(), ExploreError> {
        let ends = format!(
            "MATCH (a:{COMMON_LABEL} {{key: row[0]}}) MATCH (b:{COMMON_LABEL} {{key: row[1]}})"
        );
        for nodes in self.nodes.chunk_by(|a, b| a.label == b.label) {
            let label = nodes[0].label.name();
            let write =
                format!("MERGE (n:{COMMON_LABEL} {{key: row[0]}}) SET n:{label}, n += row[1]");
            let rows =
                nodes.iter().map(|node| json!([node.key, node_properties(self.graph, node)]));
            send(session, &write, rows, advance).await?;
        }
        for relationships in self.relationships.chunk_by(|a, b| a.kind == b.kind) {
            let write =
                format!("{ends} MERGE (a)-[r:{}]->(b) SET r += row[2]", relationships[0].kind);
            let key = |at: usize| &self.graph.nodes[at].key;
            let row = |it: &&Relationship| {
                json!([key(it.from), key(it.to), relationship_properties(self.graph, it)])
            };
            send(session, &write, relationships.iter().map(row), advance).await?;
        }
        let remove = format!("{ends} MATCH (a)-[r]->(b) WHERE type(r) = row[2] DELETE r");
        send(session, &remove, self.lost_relationships.iter().map(|it| json!(it)), advance).await?;
        let remove = format!("MATCH (n:{COMMON_LABEL} {{key: row}}) DETACH DELETE n");
        send(session, &remove, self.lost_nodes.iter().map(|key| json!(key)), advance).await
    }
}

fn outdated<'a, T>(all: &'a [T], current: &[bool]) -> Vec<&'a T> {
    all.iter().zip(current).filter(|(_, current)| !**current).map(|(it, _)| it).collect()
}

/// Runs a statement for each `row`, a transaction to a batch.
async fn send(
    session: &Session<'_>,
    statement: &str,
    rows: impl Iterator<Item = Value>,
    advance: &mut impl FnMut(usize),
) -> Result<(), ExploreError> {
    let mut rows = rows.peekable();
    while rows.peek().is_some() {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some(row) = rows.next_if(|_| batch.len() < BATCH_ROWS && bytes < BATCH_BYTES) {
            bytes += row.to_string().len();
            batch.push(row);
        }
        let (count, query) = (batch.len(), Query::new(format!("UNWIND $rows AS row {statement}")));
        session.write(query.param("rows", to_bolt(batch.into())), WRITE_TIME).await?;
        advance(count);
    }
    Ok(())
}
