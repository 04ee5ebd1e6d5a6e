//! Masks the parts of labels and URLs that vary between crawls: ids, counts, dates and times.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::lexicon::{Cue, Phrase, is_token, looks_random, pattern, relative_time_pattern};
use crate::model::cut_to;

/// Stands for any id or value in a URL, and for the names of a list's rows.
pub const ANY: &str = "*";

/// A longer label is a row of data or a sentence, and its beginning is enough to identify it.
const LONGEST: usize = 60;

static AGES: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("(?i){}", relative_time_pattern())));
static WORDS: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Za-z0-9]+"));
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d+"));
static AMOUNTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d{1,3}([.,]\d+)?[^\d()]{0,12}$"));
static RUNS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"#([\s.,:/+-]*#)*( ?(?i:[ap]\.m\.|[ap]m\b))?"));
static UUIDS: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"));
static SIGNATURES: LazyLock<Regex> = LazyLock::new(|| {
    pattern("(?i)(tok|token|signature|hash|nonce|hmac|checksum|(^|[_-])(sig|salt))$")
});

/// A label with `#` for each number, token, date and age.
pub fn label(text: &str) -> String {
    cut_to(&numbers(text), LONGEST)
}

/// Like [`label`], for an error's message, of which more is needed.
pub fn message(text: &str) -> String {
    cut_to(&numbers(text), 3 * LONGEST)
}

/// A field's option or limit. An amount, such as "19%", is no count or date, and is kept.
pub fn choice(text: &str) -> String {
    let is_amount = AMOUNTS.is_match(text) && !Phrase::new(text).mentions(Cue::Date);
    if is_amount { text.to_owned() } else { label(text) }
}

fn numbers(text: &str) -> String {
    let text = UUIDS.replace_all(text, "#");
    let text = AGES.replace_all(&text, "#");
    let has_number = text.contains(char::is_numeric);
    let text = WORDS.replace_all(&text, |word: &Captures<'_>| {
        let word = &word[0];
        let varies = is_token(word) || (has_number && Phrase::new(word).is(Cue::Date));
        if varies { "#" } else { word }.to_owned()
    });
    let text = NUMBERS.replace_all(&text, "#");
    RUNS.replace_all(&text, "#").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A segment of a path, or [`ANY`] if it looks random or like a timestamp.
pub fn part(text: &str) -> &str {
    if looks_random(text) { ANY } else { text }
}

/// The value of a parameter, or [`ANY`] if it varies or its name says that it signs the URL.
pub fn value<'v>(name: &str, text: &'v str) -> &'v str {
    let is_short_hash = text.len() == 6 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_short_hash || SIGNATURES.is_match(name) { ANY } else { part(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_varies_is_masked() {
        for (one, other, masked) in [
            ("Inbox 7", "Inbox 1,204", "Inbox #"),
            ("Sent a few seconds ago", "Sent 8 minutes ago", "Sent #"),
            ("At Dec 25, 2026 6:49 AM", "At Jan 2, 2027 11:05 PM", "At #"),
            ("Commit 3fa94c01be", "Commit abcdefabcd", "Commit #"),
            ("On 127.0.0.1:8000", "On 127.0.0.1:41234", "On #"),
        ] {
            assert_eq!([label(one), label(other)], [masked, masked]);
        }
        assert_eq!(label("May I  help?"), "May I help?");
        assert_eq!(["2WQU0nQ6mzzOJ7FAfpdQVA", "2026-12-25", "v1"].map(part), [ANY, ANY, "v1"]);
        let pairs = [("tok", "x"), ("v", "1b7dc7"), ("url_sig", "Zq"), ("tab", "design")];
        assert_eq!(pairs.map(|(name, text)| value(name, text)), [ANY, ANY, ANY, "design"]);
    }
}
