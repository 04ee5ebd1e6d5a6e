//! A graph as labelled nodes and typed relationships, for Neo4j and the formats that are like it.
//!
//! [`PropertyGraph::read`] makes one pass over the store. `docs/neo4j.md` describes the model.

mod schema;

use std::collections::{BTreeMap, HashMap, HashSet};

use oxigraph::model::{NamedNode, NamedOrBlankNode, Term};
use serde::Serialize;

pub use schema::{CLICK, CLICK_PROPERTIES, COMMON_LABEL, CONSTRAINTS, Label, RELATIONSHIPS, Type};

use crate::model::Skip;
use crate::store::vocab::{self as v, Name};
use crate::store::{Graph, StoreError};

/// A property's value. It serialises as plain JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Text(String),
    Integer(i64),
    Flag(bool),
    Texts(Vec<String>),
}

impl Value {
    fn parse(kind: Type, literal: &str) -> Option<Self> {
        Some(match kind {
            Type::Text => Self::Text(literal.to_owned()),
            Type::Integer => Self::Integer(literal.parse().ok()?),
            Type::Flag => Self::Flag(literal.parse().ok()?),
            Type::Texts => Self::Texts(v::split_lines(literal)),
        })
    }
}

/// Values by name. One that is not known is left out.
pub type Properties = BTreeMap<&'static str, Value>;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Its own label. It also has [`COMMON_LABEL`].
    pub label: Label,
    /// Its IRI, which is unique among all sites.
    pub key: String,
    /// Those of [`Label::properties`], and the texts `site` and `id`.
    pub properties: Properties,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Relationship {
    /// [`CLICK`] or one of [`RELATIONSHIPS`].
    pub kind: &'static str,
    /// Positions in [`PropertyGraph::nodes`].
    pub from: usize,
    pub to: usize,
    pub properties: Properties,
}

/// One site, in an order that depends on nothing but its content.
#[derive(Clone, Debug, PartialEq)]
pub struct PropertyGraph {
    /// The site's key.
    pub site: String,
    /// By label, then key.
    pub nodes: Vec<Node>,
    /// By type, then by their ends. No two have the same type and ends.
    pub relationships: Vec<Relationship>,
}

impl PropertyGraph {
    pub fn read(graph: &Graph) -> Result<Self, StoreError> {
        graph.require_graph()?;
        let mut reader = Reader { site: graph.site_key(), ..Reader::default() };
        for fact in graph.facts(None, None, None) {
            let fact = fact?;
            if let NamedOrBlankNode::NamedNode(subject) = &fact.subject {
                reader.add(subject, &fact.predicate, &fact.object);
            }
        }
        reader.add_clicks();
        Ok(reader.finish())
    }
}

#[derive(Default)]
struct Reader {
    site: String,
    nodes: Vec<Node>,
    positions: HashMap<String, usize>,
    /// The nodes that have facts. A state can be named as a target and never be stored.
    described: HashSet<usize>,
    relationships: Vec<Relationship>,
    /// Each state's controls, in document order.
    controls: Vec<(usize, Vec<usize>)>,
    leads_to: HashMap<usize, usize>,
}

impl Reader {
    fn node(&mut self, iri: &NamedNode) -> Option<usize> {
        if let Some(&position) = self.positions.get(iri.as_str()) {
            return Some(position);
        }
        let (label, key) = (Label::of(iri.as_str())?, iri.as_str().to_owned());
        let flags = label.properties().iter().filter(|property| property.kind == Type::Flag);
        let mut properties: Properties = flags.map(|it| (it.name, Value::Flag(false))).collect();
        properties.insert("site", Value::Text(self.site.clone()));
        properties.insert("id", Value::Text(v::id_of(iri)));
        self.positions.insert(key.clone(), self.nodes.len());
        self.nodes.push(Node { label, key, properties });
        Some(self.nodes.len() - 1)
    }

    fn add(&mut self, subject: &NamedNode, property: &NamedNode, value: &Term) -> Option<()> {
        let from = self.node(subject)?;
        self.described.insert(from);
        let is = |name: Name| *property == name;
        match value {
            Term::NamedNode(object) => {
                let &(kind, _) = RELATIONSHIPS.iter().find(|(_, source)| is(*source))?;
                let to = self.node(object)?;
                if is(v::LEADS_TO) {
                    self.leads_to.insert(from, to);
                }
                let properties = Properties::new();
                self.relationships.push(Relationship { kind, from, to, properties });
            }
            Term::Literal(ids) if is(v::CONTROL_ORDER) => {
                let names = v::Names::of(&self.site);
                let iris = ids.value().split(' ').map(|id| names.node(v::Node::Control, id));
                let controls = iris.filter_map(|iri| self.node(&iri)).collect();
                self.controls.push((from, controls));
            }
            Term::Literal(literal) => {
                let node = &mut self.nodes[from];
                let known = node.label.properties().iter().find(|known| is(known.source))?;
                node.properties.insert(known.name, Value::parse(known.kind, literal.value())?);
            }
            _ => {}
        }
        Some(())
    }

    /// Joins states as pwg's routes do, so that a shortest path has as many clicks as they have.
    fn add_clicks(&mut self) {
        self.leads_to.retain(|&control, _| match self.nodes[control].properties.get("skipped") {
            Some(Value::Text(why)) => {
                serde_json::from_value(why.as_str().into()).is_ok_and(Skip::is_passable)
            }
            _ => true,
        });
        for (from, controls) in std::mem::take(&mut self.controls) {
            let mut joined = HashSet::from([from]);
            for control in controls {
                if let Some(&to) = self.leads_to.get(&control).filter(|&&to| joined.insert(to)) {
                    let all = &self.nodes[control].properties;
                    let copy = |name| Some((name, all.get(name)?.clone()));
                    let properties = CLICK_PROPERTIES.into_iter().filter_map(copy).collect();
                    self.relationships.push(Relationship { kind: CLICK, from, to, properties });
                }
            }
        }
    }

    fn finish(self) -> PropertyGraph {
        let mut places = vec![None; self.nodes.len()];
        let mut nodes = Vec::from_iter(self.nodes.into_iter().enumerate());
        nodes.retain(|(old, node)| node.label == Label::Template || self.described.contains(old));
        nodes.sort_unstable_by(|(_, a), (_, b)| (a.label, &a.key).cmp(&(b.label, &b.key)));
        for (new, (old, _)) in nodes.iter().enumerate() {
            places[*old] = Some(new);
        }
        let moved = |old: Relationship| {
            Some(Relationship { from: places[old.from]?, to: places[old.to]?, ..old })
        };
        let mut relationships: Vec<_> = self.relationships.into_iter().filter_map(moved).collect();
        relationships.sort_unstable_by_key(|it| (it.kind, it.from, it.to));
        let nodes = nodes.into_iter().map(|(_, node)| node).collect();
        PropertyGraph { site: self.site, nodes, relationships }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::samples::{form, in_memory, link, page, skipped, visit};

    #[test]
    fn a_click_is_the_first_control_between_two_states_that_a_route_may_use() {
        let links = vec![
            link("Home", "/"),
            skipped(link("Delete", "/a"), Skip::Destructive),
            link("First", "/a"),
            link("Second", "/a"),
            link("Never seen", "/b"),
        ];
        let mut second = page("/a", "A", vec![skipped(link("Sign out", "/"), Skip::SignOut)]);
        second.forms.push(form(&["Name"]));
        second.headings = vec!["One\ntwo".into(), "Three".into()];
        let graph = in_memory([page("/", "Home", links), second].map(visit));
        let graph = PropertyGraph::read(&graph).unwrap();

        let clicks = Vec::from_iter(graph.relationships.iter().filter(|it| it.kind == CLICK));
        assert_eq!(clicks.len(), 1);
        assert_eq!(clicks[0].properties["name"], Value::Text("First".into()));
        let reached = serde_json::to_value(&graph.nodes[clicks[0].to].properties).unwrap();
        let expected = serde_json::json!({
            "depth": 1, "headings": ["One\ntwo", "Three"], "id": "/a", "kind": "page", "name": "A",
            "site": "app.test:8000", "title": "A", "url": "http://app.test:8000/a",
        });
        assert_eq!(reached, expected);
        let field = graph.nodes.iter().find(|node| node.label == Label::Field).unwrap();
        assert_eq!(field.properties["required"], Value::Flag(false));
    }
}
