//! The classes and properties that queries can use, read from `queries/ontology.ttl`.

use oxigraph::io::{RdfFormat, RdfParser};
use oxigraph::model::{Quad, Term};

use crate::store::ROUTES;
use crate::store::vocab::short;

/// A class or a property. Names have their prefixes.
pub struct Definition {
    pub name: String,
    pub is_class: bool,
    pub comment: String,
    /// The classes that have the property, and what its values are.
    pub domain: Vec<String>,
    pub range: Vec<String>,
}

/// The definitions in their order in the file, less those of the indexes, which queries do not see.
pub fn definitions() -> Vec<Definition> {
    let ontology = include_str!("../../../queries/ontology.ttl");
    let facts: Vec<_> =
        RdfParser::from_format(RdfFormat::Turtle).for_slice(ontology).flatten().collect();
    let define = |facts: &[Quad]| {
        let values = |property: &str| {
            let facts = facts.iter().filter(|fact| short(fact.predicate.as_str()) == property);
            facts.map(|fact| text(&fact.object)).collect::<Vec<_>>()
        };
        let name = text(&facts.first()?.subject.clone().into());
        let is_index =
            name.starts_with("derived:") && !ROUTES.iter().any(|it| short(it.as_str()) == name);
        if is_index {
            return None;
        }
        Some(Definition {
            is_class: values("rdf:type").pop()? == "rdfs:Class",
            name,
            comment: values("rdfs:comment").concat(),
            domain: values("schema:domainIncludes"),
            range: values("schema:rangeIncludes"),
        })
    };
    facts.chunk_by(|a, b| a.subject == b.subject).filter_map(define).collect()
}

fn text(term: &Term) -> String {
    match term {
        Term::NamedNode(node) => short(node.as_str()),
        Term::Literal(literal) => literal.value().to_owned(),
        other => other.to_string(),
    }
}
