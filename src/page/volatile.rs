//! Text without the parts that change while the page stays the same.

use std::sync::LazyLock;

use regex::Regex;

use crate::lexicon::{fold, pattern, relative_time_pattern};

/// Clocks, durations and UUIDs, then relative times.
static VOLATILE: LazyLock<Regex> = LazyLock::new(|| {
    let fixed = r"\d{1,2}:\d\d:\d\d(\.\d+)?( ?[ap]m)?|\b\d+(\.\d+)? ?ms\b|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b";
    // Unicode word boundaries would take the matcher off its fast path on all text that is not ASCII.
    pattern(&format!("{fixed}|{}", relative_time_pattern()).replace(r"\b", r"(?-u:\b)"))
});

/// A text in a form that clocks, relative times and random ids do not change.
pub fn mask_volatile(text: &str) -> String {
    VOLATILE.replace_all(&fold(text), "#").into_owned()
}

/// Like [`mask_volatile`], and without numbers, so that counters do not change it either.
pub fn without_numbers(text: &str) -> String {
    let masked = mask_volatile(text);
    let words = masked.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_and_relative_times_do_not_count() {
        assert_eq!(
            mask_volatile("Saved 3 minutes ago, at 10:42:07"),
            mask_volatile("saved an hour ago, at 9:00:00")
        );
        assert_ne!(
            mask_volatile("Order 1003 leaves 10:42"),
            mask_volatile("Order 1003 leaves 11:15")
        );
        assert_eq!(without_numbers("Inbox (12)"), without_numbers("Inbox"));
    }
}
