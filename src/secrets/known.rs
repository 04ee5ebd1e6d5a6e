//! Finding one known value in text, however a page or a request has spelt it.

use std::fmt::Write;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use regex::Regex;

/// A shorter value, or a shorter start of one that was cut off, is in too much other text to be
/// looked for in other spellings.
const SHORTEST: usize = 4;

/// Longer values are matched only as they are, to keep the matcher small.
const LONGEST_RESPELT: usize = 200;

/// A registered secret of this length is also found with white space inside it, as layout adds.
const SHORTEST_SPACED: usize = 12;

/// Where a value came from, which decides where it is masked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The user registered it.
    Registered,
    /// A password or cookie that is unlikely to be in a page by chance.
    Distinctive,
    /// A password such as "admin", which may also be a word of the app's pages and URLs.
    Ordinary,
}

impl Kind {
    /// The kind of a password or cookie.
    pub fn of(value: &str) -> Self {
        let shortest = if value.chars().all(char::is_alphabetic) {
            11
        } else if value.chars().any(char::is_alphabetic) && !value.contains(' ') {
            6
        } else {
            8
        };
        if value.chars().count() >= shortest && !value.eq_ignore_ascii_case("administrator") {
            Self::Distinctive
        } else {
            Self::Ordinary
        }
    }
}

/// A value to be masked. It has no `Debug`, so that it cannot be logged.
#[derive(Clone)]
pub(super) struct Known {
    pub value: String,
    pub kind: Kind,
    /// What replaces it.
    pub mask: String,
    spellings: Option<Regex>,
}

impl Known {
    pub fn new(value: &str, kind: Kind, mask: &str) -> Self {
        let is_spaced = kind == Kind::Registered && value.len() >= SHORTEST_SPACED;
        let gap = if is_spaced { r"[\s\x{ad}]*" } else { "" };
        let is_respelt = value.len() <= LONGEST_RESPELT
            && (value.len() >= SHORTEST || !value.chars().all(|c| c.is_ascii_alphanumeric()));
        let spellings = if is_respelt { Regex::new(&spellings(value, gap)).ok() } else { None };
        Self { value: value.to_owned(), kind, mask: mask.to_owned(), spellings }
    }

    /// Where a text has the value, or a start of it that was cut off with `…`.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut found: Vec<_> = match &self.spellings {
            Some(spellings) => spellings.find_iter(text).map(|found| found.range()).collect(),
            None => text.match_indices(&self.value).map(|(at, it)| at..at + it.len()).collect(),
        };
        // The password "admin1" is not in `/users/admin10`.
        if self.kind == Kind::Distinctive && self.value.len() < SHORTEST_SPACED {
            let is_digit = |c: char| c.is_ascii_digit();
            found.retain(|at| {
                !(text[..at.end].ends_with(is_digit) && text[at.end..].starts_with(is_digit))
            });
        }
        for (cut, _) in text.match_indices('…') {
            let starts = self.value.char_indices().skip(SHORTEST).map(|(at, _)| &self.value[..at]);
            let start = starts.filter(|start| text[..cut].ends_with(start)).last();
            // A button "Open…" must not give away the start of the password "Open-sesame".
            if let Some(start) = start
                && (self.kind != Kind::Distinctive || Kind::of(start) == Kind::Distinctive)
            {
                found.push(cut - start.len()..cut);
            }
        }
        found
    }
}

/// A regular expression for a value in any case, escaped for a URL, JSON or HTML, or in base64.
/// `gap` is what may stand between two of its characters.
fn spellings(value: &str, gap: &str) -> String {
    let mut source = "(?i)".to_owned();
    for (at, c) in value.trim().char_indices() {
        if at > 0 {
            source.push_str(gap);
        }
        if c.is_ascii_alphanumeric() {
            source.push(c);
            continue;
        }
        let itself = if c.is_whitespace() {
            r"\s+|\+|\\[nrt]".to_owned()
        } else if r#"/\:*?"<>|~"#.contains(c) {
            // A downloaded file's name has `_` in place of this character.
            format!("_|{}", regex::escape(&c.to_string()))
        } else {
            regex::escape(&c.to_string())
        };
        let encoded: String =
            c.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
        // A page in a legacy encoding sends other bytes, or a numeric character reference.
        let legacy =
            if c.is_ascii() { "" } else { r"|%26%23[0-9]+%3b|(?:%[0-9a-f]{2}){1,2}|\x{fffd}" };
        // Writing to a string cannot fail.
        let _ = write!(
            source,
            r"(?:\\*(?:{itself})|{encoded}{legacy}|\\u{:04x}|&#?[a-z0-9]{{2,6}};)",
            u32::from(c)
        );
    }
    format!("{source}|(?-i:{}=*)", regex::escape(&BASE64_STANDARD_NO_PAD.encode(value)))
}
