//! The property graph as a Cypher script, a statement to a line. It can be run again.

use std::io::{self, Write};

use serde::Serialize;

use super::property::{COMMON_LABEL, CONSTRAINTS, Properties, PropertyGraph};

/// The rows in one statement, which is one transaction.
const BATCH: usize = 200;

/// Writes the constraints, then the nodes and relationships whose properties are `wanted`.
pub fn write(
    graph: &PropertyGraph,
    wanted: impl Fn(&Properties) -> bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    CONSTRAINTS.iter().try_for_each(|statement| writeln!(out, "{statement};"))?;
    let node = |name, key| format!("({name}:{COMMON_LABEL} {{key: row.{key}}})");
    let nodes: Vec<_> = graph.nodes.iter().filter(|node| wanted(&graph.of_node(node))).collect();
    for batch in nodes.chunk_by(|a, b| a.label == b.label).flat_map(|all| all.chunks(BATCH)) {
        let rows = batch.iter().map(|node| row(&[("key", &node.key)], &graph.of_node(node)));
        let (rows, label) = (Vec::from_iter(rows).join(", "), batch[0].label.name());
        let merged = node("n", "key");
        writeln!(out, "UNWIND [{rows}] AS row MERGE {merged} SET n = row, n:{label};")?;
    }
    let edges: Vec<_> =
        graph.relationships.iter().filter(|it| wanted(&graph.of_relationship(it))).collect();
    for batch in edges.chunk_by(|a, b| a.kind == b.kind).flat_map(|all| all.chunks(BATCH)) {
        let rows = batch.iter().map(|edge| {
            let [from, to] = [edge.from, edge.to].map(|end| literal(&graph.nodes[end].key));
            format!("{{from: {from}, to: {to}, set: {}}}", row(&[], &graph.of_relationship(edge)))
        });
        let (rows, kind) = (Vec::from_iter(rows).join(", "), batch[0].kind);
        let (from, to) = (node("a", "from"), node("b", "to"));
        writeln!(
            out,
            "UNWIND [{rows}] AS row MATCH {from} MATCH {to} MERGE (a)-[r:{kind}]->(b) SET r = row.set;"
        )?;
    }
    Ok(())
}

fn row(texts: &[(&str, &str)], properties: &Properties) -> String {
    let texts = texts.iter().map(|(name, text)| format!("{name}: {}", literal(text)));
    let values = properties.iter().map(|(name, value)| format!("{name}: {}", literal(value)));
    format!("{{{}}}", texts.chain(values).collect::<Vec<_>>().join(", "))
}

/// A value as a Cypher literal. JSON's strings, numbers and lists are valid Cypher.
fn literal(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
