//! Parsing JSON, with errors that give the line, the column and the cause.

use std::path::Path;

use serde::de::DeserializeOwned;

/// The nesting that serde_json refuses.
const MAX_DEPTH: usize = 128;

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
    let cause = match check_depth(text) {
        Err(too_deep) => too_deep,
        _ if error.is_eof() => "it ends before all its brackets and quotes are closed".to_owned(),
        _ => message.strip_suffix(&position).unwrap_or(&message).to_owned(),
    };
    // The parser counts bytes, and an editor counts characters.
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let column = line.char_indices().take_while(|(at, _)| *at < error.column()).count();
    format!("line {}, column {}: {cause}", error.line(), column.max(1))
}

/// Refuses JSON that nests too deeply, without parsing it.
pub fn check_depth(json: &str) -> Result<(), String> {
    let (mut bytes, mut depth, mut in_string) = (json.bytes(), 0_usize, false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => _ = bytes.next(),
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == MAX_DEPTH {
            return Err(format!("it nests {MAX_DEPTH} levels deep, which is over the limit"));
        }
    }
    Ok(())
}

/// Whether a key is one of those that people use for the comments that JSON lacks.
pub fn is_comment(key: &str) -> bool {
    key.starts_with('_') || key.starts_with("//")
}
