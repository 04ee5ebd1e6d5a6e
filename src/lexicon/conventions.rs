//! The words that single apps and frameworks use in their URLs and labels. `conventions.json` names
//! the source of each.

use std::sync::LazyLock;

use serde::Deserialize;

/// What such a word is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Convention {
    /// A parameter that sorts a list.
    SortParameter,
    /// A parameter whose value picks what a script does.
    CommandParameter,
    /// A part of the name of a parameter that holds a CSRF token.
    CsrfParameter,
    /// A parameter that asks for a page as a file.
    DownloadParameter,
    /// A path segment under which a file name is a page about the file.
    FileViewer,
    /// The first word of a name like "GET /pets List pets".
    MethodBeforeName,
}

#[derive(Deserialize)]
struct Entry {
    kind: Convention,
    words: Vec<String>,
}

const FILE: &str = include_str!("conventions.json");

static ENTRIES: LazyLock<Vec<Entry>> =
    LazyLock::new(|| serde_json::from_str(FILE).unwrap_or_default());

impl Convention {
    /// Its words, in lower case.
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        let own = ENTRIES.iter().filter(move |entry| entry.kind == self);
        own.flat_map(|entry| entry.words.iter().map(String::as_str))
    }

    /// Whether it has a word, case ignored.
    pub fn has(self, word: &str) -> bool {
        self.words().any(|own| own.eq_ignore_ascii_case(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_read_and_names_its_source() {
        let written: Vec<serde_json::Value> = serde_json::from_str(FILE).unwrap();
        assert_eq!(ENTRIES.len(), written.len());
        assert!(written.iter().all(|entry| entry["source"].as_str() > Some("")));
    }
}
