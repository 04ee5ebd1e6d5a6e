//! The property graph as GraphML. Labels and types are in the keys that Neo4j's APOC uses.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::property::{COMMON_LABEL, Properties, PropertyGraph, Value};
use super::text::markup;

pub fn write(graph: &PropertyGraph, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    declare("node", "labels", graph.nodes.iter().map(|node| graph.of_node(node)), out)?;
    declare(
        "edge",
        "label",
        graph.relationships.iter().map(|edge| graph.of_relationship(edge)),
        out,
    )?;
    writeln!(out, r#"<graph edgedefault="directed">"#)?;
    for node in &graph.nodes {
        let (key, label) = (markup(&node.key), node.label.name());
        write!(out, r#"<node id="{key}"><data key="node.labels">:{COMMON_LABEL}:{label}</data>"#)?;
        data("node", &graph.of_node(node), out)?;
    }
    for edge in &graph.relationships {
        let [from, to] = [edge.from, edge.to].map(|end| markup(&graph.nodes[end].key));
        let kind = edge.kind;
        write!(out, r#"<edge source="{from}" target="{to}"><data key="edge.label">{kind}</data>"#)?;
        data("edge", &graph.of_relationship(edge), out)?;
    }
    writeln!(out, "</graph>\n</graphml>")
}

/// Declares the keys that the nodes, or the edges, use.
fn declare(
    element: &str,
    class_key: &'static str,
    all: impl Iterator<Item = Properties>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let kind = |value: &Value| match value {
        Value::Integer(_) => "long",
        Value::Flag(_) => "boolean",
        Value::Text(_) | Value::Texts(_) => "string",
    };
    let mut keys = BTreeMap::from([(class_key, "string")]);
    keys.extend(all.flatten().map(|(name, value)| (name, kind(&value))));
    keys.into_iter().try_for_each(|(name, kind)| {
        writeln!(
            out,
            r#"<key id="{element}.{name}" for="{element}" attr.name="{name}" attr.type="{kind}"/>"#
        )
    })
}

/// Writes an element's properties and closes it. GraphML has no lists, so one is written as JSON.
fn data(element: &str, properties: &Properties, out: &mut dyn Write) -> io::Result<()> {
    for (name, value) in properties {
        let text = match value {
            Value::Text(text) => markup(text),
            other => markup(&serde_json::to_string(other)?),
        };
        write!(out, r#"<data key="{element}.{name}">{text}</data>"#)?;
    }
    writeln!(out, "</{element}>")
}
