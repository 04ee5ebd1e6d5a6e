//! Parses and evaluates a query, with no guard against its cost.

use oxigraph::model::Term;
use oxigraph::sparql::{QueryEvaluationError, QueryResults, SparqlEvaluator};
use regex::Regex;
use spargebra::{Query, SparqlParser};

use super::answer::{SparqlAnswer, SparqlForm};
use super::dataset::Dataset;
use crate::query::{ExploreError, Limits};
use crate::store::{Graph, vocab};

/// How many characters of the query a syntax error shows.
const EXCERPT: usize = 40;

fn failed(cause: impl ToString) -> ExploreError {
    ExploreError::Failed(cause.to_string())
}

fn parse(text: &str) -> Result<Query, ExploreError> {
    let declare =
        |parser: SparqlParser, (name, iri): &(&str, &str)| parser.with_prefix(*name, *iri);
    let parser = vocab::PREFIXES.iter().try_fold(SparqlParser::new(), declare).map_err(failed)?;
    let query = parser.clone().parse_query(text).map_err(|error| {
        if parser.parse_update(text).is_ok_and(|update| !update.operations.is_empty()) {
            return ExploreError::ReadOnly;
        }
        let error = error.to_string();
        ExploreError::Syntax(explain(&error, text).unwrap_or(error))
    })?;
    // The evaluator has no HTTP client, but with SILENT it would answer as if the service were empty.
    let strings = Regex::new(r#""(?:[^"\\]|\\.)*""#).map_err(failed)?;
    if strings.replace_all(&query.to_sse(), "").contains("(service ") {
        return Err(ExploreError::Forbidden("SERVICE".to_owned()));
    }
    Ok(query)
}

/// Where the parser stopped, and the text up to there. What it expected is shown only if that is a
/// sentence, since otherwise it lists whatever its last attempts tried.
fn explain(error: &str, query: &str) -> Option<String> {
    let (place, expected) = error.strip_prefix("error at ")?.split_once(": expected ")?;
    let (line, column) = place.split_once(':')?;
    let (line, column): (usize, usize) = (line.parse().ok()?, column.parse().ok()?);
    let text = query.lines().nth(line.checked_sub(1)?).unwrap_or_default().chars().take(column);
    let near: String = text.skip(column.saturating_sub(EXCERPT)).collect();
    let sentence = Regex::new(r"\b[A-Z][A-Za-z]*(?: [A-Za-z*]+){2,}").ok()?.find(expected);
    let reason = match sentence.map(|found| found.as_str()) {
        Some("Prefix not found") => {
            let known: Vec<_> = vocab::PREFIXES.iter().map(|(name, _)| *name).collect();
            format!("a prefix other than {} must be declared", known.join(", "))
        }
        Some(sentence) => sentence.to_owned(),
        None => "a mistake".to_owned(),
    };
    Some(format!("{reason}, at or before line {line}, column {column} (“{}”)", near.trim()))
}

pub fn evaluate(
    graphs: Vec<Graph>,
    text: &str,
    limits: Limits,
) -> Result<SparqlAnswer, ExploreError> {
    let dataset = Dataset::new(graphs);
    let query = SparqlEvaluator::new().for_query(parse(text)?);
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    let mut answer = match query.on_queryable_dataset(&dataset).execute().map_err(failed)? {
        QueryResults::Solutions(solutions) => {
            let columns = solutions.variables().iter().map(|it| it.as_str().to_owned()).collect();
            let rows = solutions.map(|solution| Ok(solution?.values().to_vec()));
            collect(SparqlForm::Select, columns, rows, limits)?
        }
        QueryResults::Boolean(yes) => {
            let row = vec![Some(oxigraph::model::Literal::from(yes).into())];
            collect(SparqlForm::Ask, names(&["boolean"]), [Ok(row)], Limits { rows: 1, ..limits })?
        }
        QueryResults::Graph(triples) => {
            let rows = triples.map(|triple| {
                let triple = triple?;
                let terms = [triple.subject.into(), triple.predicate.into(), triple.object];
                Ok(terms.map(Some).to_vec())
            });
            collect(SparqlForm::Graph, names(&["subject", "predicate", "object"]), rows, limits)?
        }
    };
    answer.warnings = dataset.warnings();
    answer.has_unknown_term = !answer.warnings.is_empty();
    Ok(answer)
}

fn collect(
    form: SparqlForm,
    columns: Vec<String>,
    rows: impl IntoIterator<Item = Result<Vec<Option<Term>>, QueryEvaluationError>>,
    limits: Limits,
) -> Result<SparqlAnswer, ExploreError> {
    let mut answer = SparqlAnswer {
        form,
        columns,
        rows: Vec::new(),
        truncated: false,
        warnings: Vec::new(),
        has_unknown_term: false,
    };
    // Every row repeats the names of the columns, once it is JSON.
    let (mut bytes, overhead) =
        (0, answer.columns.iter().map(|name| name.len() + 8).sum::<usize>());
    for row in rows {
        let mut row = row.map_err(failed)?;
        row.resize(answer.columns.len(), None);
        bytes += overhead + row.iter().flatten().map(|term| term.to_string().len()).sum::<usize>();
        if limits.exceeded(answer.rows.len() + 1, bytes) {
            answer.truncated = true;
            break;
        }
        answer.rows.push(row);
    }
    Ok(answer)
}
