//! Neo4j's values as JSON, and back.

use base64::Engine;
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime};
use neo4rs::{BoltMap, BoltNode, BoltNull, BoltPath, BoltType};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::{Value, json};

pub fn to_bolt(value: Value) -> BoltType {
    match value {
        Value::Null => BoltType::Null(BoltNull),
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Into::into),
        Value::String(text) => text.into(),
        Value::Array(items) => items.into_iter().map(to_bolt).collect(),
        Value::Object(map) => BoltType::Map(
            map.into_iter().map(|(key, value)| (key.into(), to_bolt(value))).collect(),
        ),
    }
}

/// Converts a value. Nodes, relationships and paths keep their structure; times become ISO 8601.
pub fn to_json(value: &BoltType) -> Value {
    match value {
        BoltType::Null(_) => Value::Null,
        BoltType::Boolean(flag) => json!(flag.value),
        BoltType::Integer(number) => json!(number.value),
        BoltType::Float(number) if number.value.is_finite() => json!(number.value),
        BoltType::Float(number) => json!(number.value.to_string()),
        BoltType::String(text) => json!(text.value),
        BoltType::Bytes(bytes) => {
            json!(base64::engine::general_purpose::STANDARD.encode(&bytes.value))
        }
        BoltType::List(list) => list.iter().map(to_json).collect(),
        BoltType::Map(map) => object(map),
        BoltType::Node(it) => node(it),
        BoltType::Relation(it) => {
            let ends = (it.start_node_id.value, it.end_node_id.value);
            relationship(it.id.value, &it.typ.value, Some(ends), &it.properties)
        }
        BoltType::UnboundedRelation(it) => {
            relationship(it.id.value, &it.typ.value, None, &it.properties)
        }
        BoltType::Path(it) => path(it).unwrap_or_default(),
        BoltType::Point2D(at) => json!({"srid": at.sr_id.value, "x": at.x.value, "y": at.y.value}),
        BoltType::Point3D(at) => {
            json!({"srid": at.sr_id.value, "x": at.x.value, "y": at.y.value, "z": at.z.value})
        }
        other => json!(time(other)),
    }
}

fn object(map: &BoltMap) -> Value {
    let mut entries: Vec<_> = map.value.iter().map(|(key, value)| (&key.value, value)).collect();
    entries.sort_by_key(|&(key, _)| key);
    entries.into_iter().map(|(key, value)| (key.clone(), to_json(value))).collect()
}

fn node(node: &BoltNode) -> Value {
    let mut labels: Vec<_> = node.labels.iter().map(ToString::to_string).collect();
    labels.sort();
    json!({"id": node.id.value, "labels": labels, "properties": object(&node.properties)})
}

fn relationship(id: i64, kind: &str, ends: Option<(i64, i64)>, properties: &BoltMap) -> Value {
    let (start, end) = ends.unzip();
    json!({"id": id, "type": kind, "start": start, "end": end, "properties": object(properties)})
}

/// Bolt lists each node and relationship once. A step is then the number of a relationship, from 1
/// and negative if it is walked backwards, and the position of the node that it reaches.
fn path(path: &BoltPath) -> Option<Value> {
    let (nodes, links) = (path.nodes(), path.rels());
    let mut here = nodes.first()?;
    let (mut visited, mut walked) = (vec![node(here)], Vec::new());
    for [link, next] in path.indices().as_chunks().0 {
        let next = nodes.get(usize::try_from(next.value).ok()?)?;
        let (from, to) = if link.value > 0 { (here, next) } else { (next, here) };
        let link = links.get(usize::try_from(link.value.abs() - 1).ok()?)?;
        let ends = Some((from.id.value, to.id.value));
        walked.push(relationship(link.id.value, &link.typ.value, ends, &link.properties));
        visited.push(node(next));
        here = next;
    }
    Some(json!({"length": walked.len(), "nodes": visited, "relationships": walked}))
}

fn time(value: &BoltType) -> Option<String> {
    Some(match value {
        BoltType::Date(date) => NaiveDate::try_from(date).ok()?.to_string(),
        BoltType::LocalTime(time) => NaiveTime::from(time).to_string(),
        BoltType::Time(time) => {
            let (time, offset) = <(NaiveTime, FixedOffset)>::from(time);
            format!("{time}{offset}")
        }
        BoltType::LocalDateTime(at) => format!("{:?}", NaiveDateTime::try_from(at).ok()?),
        BoltType::DateTime(at) => format!("{:?}", DateTime::<FixedOffset>::try_from(at).ok()?),
        BoltType::DateTimeZoneId(at) => {
            format!("{:?}[{}]", NaiveDateTime::try_from(at).ok()?, at.tz_id())
        }
        duration => {
            let (months, days, seconds, nanoseconds): (i64, i64, i64, i64) =
                Deserialize::deserialize(duration.into_deserializer()).ok()?;
            format!("P{months}M{days}DT{}S", seconds as f64 + nanoseconds as f64 / 1e9)
        }
    })
}
