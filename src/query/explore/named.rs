//! The queries in `queries/named/`. Each is written in both languages, and gives the same rows.

use super::{ExploreError, Language};

pub struct NamedQuery {
    pub name: &'static str,
    sparql: &'static str,
    cypher: &'static str,
}

macro_rules! named {
    ($($name:literal),* $(,)?) => {
        &[$(NamedQuery {
            name: $name,
            sparql: include_str!(concat!("../../../queries/named/", $name, ".rq")),
            cypher: include_str!(concat!("../../../queries/named/", $name, ".cypher")),
        }),*]
    };
}

pub const NAMED_QUERIES: &[NamedQuery] = named![
    "actions",
    "broken_links",
    "dead_ends",
    "deepest_actions",
    "downloads",
    "duplicate_titles",
    "external_links",
    "password_forms",
    "tables",
    "templates",
    "unnamed_controls",
    "unvisited_pages",
    "uploads",
    "writing_controls",
];

impl NamedQuery {
    /// The query that a single word names. Longer text is a query itself, and names none.
    pub fn called(text: &str) -> Result<Option<&'static Self>, ExploreError> {
        let name = text.trim().replace('-', "_");
        if name.is_empty() {
            return Err(ExploreError::Empty);
        }
        if !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Ok(None);
        }
        NAMED_QUERIES.iter().find(|query| query.name == name).map(Some).ok_or_else(|| {
            let known = NAMED_QUERIES.iter().map(|query| query.name.to_owned()).collect();
            ExploreError::UnknownName { name, known }
        })
    }

    pub fn text(&self, language: Language) -> &'static str {
        match language {
            Language::Sparql => self.sparql,
            Language::Cypher => self.cypher,
        }
    }

    /// The query's description, taken from its opening comment.
    pub fn description(&self) -> &'static str {
        self.sparql.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}
