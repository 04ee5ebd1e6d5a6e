//! Why no single record could be chosen.

use super::Record;
use crate::advice::{advice, advise, spell_flags};
use crate::model::first_few;

/// How many candidates an error lists, and how many of them its message names.
const LISTED: usize = 20;
const NAMED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordFault {
    /// None was named.
    Required,
    Unknown,
    Ambiguous,
}

#[derive(Clone, Debug, thiserror::Error)]
pub struct RecordError {
    pub fault: RecordFault,
    pub cause: String,
    /// Records that may be meant, each as its name and URL.
    pub candidates: Vec<String>,
}

advise!(RecordError {
    Self { cause, candidates, .. } => if candidates.is_empty() {
        advice!("{cause}"; "name the record with {}, by its URL, its id or its text", spell_flags("--on"))
    } else {
        advice!("{cause}"; "name the record with {}; the candidates are {}", spell_flags("--on"), first_few(candidates, NAMED))
    },
});

impl RecordError {
    pub fn new<'r>(
        fault: RecordFault,
        cause: impl Into<String>,
        candidates: impl IntoIterator<Item = &'r Record>,
    ) -> Self {
        let candidates = candidates.into_iter().take(LISTED).map(Record::to_string).collect();
        Self { fault, cause: cause.into(), candidates }
    }
}
