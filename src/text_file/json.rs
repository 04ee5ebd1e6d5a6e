//! Parsing JSON, with errors that give the line, the column and the cause.

use std::path::Path;

use serde::de::DeserializeOwned;

/// Reads a file of JSON.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    parse(&super::read(path).map_err(|error| error.to_string())?)
}

/// Parses a text of JSON.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| explain(&error, text))
}

fn explain(error: &serde_json::Error, text: &str) -> String {
    if text.trim().is_empty() {
        return "it is empty".to_owned();
    }
    let message = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    let cause = if error.is_eof() {
        "it ends before all its brackets and quotes are closed"
    } else {
        message.strip_suffix(&position).unwrap_or(&message)
    };
    // The parser counts bytes, and an editor counts characters.
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let column = line.char_indices().take_while(|(at, _)| *at < error.column()).count();
    format!("line {}, column {}: {cause}", error.line(), column.max(1))
}

/// Whether a key is one of those that people use for the comments that JSON lacks.
pub fn is_comment(key: &str) -> bool {
    key.starts_with('_') || key.starts_with("//")
}
