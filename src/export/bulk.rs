//! The property graph as the CSV files that `neo4j-admin database import` reads.
//!
//! People open CSV in spreadsheets, so no cell may be a formula or hold a control character. The
//! few values that this changes are put right by a Cypher script, which also makes the constraints.

use std::io::{self, Write};

use super::cypher;
use super::property::{
    CLICK_PROPERTIES, COMMON_LABEL, Label, Properties, PropertyGraph, Type, Value,
};
use crate::model::printable;

/// Separates the entries of a list. It is Unicode's visible symbol for the unit separator.
const SEPARATOR: &str = "␟";

/// One file of the folder.
#[derive(Clone, Copy)]
pub enum BulkFile {
    Nodes(Label),
    Relationships,
    /// The importer's command line.
    Arguments,
    /// What to run once the database has started.
    Finish,
}

impl BulkFile {
    pub fn all() -> impl Iterator<Item = Self> {
        let nodes = Label::ALL.iter().copied().map(Self::Nodes);
        nodes.chain([Self::Relationships, Self::Arguments, Self::Finish])
    }

    pub fn name(self) -> String {
        match self {
            Self::Nodes(label) => format!("{}.csv", label.name().to_lowercase()),
            Self::Relationships => "relationships.csv".to_owned(),
            Self::Arguments => "import.args".to_owned(),
            Self::Finish => "finish.cypher".to_owned(),
        }
    }

    pub fn write(self, graph: &PropertyGraph, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Nodes(label) => nodes(graph, label, out),
            Self::Relationships => relationships(graph, out),
            Self::Arguments => {
                for &label in Label::ALL {
                    writeln!(out, "--nodes={}", Self::Nodes(label).name())?;
                }
                writeln!(out, "--relationships={}", Self::Relationships.name())?;
                writeln!(out, "--array-delimiter=U+241F\n--multiline-fields=true")
            }
            Self::Finish => cypher::write(graph, |all| all.values().any(is_changed), out),
        }
    }
}

fn nodes(graph: &PropertyGraph, label: Label, out: &mut dyn Write) -> io::Result<()> {
    let own = label.properties().iter().map(|property| (property.name, property.kind));
    let columns = [("site", Type::Text), ("id", Type::Text)].into_iter().chain(own);
    let labels = format!("{COMMON_LABEL}{SEPARATOR}{}", label.name());
    let nodes = graph.nodes.iter().filter(|node| node.label == label);
    let rows = nodes.map(|node| ([node.key.as_str(), &labels], graph.of_node(node)));
    table(["key:ID", ":LABEL"], &Vec::from_iter(columns), rows, out)
}

fn relationships(graph: &PropertyGraph, out: &mut dyn Write) -> io::Result<()> {
    let key = |end: usize| graph.nodes[end].key.as_str();
    let rows = (graph.relationships.iter())
        .map(|edge| ([key(edge.from), key(edge.to), edge.kind], graph.of_relationship(edge)));
    let columns = CLICK_PROPERTIES.map(|name| (name, Type::Text));
    table([":START_ID", ":END_ID", ":TYPE"], &columns, rows, out)
}

/// Writes the importer's own columns, then one for each property.
fn table<'a, const N: usize>(
    fixed: [&str; N],
    columns: &[(&str, Type)],
    rows: impl Iterator<Item = ([&'a str; N], Properties)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let heading = |(name, kind): &(&str, Type)| match kind {
        Type::Text => format!("{name}:string"),
        Type::Integer => format!("{name}:long"),
        Type::Flag => format!("{name}:boolean"),
        Type::Texts => format!("{name}:string[]"),
    };
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(fixed.map(str::to_owned).into_iter().chain(columns.iter().map(heading)))?;
    for (fixed, properties) in rows {
        let cells =
            columns.iter().map(|(name, _)| properties.get(name).map(cell).unwrap_or_default());
        csv.write_record(fixed.map(str::to_owned).into_iter().chain(cells))?;
    }
    csv.flush()
}

fn cell(value: &Value) -> String {
    let text = match value {
        Value::Integer(number) => return number.to_string(),
        Value::Flag(flag) => return flag.to_string(),
        Value::Text(text) => printable(text),
        Value::Texts(texts) => printable(&texts.join(SEPARATOR)),
    };
    if crate::model::is_formula(&text) { format!("'{text}") } else { text }
}

/// Whether a value would change on import. The importer reads an empty text as no value.
fn is_changed(value: &Value) -> bool {
    match value {
        Value::Integer(_) | Value::Flag(_) => false,
        Value::Text(text) => text.is_empty() || cell(value) != *text,
        Value::Texts(texts) => {
            texts.last().is_none_or(String::is_empty) || cell(value).split(SEPARATOR).ne(texts)
        }
    }
}
