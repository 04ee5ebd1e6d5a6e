//! What `pwg sparql` and `pwg cypher` share: how a query is given, and rows as a table.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Ui, text};
use crate::model::count;
use crate::query::{ExploreError, Language, Limits, NAMED_QUERIES, NamedQuery, Rows};
use crate::text_file;
use crate::tools::Failure;

/// The most characters of a cell that a table shows.
const WIDEST_CELL: usize = 100;

#[derive(clap::Args)]
pub struct QueryFlags {
    /// The query, the name of a named query, or - for stdin
    query: Option<String>,
    /// Read the query from this file
    // This abbreviation worked before `--format` made it ambiguous.
    #[arg(long, alias = "f", conflicts_with = "query")]
    file: Option<PathBuf>,
    /// List the named queries, or print the one that is named
    #[arg(long, conflicts_with = "file")]
    list: bool,
    /// The most rows to print
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    pub limit: usize,
    /// Stop the query after this long
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::DEFAULT_SECONDS)]
    pub timeout: u64,
}

impl QueryFlags {
    /// The query to run, or nothing if the flags only asked for a listing, which is then printed.
    pub fn read_or_list(&self, language: Language, ui: &Ui) -> Result<Option<String>, Failure> {
        if self.list {
            return list(self.query.as_deref(), language, ui).map(|()| None);
        }
        let is_file = |text: &&str| {
            !text.contains(['{', '('])
                && [".rq", ".sparql", ".cypher"].iter().any(|end| text.ends_with(end))
        };
        let file = self.file.as_deref().or(self.query.as_deref().filter(is_file).map(Path::new));
        Ok(Some(match (file, self.query.as_deref()) {
            (Some(path), _) => {
                text_file::read(path).map_err(|cause| Failure::file("read", path, &cause))?
            }
            (None, None) if io::stdin().is_terminal() => return Err(ExploreError::Empty.into()),
            (None, None | Some("-")) => text_file::read_from(io::stdin()).map_err(|cause| {
                Failure::usage(format!("cannot read the query on stdin: {cause}"))
            })?,
            (None, Some(query)) => query.to_owned(),
        }))
    }
}

fn list(name: Option<&str>, language: Language, ui: &Ui) -> Result<(), Failure> {
    if let Some(named) = name.map(NamedQuery::called).transpose()?.flatten() {
        return ui.lines(named.text(language).lines());
    }
    let row = |query: &NamedQuery| [query.name, query.description()].map(str::to_owned);
    ui.lines(text::columns(&NAMED_QUERIES.iter().map(row).collect::<Vec<_>>()))
}

/// Prints the warnings, and any truncation, that the output format has no place for.
pub fn warn(warnings: &[String], cut_at: Option<usize>, ui: &Ui) {
    warnings.iter().for_each(|warning| ui.warn(warning));
    if let Some(rows) = cut_at {
        ui.warn(format_args!(
            "the result was cut after {}; raise --limit, or narrow the query",
            count(rows, "row")
        ));
    }
}

pub fn print_table(answer: &Rows, ui: &Ui) -> Result<(), Failure> {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(string) => text::clip(&string.replace('\n', " | "), WIDEST_CELL),
        other => text::clip(&other.to_string(), WIDEST_CELL),
    };
    let rows = answer.rows.iter().map(|row| row.values().map(cell).collect());
    if !answer.rows.is_empty() {
        ui.lines(text::columns(
            &[answer.columns.clone()].into_iter().chain(rows).collect::<Vec<_>>(),
        ))?;
    }
    ui.notice(count(answer.rows.len(), "row"));
    warn(&answer.warnings, answer.truncated.then_some(answer.rows.len()), ui);
    Ok(())
}
