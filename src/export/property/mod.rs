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

/// The byte that ends a literal. It never occurs in UTF-8.
const END: u8 = 0xff;

/// Values by name. One that is not known is left out.
pub type Properties = BTreeMap<&'static str, Value>;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Its own label. It also has [`COMMON_LABEL`].
    pub label: Label,
    /// Its IRI, which is unique among all sites.
    pub key: String,
    /// The packed values, each as a position in [`Label::properties`], a literal and [`END`]. A map
    /// of values for each node would take ten times the memory.
    facts: Vec<u8>,
}

impl Node {
    fn values(&self) -> impl Iterator<Item = (&'static str, Value)> {
        self.facts.split(|&byte| byte == END).filter_map(|fact| {
            let (&position, literal) = fact.split_first()?;
            let property = self.label.properties()[usize::from(position)];
            Some((property.name, Value::parse(property.kind, str::from_utf8(literal).ok()?)?))
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Relationship {
    /// [`CLICK`] or one of [`RELATIONSHIPS`].
    pub kind: &'static str,
    /// Positions in [`PropertyGraph::nodes`].
    pub from: usize,
    pub to: usize,
    /// The control of a click.
    control: Option<usize>,
}

/// One site, in an order that depends on nothing but its content.
#[derive(Clone, Debug, PartialEq)]
pub struct PropertyGraph {
    /// The site's key.
    pub site: String,
    /// The nodes, sorted by label, then key.
    pub nodes: Vec<Node>,
    /// The relationships, sorted by type, then ends. No two have the same type and ends.
    pub relationships: Vec<Relationship>,
}

impl PropertyGraph {
    pub fn read(graph: &Graph) -> Result<Self, StoreError> {
        graph.require_graph()?;
        let mut reader = Reader { site: graph.site_key(), ..Reader::default() };
        for fact in graph.facts(None, None, None).chain(graph.action_facts(None, None, None)) {
            let fact = fact?;
            if let NamedOrBlankNode::NamedNode(subject) = &fact.subject {
                reader.add(subject, &fact.predicate, &fact.object);
            }
        }
        reader.add_clicks();
        Ok(reader.finish())
    }

    /// A node's values for [`Label::properties`], and the texts `site` and `id`.
    pub fn of_node(&self, node: &Node) -> Properties {
        let flags = node.label.properties().iter().filter(|property| property.kind == Type::Flag);
        let flags = flags.map(|flag| (flag.name, Value::Flag(false)));
        let id = v::id_of(&NamedNode::new_unchecked(&node.key));
        let names = [("site", Value::Text(self.site.clone())), ("id", Value::Text(id))];
        flags.chain(names).chain(node.values()).collect()
    }

    /// A click's values for [`CLICK_PROPERTIES`].
    pub fn of_relationship(&self, relationship: &Relationship) -> Properties {
        let values = relationship.control.into_iter().flat_map(|at| self.nodes[at].values());
        values.filter(|(name, _)| CLICK_PROPERTIES.contains(name)).collect()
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
        self.positions.insert(key.clone(), self.nodes.len());
        self.nodes.push(Node { label, key, facts: Vec::new() });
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
                self.relationships.push(Relationship { kind, from, to, control: None });
            }
            Term::Literal(ids) if is(v::CONTROL_ORDER) => {
                let names = v::Names::of(&self.site);
                let iris = ids.value().split(' ').map(|id| names.node(v::Node::Control, id));
                let controls = iris.filter_map(|iri| self.node(&iri)).collect();
                self.controls.push((from, controls));
            }
            Term::Literal(literal) => {
                let node = &mut self.nodes[from];
                let position = node.label.properties().iter().position(|known| is(known.source))?;
                node.facts.push(position as u8);
                node.facts.extend(literal.value().as_bytes());
                node.facts.push(END);
            }
            _ => {}
        }
        Some(())
    }

    /// Joins states as pwg's routes do, so that a shortest path has as many clicks as they have.
    fn add_clicks(&mut self) {
        self.leads_to.retain(|&control, _| {
            match self.nodes[control].values().find(|(name, _)| *name == "skipped") {
                Some((_, Value::Text(why))) => {
                    serde_json::from_value(why.into()).is_ok_and(Skip::is_passable)
                }
                _ => true,
            }
        });
        for (from, controls) in std::mem::take(&mut self.controls) {
            let mut joined = HashSet::from([from]);
            for control in controls {
                if let Some(&to) = self.leads_to.get(&control).filter(|&&to| joined.insert(to)) {
                    self.relationships.push(Relationship {
                        kind: CLICK,
                        from,
                        to,
                        control: Some(control),
                    });
                }
            }
        }
    }

    fn finish(self) -> PropertyGraph {
        drop(self.positions);
        let mut places = vec![None; self.nodes.len()];
        let mut nodes = self.nodes.into_iter().enumerate().collect::<Vec<_>>();
        nodes.retain(|(old, node)| node.label == Label::Template || self.described.contains(old));
        nodes.sort_unstable_by(|(_, a), (_, b)| (a.label, &a.key).cmp(&(b.label, &b.key)));
        for (new, (old, _)) in nodes.iter().enumerate() {
            places[*old] = Some(new);
        }
        let moved = |old: Relationship| {
            let control = old.control.and_then(|control| places[control]);
            Some(Relationship { from: places[old.from]?, to: places[old.to]?, control, ..old })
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

        let clicks: Vec<_> = graph.relationships.iter().filter(|it| it.kind == CLICK).collect();
        assert_eq!(clicks.len(), 1);
        assert_eq!(graph.of_relationship(clicks[0])["name"], Value::Text("First".into()));
        let reached = serde_json::to_value(graph.of_node(&graph.nodes[clicks[0].to])).unwrap();
        let expected = serde_json::json!({
            "depth": 1, "headings": ["One\ntwo", "Three"], "id": "/a", "kind": "page", "name": "A",
            "site": "app.test:8000", "title": "A", "url": "http://app.test:8000/a",
        });
        assert_eq!(reached, expected);
        let field = graph.nodes.iter().find(|node| node.label == Label::Field).unwrap();
        assert_eq!(graph.of_node(field)["required"], Value::Flag(false));
    }
}
