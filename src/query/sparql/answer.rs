//! The result of a SPARQL query, and the standard formats for it.

use std::io::{self, Write};

use oxigraph::io::{RdfFormat, RdfSerializer};
use oxigraph::model::vocab::xsd;
use oxigraph::model::{Literal, Term, Triple, Variable};
use oxigraph::sparql::results::{QueryResultsFormat, QueryResultsSerializer};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::model::{is_formula, printable};
use crate::query::Rows;
use crate::store::vocab;

/// The kind of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SparqlForm {
    Select,
    /// One row with one boolean.
    Ask,
    /// `CONSTRUCT` or `DESCRIBE`: a row is a triple.
    Graph,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SparqlAnswer {
    pub form: SparqlForm,
    pub(super) columns: Vec<String>,
    #[serde(with = "as_text")]
    pub(super) rows: Vec<Vec<Option<Term>>>,
    pub truncated: bool,
    pub warnings: Vec<String>,
    /// Whether the query names a term that no graph has, so that having no rows proves nothing.
    pub has_unknown_term: bool,
}

impl SparqlAnswer {
    /// How many rows or triples it has.
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// Whether it has a row, or is an `ASK` that is true.
    pub fn has_rows(&self) -> bool {
        match self.form {
            SparqlForm::Ask => self.rows == [[Some(Literal::from(true).into())]],
            _ => self.truncated || !self.rows.is_empty(),
        }
    }

    /// Another language's rows as solutions. A nested value becomes its JSON, and a column's name
    /// gets `_` for each character that a variable cannot have.
    pub fn of_rows(rows: Rows) -> Self {
        let mut columns = Vec::new();
        for name in &rows.columns {
            let mut name = name.replace(|c: char| !c.is_alphanumeric(), "_");
            while columns.contains(&name) {
                name.push('_');
            }
            columns.push(name);
        }
        let values = |row: Map<_, _>| row.into_values().map(term).collect();
        Self {
            form: SparqlForm::Select,
            columns,
            rows: rows.rows.into_iter().map(values).collect(),
            truncated: rows.truncated,
            warnings: rows.warnings,
            has_unknown_term: false,
        }
    }

    /// The answer with plain values: texts, numbers and booleans.
    pub fn into_rows(self) -> Rows {
        let Self { columns, rows, truncated, warnings, .. } = self;
        let row = |row: Vec<_>| columns.iter().cloned().zip(row.into_iter().map(plain)).collect();
        let rows = rows.into_iter().map(row).collect();
        Rows { status: "ok", columns, rows, truncated, warnings }
    }

    /// Writes a format of the W3C's for results.
    pub fn write_results(&self, format: QueryResultsFormat, out: &mut dyn Write) -> io::Result<()> {
        let serializer = QueryResultsSerializer::from_format(format);
        let is_table = matches!(format, QueryResultsFormat::Csv | QueryResultsFormat::Tsv);
        if self.form == SparqlForm::Ask {
            return writeln!(serializer.serialize_boolean_to_writer(out, self.has_rows())?);
        }
        let variables: Vec<_> = self.columns.iter().map(Variable::new_unchecked).collect();
        let mut writer = serializer.serialize_solutions_to_writer(out, variables.clone())?;
        for row in &self.rows {
            let cell = |term| match format {
                QueryResultsFormat::Csv => no_formula(term),
                QueryResultsFormat::Xml => fit_for_xml(term),
                _ => term,
            };
            let row: Vec<_> = row.iter().map(|term| term.clone().map(cell)).collect();
            writer.serialize(
                variables.iter().zip(&row).filter_map(|(name, term)| Some((name, term.as_ref()?))),
            )?;
        }
        let out = writer.finish()?;
        if is_table { Ok(()) } else { writeln!(out) }
    }

    /// Writes the triples of a [`SparqlForm::Graph`].
    pub fn write_rdf(&self, format: RdfFormat, out: &mut dyn Write) -> io::Result<()> {
        let declare = |it: RdfSerializer, (name, iri): &(&str, &str)| it.with_prefix(*name, *iri);
        let serializer =
            vocab::PREFIXES.iter().try_fold(RdfSerializer::from_format(format), declare);
        let mut writer = serializer.map_err(io::Error::other)?.for_writer(out);
        for row in &self.rows {
            if let [Some(subject), Some(predicate), Some(object)] = row.as_slice() {
                let object = object.clone();
                let object = if format == RdfFormat::RdfXml { fit_for_xml(object) } else { object };
                let triple = Triple::from_terms(subject.clone(), predicate.clone(), object);
                writer.serialize_triple(&triple.map_err(io::Error::other)?)?;
            }
        }
        writer.finish().map(drop)
    }
}

fn plain(term: Option<Term>) -> Value {
    match term {
        None => Value::Null,
        Some(Term::NamedNode(node)) => node.into_string().into(),
        Some(Term::Literal(literal)) => {
            let bare = [xsd::INTEGER, xsd::DECIMAL, xsd::DOUBLE, xsd::FLOAT, xsd::BOOLEAN];
            let parsed = bare.contains(&literal.datatype()).then(|| literal.value().parse().ok());
            parsed.flatten().unwrap_or_else(|| literal.value().into())
        }
        Some(other) => other.to_string().into(),
    }
}

/// Undoes [`plain`].
fn term(value: Value) -> Option<Term> {
    let literal = match value {
        Value::Null => return None,
        Value::String(text) => Literal::from(text),
        Value::Bool(flag) => Literal::from(flag),
        Value::Number(number) => {
            let datatype = if number.is_f64() { xsd::DOUBLE } else { xsd::INTEGER };
            Literal::new_typed_literal(number.to_string(), datatype)
        }
        nested => Literal::from(nested.to_string()),
    };
    Some(literal.into())
}

/// Keeps a spreadsheet from running a page's text as a formula.
fn no_formula(term: Term) -> Term {
    match term {
        Term::Literal(text)
            if (text.datatype() == xsd::STRING || text.language().is_some())
                && is_formula(text.value()) =>
        {
            Literal::from(format!("'{}", text.value())).into()
        }
        other => other,
    }
}

/// Replaces the control characters of a literal, as XML 1.0 cannot hold them even as references.
fn fit_for_xml(term: Term) -> Term {
    let Term::Literal(literal) = term else { return term };
    let text = printable(literal.value());
    match literal.language() {
        Some(language) => Literal::new_language_tagged_literal_unchecked(text, language).into(),
        None => Literal::new_typed_literal(text, literal.datatype()).into(),
    }
}

/// Terms cross between processes in their N-Triples spelling.
mod as_text {
    use oxigraph::model::Term;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    type Table<T> = Vec<Vec<Option<T>>>;

    pub fn serialize<S: Serializer>(rows: &Table<Term>, out: S) -> Result<S::Ok, S::Error> {
        let spelt = |term: &Option<Term>| term.as_ref().map(Term::to_string);
        out.collect_seq(rows.iter().map(|row| row.iter().map(spelt).collect::<Vec<_>>()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Table<Term>, D::Error> {
        let term =
            |text: Option<String>| text.map(|text| text.parse().map_err(Error::custom)).transpose();
        let rows = Table::<String>::deserialize(input)?;
        rows.into_iter().map(|row| row.into_iter().map(term).collect()).collect()
    }
}
