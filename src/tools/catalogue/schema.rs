//! The `schema` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::export::property::{CLICK, CLICK_PROPERTIES, COMMON_LABEL, Label, RELATIONSHIPS, Type};
use crate::query::{Definition, Language, NAMED_QUERIES, NamedQuery, definitions};
use crate::store::vocab::{PREFIXES, short};
use crate::tools::{Context, Failure};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// sparql or cypher. sparql if left out.
    pub language: Option<Language>,
}

/// What a query can be written with.
#[derive(Serialize, JsonSchema)]
pub struct Schema {
    /// `ok`.
    status: &'static str,
    /// What to know before writing a query.
    notes: Vec<String>,
    /// The RDF classes for SPARQL, or the node labels for Cypher.
    classes: Vec<Term>,
    /// The properties, each with the classes that have it and the type of its values.
    properties: Vec<Term>,
    /// The patterns that join nodes in Cypher. In SPARQL properties do.
    relationships: Vec<Term>,
    /// The queries that run by name.
    named_queries: Vec<Term>,
    /// Queries to start from.
    examples: Vec<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Term {
    name: String,
    description: String,
}

fn term(name: impl ToString, description: impl ToString) -> Term {
    Term { name: name.to_string(), description: description.to_string() }
}

macro_rules! examples {
    ($extension:literal: $($name:literal),*) => {
        vec![$(include_str!(concat!("../../../queries/examples/", $name, ".", $extension))),*]
    };
}

pub fn run(args: Args, _: &Context) -> Result<Schema, Failure> {
    let named = |query: &NamedQuery| term(query.name, query.description());
    let mut schema = Schema {
        status: "ok",
        notes: Vec::new(),
        classes: Vec::new(),
        properties: Vec::new(),
        relationships: Vec::new(),
        named_queries: NAMED_QUERIES.iter().map(named).collect(),
        examples: Vec::new(),
    };
    match args.language.unwrap_or(Language::Sparql) {
        Language::Sparql => schema.describe_rdf(&definitions()),
        Language::Cypher => schema.describe_property_graph(&definitions()),
    }
    Ok(schema)
}

impl Schema {
    fn describe_rdf(&mut self, definitions: &[Definition]) {
        let prefixes: Vec<_> =
            PREFIXES.iter().map(|(name, iri)| format!("{name}: <{iri}>")).collect();
        self.notes = vec![
            format!("These prefixes are declared: {}.", prefixes.join(", ")),
            "The default graph has every fact. GRAPH ?site { … } binds the pwg:Site of a fact."
                .into(),
            "A false flag or an empty text is left out: use OPTIONAL or FILTER NOT EXISTS.".into(),
            "Lines are an ordered list in one literal, an term to a line: search it with CONTAINS."
                .into(),
        ];
        for Definition { name, is_class, comment, domain, range } in definitions {
            if *is_class {
                self.classes.push(term(name, comment));
            } else {
                let (domain, range) = (domain.join(", "), range.join(", "));
                self.properties.push(term(name, format!("{domain} → {range}. {comment}")));
            }
        }
        self.examples = examples!("rq": "links_from_start", "rows_with_text", "required_fields");
    }

    fn describe_property_graph(&mut self, definitions: &[Definition]) {
        self.notes = vec![
            format!(
                "Every node also has the label {COMMON_LABEL}, and the texts key (unique), site and id."
            ),
            "The argument host becomes the parameter $site, which is null without it.".into(),
            "Flags are always there. Another property is null where it is not known.".into(),
        ];
        let defined = |name: &str| definitions.iter().find(|it| it.name == name);
        let comment = |name: &str| {
            let comment = defined(name).map_or("", |it| it.comment.as_str());
            comment.trim_start_matches("Lines: ").trim_start_matches("In graph:report: ").to_owned()
        };
        for label in Label::ALL {
            let class = match label {
                Label::Template => "pwg:template".to_owned(),
                Label::Item => "pwg:item".to_owned(),
                other => format!("pwg:{}", other.name()),
            };
            self.classes.push(term(label.name(), comment(&class)));
            for property in label.properties() {
                let kind = match property.kind {
                    Type::Text => "STRING",
                    Type::Integer => "INTEGER",
                    Type::Flag => "BOOLEAN",
                    Type::Texts => "LIST<STRING>",
                };
                let description = format!("{kind}: {}", comment(&short(property.source.as_str())));
                self.properties
                    .push(term(format!("{}.{}", label.name(), property.name), description));
            }
        }
        let labels = |classes: &[String]| {
            let label = |class: &String| match class.as_str() {
                "schema:ListItem" => Label::Item.name().to_owned(),
                "rdfs:Resource" => Label::Template.name().to_owned(),
                other => other.trim_start_matches("pwg:").to_owned(),
            };
            classes.iter().map(label).collect::<Vec<_>>().join("|")
        };
        self.relationships.push(term(
            format!("(:State)-[:{CLICK} {{{}}}]->(:State)", CLICK_PROPERTIES.join(", ")),
            "One click that a route may use. shortestPath over it gives pwg's click counts.",
        ));
        for (kind, source) in RELATIONSHIPS {
            self.relationships.extend(defined(&short(source.as_str())).map(|it| {
                term(
                    format!("(:{})-[:{kind}]->(:{})", labels(&it.domain), labels(&it.range)),
                    &it.comment,
                )
            }));
        }
        self.examples = examples!("cypher": "route", "rows_with_text", "required_fields");
    }
}
