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
    /// Whether only the goal can name a candidate, as they are the headings of forms.
    pub is_named_by_goal: bool,
}

advise!(RecordError {
    Self { cause, candidates, is_named_by_goal: true, .. } => advice!(
        "{cause}"; "name one of {} in the goal, or give its action's id", first_few(candidates, NAMED)
    ),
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
        let records: Vec<_> = candidates.into_iter().take(LISTED).collect();
        let names: Vec<_> = records.iter().map(ToString::to_string).collect();
        // Rows with one name have one URL too, so only the rest of their text tells them apart.
        let told_apart = |(record, name): (&&Record, &String)| {
            if names.iter().filter(|other| *other == name).count() > 1 {
                Record { names: Vec::new(), ..(*record).clone() }.to_string()
            } else {
                name.clone()
            }
        };
        let candidates = records.iter().zip(&names).map(told_apart).collect();
        Self { fault, cause: cause.into(), candidates, is_named_by_goal: false }
    }
}
