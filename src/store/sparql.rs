//! Running the files in `queries/`.

use std::str::FromStr;

use oxigraph::model::{Literal, Term};
use oxigraph::sparql::{QueryResults, QuerySolution, SparqlEvaluator};

use super::vocab::{self, Name, Node};
use super::{Graph, StoreError};

/// The text of a file in `queries/verbs/`.
macro_rules! query_file {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/queries/verbs/", $name, ".rq"))
    };
}
pub(crate) use query_file;

/// The terms for one variable of a query, which fill its line `VALUES ?variable { }`.
pub struct Bind(&'static str, Vec<Term>);

impl Bind {
    /// Binds a variable to a text.
    pub fn text(variable: &'static str, text: &str) -> Self {
        Self(variable, vec![Literal::from(text).into()])
    }

    pub(super) fn names(variable: &'static str, names: &[Name]) -> Self {
        Self(variable, names.iter().map(|&name| name.into()).collect())
    }
}

/// One solution of a query.
pub struct Row(pub(super) QuerySolution);

impl Row {
    /// A literal's text, or the id of a node.
    pub fn get(&self, variable: &str) -> Option<String> {
        self.0.get(variable).map(term_text)
    }

    /// As [`Self::get`], but empty if the variable is unbound.
    pub fn text(&self, variable: &str) -> String {
        self.get(variable).unwrap_or_default()
    }

    /// The entries of a list that is held in one literal.
    pub fn lines(&self, variable: &str) -> Vec<String> {
        self.get(variable).map(|literal| vocab::split_lines(&literal)).unwrap_or_default()
    }

    /// A number or a boolean.
    pub fn parsed<T: FromStr>(&self, variable: &str) -> Option<T> {
        self.get(variable)?.parse().ok()
    }
}

pub(super) fn term_text(term: &Term) -> String {
    match term {
        Term::NamedNode(node) => vocab::id_of(node),
        Term::Literal(literal) => literal.value().to_owned(),
        other => other.to_string(),
    }
}

/// Fills a query's `VALUES` lines. Terms are serialised by oxigraph, so text stays text.
fn fill(query: &str, binds: &[Bind]) -> String {
    let mut filled = String::new();
    for line in query.lines() {
        let open = line.trim().strip_prefix("VALUES ?").and_then(|rest| rest.strip_suffix(" { }"));
        match binds.iter().find(|bind| Some(bind.0) == open) {
            Some(Bind(variable, terms)) => {
                let terms: Vec<String> = terms.iter().map(Term::to_string).collect();
                filled.push_str(&format!("VALUES ?{variable} {{ {} }}", terms.join(" ")));
            }
            None => filled.push_str(line),
        }
        filled.push('\n');
    }
    filled
}

impl Graph {
    /// Binds a variable to the nodes that have these ids.
    pub fn bind<T: ToString>(
        &self,
        variable: &'static str,
        kind: Node,
        ids: impl IntoIterator<Item = T>,
    ) -> Bind {
        let ids: std::collections::BTreeSet<_> = ids.into_iter().map(|id| id.to_string()).collect();
        Bind(variable, ids.iter().map(|id| self.names.node(kind, id).into()).collect())
    }

    /// Runs a `SELECT` whose default graph is the crawled and the recorded facts.
    pub fn select(&self, query: &str, binds: &[Bind]) -> Result<Vec<Row>, StoreError> {
        self.require_graph()?;
        if binds.iter().any(|bind| bind.1.is_empty()) {
            return Ok(Vec::new());
        }
        let mut query = SparqlEvaluator::new().parse_query(&fill(query, binds))?;
        query
            .dataset_mut()
            .set_default_graph(self.fact_graphs().iter().map(|&it| it.into()).collect());
        match query.on_store(&self.store).execute()? {
            QueryResults::Solutions(rows) => rows.map(|row| Ok(Row(row?))).collect(),
            _ => Err(StoreError::Database("a query is not a SELECT".into())),
        }
    }
}
