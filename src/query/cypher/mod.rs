//! Users' Cypher queries on the sites that were exported to Neo4j. See `docs/neo4j.md`.

mod guard;
mod json;
mod server;

use neo4rs::{BoltType, Query, Row};
use regex::Regex;
use serde_json::{Map, Value};

pub use json::{to_bolt, to_json};
pub use server::{NEO4J_VARIABLES, Neo4j, Session};

use super::{ExploreError, Language, Limits, NamedQuery, Rows};
use crate::model::SiteKey;

/// Lists the sites in a database, and whether the export of each is unfinished.
const SITES: &str =
    "MATCH (s:Pwg:Site) RETURN s.site AS site, s.exporting IS NOT NULL AS exporting";

pub struct CypherParams {
    /// A query, or the name of one.
    pub query: String,
    /// The site that the parameter `site` names. Without one it is null.
    pub host: Option<String>,
    pub parameters: Map<String, Value>,
    pub limits: Limits,
    /// Whether the query may use the server's files, procedures and commands.
    pub trusted: bool,
}

/// Runs a query in read mode.
pub fn cypher(server: &Neo4j, params: CypherParams) -> Result<Rows, ExploreError> {
    let CypherParams { query, host, parameters, limits, trusted } = params;
    let named = NamedQuery::called(&query)?;
    let text = named.map_or(query.as_str(), |named| named.text(Language::Cypher));
    if !trusted {
        guard::check(text)?;
    }
    server.session(async |session| {
        let mut sites = Vec::new();
        let add = |row: Row| {
            sites.extend(row.get("site").ok().zip(row.get("exporting").ok()));
            true
        };
        session.read(Query::new(SITES.to_owned()), limits.time, add).await?;
        sites.sort();
        let site = choose(&sites, host.as_deref(), named.is_some())?;

        let chosen = |(key, _): &&(String, bool)| site.is_none_or(|site| site == key);
        let unfinished = sites.iter().filter(chosen).filter(|(_, exporting)| *exporting);
        let mut warnings: Vec<_> = unfinished
            .map(|(key, _)| {
                format!(
                    "the export of {key} is running or was interrupted, so its data may be partial"
                )
            })
            .collect();
        if site.is_some() && !text.contains("$site") {
            warnings.push("the query does not use $site, so it covers every site".to_owned());
        }
        let mut answer = Rows {
            status: "ok",
            columns: Vec::new(),
            rows: Vec::new(),
            truncated: false,
            warnings,
        };
        let parameters = parameters.into_iter().map(|(name, value)| (name, to_bolt(value)));
        let query = Query::new(text.to_owned()).param("site", site).params(parameters);
        let mut bytes = 0;
        let take = |row: Row| {
            if answer.columns.is_empty() {
                answer.columns = columns(&row, text);
            }
            let value =
                |name: &String| row.get::<BoltType>(name).map_or(Value::Null, |it| to_json(&it));
            let row: Map<_, _> =
                answer.columns.iter().map(|name| (name.clone(), value(name))).collect();
            bytes += serde_json::to_string(&row).map_or(0, |json| json.len());
            answer.truncated = limits.exceeded(answer.rows.len() + 1, bytes);
            answer.rows.extend((!answer.truncated).then_some(row));
            !answer.truncated
        };
        session.read(query, limits.time, take).await?;
        Ok(answer)
    })
}

/// The exported site that a host names. A bare host will do when only one site is on it.
fn choose<'a>(
    sites: &'a [(String, bool)],
    host: Option<&str>,
    needs_any: bool,
) -> Result<Option<&'a str>, ExploreError> {
    let keys = || sites.iter().map(|(key, _)| key.as_str());
    let missing = || ExploreError::NotExported {
        host: host.map(str::to_owned),
        sites: keys().map(str::to_owned).collect(),
    };
    let Some(host) = host else {
        return if needs_any && sites.is_empty() { Err(missing()) } else { Ok(None) };
    };
    let wanted = SiteKey::parse(host).ok_or_else(missing)?;
    let is_on_host =
        |key: &&str| SiteKey::parse(key).is_some_and(|key| key.host() == wanted.as_str());
    match (
        keys().find(|&key| key == wanted.as_str()),
        &keys().filter(is_on_host).collect::<Vec<_>>()[..],
    ) {
        (Some(key), _) | (None, &[key]) => Ok(Some(key)),
        _ => Err(missing()),
    }
}

/// A row's columns in the order in which the query returns them, which the driver does not keep.
fn columns(row: &Row, query: &str) -> Vec<String> {
    let tail = &query[query.to_ascii_lowercase().rfind("return").unwrap_or(0)..];
    let place = |name: &str| {
        let (name, end) = (regex::escape(name), r"\s*(?:$|[,;]|(?i:\b(?:order|skip|limit)\b))");
        let item = Regex::new(&format!(r"(?:,|(?i:\b(?:as|return|distinct)))\s*`?{name}`?{end}"));
        item.ok().and_then(|item| item.find(tail)).map_or(usize::MAX, |found| found.start())
    };
    let mut names: Vec<_> = row.keys().into_iter().map(|name| name.value.clone()).collect();
    names.sort_by_cached_key(|name| (place(name), name.clone()));
    names
}
