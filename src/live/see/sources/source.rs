//! A file of a page as a caller sees it.

use serde::Serialize;

use super::files::Kind;

/// A file whose URL and text are masked. As JSON it is an entry in the list of files.
#[derive(Serialize)]
pub struct Source {
    /// A hash of the text.
    pub id: String,
    pub kind: Kind,
    pub url: String,
    /// The line of the page's markup at which it begins, else 1.
    #[serde(skip_serializing_if = "is_one")]
    pub first_line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_read: Option<&'static str>,
    #[serde(skip)]
    pub text: Result<String, &'static str>,
}

fn is_one(number: &usize) -> bool {
    *number == 1
}

impl Source {
    pub fn new(
        id: String,
        kind: Kind,
        url: String,
        first_line: usize,
        text: Result<String, &'static str>,
    ) -> Self {
        let lines = text.as_ref().ok().map(|text| text.lines().count());
        let (bytes, not_read) = (text.as_ref().ok().map(String::len), text.as_ref().err().copied());
        Self { id, kind, url, first_line, lines, bytes, not_read, text }
    }

    pub fn last_line(&self) -> usize {
        self.first_line + self.lines.unwrap_or(0).saturating_sub(1)
    }
}
