//! A site's SPARQL queries that must give no rows, or no new ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::model::{count, first_few};
use crate::query::{DEFAULT_MEGABYTES, Limits, NamedQuery, SparqlForm, sparql};
use crate::store::{Graph, Handle};
use crate::text_file;

const LIMITS: Limits =
    Limits { rows: 10_000, bytes: 64 << 20, time: Duration::from_secs(Limits::DEFAULT_SECONDS) };

/// How many rows a regression shows.
const SHOWN: usize = 3;

/// The rows of each query, by its name.
type RowsByQuery = BTreeMap<String, BTreeSet<String>>;

/// An entry of a site's `queries`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct QueryCheck {
    name: String,
    /// SPARQL, or the name of a named query.
    query: String,
    file: Option<PathBuf>,
    rows: Allowed,
    /// The columns that tell one row from another.
    by: Vec<String>,
}

/// Which rows a query may give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Allowed {
    #[default]
    None,
    /// Those of the golden snapshot.
    NoNew,
}

impl QueryCheck {
    /// Reads its file, which is named from that of the site, and gives it a name.
    pub fn prepare(&mut self, site_file: &Path) -> Result<(), String> {
        let default_name = match (&self.file, self.query.is_empty()) {
            (Some(file), true) => {
                let path = site_file.with_file_name(file);
                self.query = text_file::read(&path)
                    .map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
                Some(file.display().to_string())
            }
            (None, false) => {
                let named = NamedQuery::called(&self.query).map_err(|error| error.to_string())?;
                named.map(|named| named.name.to_owned())
            }
            _ => return Err("it needs one of \"query\" and \"file\"".to_owned()),
        };
        if self.name.is_empty() {
            self.name = default_name.ok_or("a query of your own needs a \"name\"")?;
        }
        Ok(())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    fn rows(&self, graph: Handle, host: &str, origin: &str) -> Result<BTreeSet<String>, String> {
        let answer =
            sparql(vec![graph], &self.query, LIMITS, DEFAULT_MEGABYTES, &CancellationToken::new())
                .map_err(|error| error.to_string())?;
        if answer.has_unknown_term {
            return Err(answer.warnings.join("; "));
        }
        if answer.truncated && self.rows == Allowed::NoNew {
            return Err(format!("it gives more than {} rows", LIMITS.rows));
        }
        if answer.form == SparqlForm::Ask {
            return Ok(answer.has_rows().then(|| "true".to_owned()).into_iter().collect());
        }
        let answer = answer.into_rows();
        if let Some(column) = self.by.iter().find(|column| !answer.columns.contains(column)) {
            return Err(format!("it has no column {column}"));
        }
        // The app may be served on another port next time.
        let line = |row| self.line(row).replace(origin, "").replace(host, "");
        Ok(answer.rows.iter().map(line).collect())
    }

    /// A row as text. Unless `by` names the columns, numbers are left out, since they are mostly counts.
    fn line(&self, row: &Map<String, Value>) -> String {
        let has_text = row.values().any(Value::is_string);
        let tells = |(column, value): &(&String, &Value)| match &self.by[..] {
            [] => !(value.is_null() || value.is_number() && has_text),
            by => by.contains(column),
        };
        let cell =
            |(_, value): (_, &Value)| value.as_str().map_or_else(|| value.to_string(), Into::into);
        row.iter().filter(tells).map(cell).collect::<Vec<_>>().join(" | ")
    }
}

/// The rows that a golden snapshot is to hold, and a regression for each query that fails. With
/// `accept`, new rows are accepted.
pub fn check_queries(
    queries: &[QueryCheck],
    graph: Graph,
    known: Option<&RowsByQuery>,
    accept: bool,
) -> (RowsByQuery, Vec<String>) {
    let (host, start) = (graph.site_key(), Url::parse(&graph.report().start));
    let origin = start.map_or_else(|_| host.clone(), |start| start.origin().ascii_serialization());
    let (graph, mut kept, mut regressions) = (graph.into_handle(), RowsByQuery::new(), Vec::new());
    for check @ QueryCheck { name, .. } in queries {
        let before = known.and_then(|known| known.get(name)).cloned().unwrap_or_default();
        let rows = check.rows(graph.clone(), &host, &origin);
        let (unwanted, noun) = match (&rows, check.rows) {
            (Err(cause), _) => {
                regressions.push(format!("the query {name} failed: {cause}"));
                (BTreeSet::new(), "")
            }
            (Ok(rows), Allowed::None) => (rows.clone(), "row"),
            (Ok(_), Allowed::NoNew) if accept => (BTreeSet::new(), ""),
            (Ok(rows), Allowed::NoNew) => (rows - &before, "new row"),
        };
        if !unwanted.is_empty() {
            let (number, shown) =
                (count(unwanted.len(), noun), first_few(&Vec::from_iter(&unwanted), SHOWN));
            regressions.push(format!("the query {name} gives {number}: {shown}"));
        }
        if check.rows == Allowed::NoNew {
            kept.insert(name.clone(), rows.unwrap_or(before));
        }
    }
    (kept, regressions)
}
