//! The regular expressions with which people pick labels and URLs.

use regex::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

use super::fold::unmarked;

/// A regular expression that is searched for. Invisible marks and the way in which accents are
/// composed do not count, in it or in the text.
#[derive(Clone, Debug)]
pub struct TextPattern(Regex);

impl TextPattern {
    /// Compiles a pattern. The error text is worded to follow "it is" in a message.
    pub fn new(pattern: &str, any_case: bool) -> Result<Self, String> {
        let built = RegexBuilder::new(&as_seen(pattern)).case_insensitive(any_case).build();
        built.map(Self).map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("no regular expression ({cause})")
        })
    }

    pub fn is_match(&self, text: &str) -> bool {
        if text.is_ascii() { self.0.is_match(text) } else { self.0.is_match(&as_seen(text)) }
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

fn as_seen(text: &str) -> String {
    unmarked(text).nfc().collect()
}
