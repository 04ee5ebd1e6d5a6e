//! A short account of what a page showed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::cut_to;
use crate::page::SeenRecord;
use crate::secrets::Redactor;

const MOST_HEADINGS: usize = 5;
const LONGEST_HEADING: usize = 120;
const LONGEST_TEXT: usize = 600;

/// What the page showed at the end. If a dialog was open, `headings` and `text` are the dialog's.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PageSummary {
    /// The document's title.
    pub title: String,
    /// Its first headings.
    pub headings: Vec<String>,
    /// The beginning of its text, outside its navigation and its form fields.
    pub text: String,
}

impl PageSummary {
    pub fn of(title: &str, seen: &SeenRecord, redactor: &Redactor) -> Self {
        let strict = redactor.strict();
        let clean = |text: &str, length| cut_to(&strict.text(text), length);
        let headings = &seen.headings[..seen.headings.len().min(MOST_HEADINGS)];
        let lines = seen.lines.iter().filter(|line| !headings.contains(line)).cloned();
        let shown = seen.shown.iter().map(|(label, value)| format!("{label}: {value}"));
        Self {
            title: clean(title, LONGEST_HEADING),
            headings: headings.iter().map(|heading| clean(heading, LONGEST_HEADING)).collect(),
            text: clean(&lines.chain(shown).collect::<Vec<_>>().join("\n"), LONGEST_TEXT),
        }
    }
}
