//! Limits on the memory of a run.

use serde_json::Value;

/// The most rows that are read of one collection.
pub(super) const MOST_ROWS: usize = 100_000;

/// The longest that a variable's value may be, and all that one step refers to, in bytes of JSON.
pub(super) const LONGEST_VALUE: usize = 4 << 20;

/// The most memory that the values which one step copies may take. Small items take many times
/// the length of their JSON.
pub(super) const STEP_MEMORY: usize = 32 << 20;

/// The most memory that the variables which `set` has made may take together.
pub(super) const VARIABLE_MEMORY: usize = 64 << 20;

/// The most memory that a run's messages and warnings may take. The details of its events may take
/// as much again.
pub(super) const LOG_MEMORY: usize = 32 << 20;

/// The most memory that the rows which a run has collected may take.
pub(super) const ROW_MEMORY: usize = 512 << 20;

/// Roughly how many bytes a value takes in memory, or as JSON where that is more.
pub(super) fn memory_of(value: &Value) -> usize {
    let held = match value {
        Value::String(text) => text_size(text),
        Value::Array(items) => items.iter().map(memory_of).sum(),
        Value::Object(fields) => fields.iter().map(|(key, value)| entry_size(key, value)).sum(),
        _ => 0,
    };
    size_of::<Value>() + held
}

/// [`memory_of`] for a key and its value.
pub(super) fn entry_size(key: &str, value: &Value) -> usize {
    size_of::<String>() + text_size(key) + memory_of(value)
}

/// The length of a text, with room for JSON's six-byte escapes of control characters.
pub(super) fn text_size(text: &str) -> usize {
    text.len() + 5 * text.bytes().filter(|byte| *byte < b' ' && *byte != b'\n').count()
}
