//! Recognising a statement in SQL or a language like it, which may write whatever its endpoint is called.

use std::sync::LazyLock;

use regex::Regex;

use super::request::Body;
use crate::lexicon::pattern;

/// The fields in which an endpoint that is named for queries takes a statement in any language.
const STATEMENT_FIELDS: &[&str] = &["command", "q", "query", "script", "statement", "statements"];

/// The start of a statement in SQL or a language like it, after any comments and brackets.
pub(super) static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?is)^(\s|[(;]|(--|#)[^\n]*\n|/\*.*?\*/)*(alter|attach|begin|call|copy|create|declare|delete|do|drop|exec|execute|explain|grant|insert|load|match|merge|pragma|rename|replace|revoke|select|set|truncate|update|upsert|use|vacuum|with)\b\s*[^\w\s]*\s*\w",
    )
});

/// Whether an endpoint that is named for queries is sent a statement. Even a `SELECT` can write.
pub(super) fn runs_statement(name: &str, body: &Body) -> bool {
    let mut texts = body.fields.iter().map(|(_, value)| value).chain([&body.text]);
    let has_field = body
        .fields
        .iter()
        .any(|(key, text)| !text.is_empty() && STATEMENT_FIELDS.contains(&key.as_str()));
    name.to_ascii_lowercase().contains("query")
        && (has_field || texts.any(|text| STATEMENT.is_match(text)))
}
