//! Kinds of text that can be masked by their form.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::lexicon::pattern;

/// A kind of text to mask wherever it turns up.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// JSON web tokens, bearer tokens, private keys, and API keys with a well-known prefix
    Tokens,
    /// Payment card numbers whose check digit is right
    Cards,
    /// E-mail addresses
    Emails,
}

static TOKENS: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
        r"Bearer [\w.~+/-]{16,}=*",
        r"\b(gh[pousr]|github_pat|npm|hf|[spr]k_(live|test))_\w{16,}",
        r"\b(sk|glpat|xox[abprs])-[\w-]{20,}",
        r"\b(AKIA|ASIA)[A-Z0-9]{16}\b|\bAIza[\w-]{35}",
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=:,]*",
    ];
    pattern(&format!("(?-u:{})", forms.join("|")))
});

static CARDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b[2-6]\d{3}([ -]?\d){10,15}\b)"));

static EMAILS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u:[\w.+-]+(@|%40)([A-Za-z][\w-]*\.|\d+[A-Za-z][\w-]+\.)+[A-Za-z]{2,})")
});

impl Pattern {
    /// Where a text has this form.
    pub(super) fn find(self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let form: &Regex = match self {
            Self::Tokens => &TOKENS,
            Self::Emails => &EMAILS,
            Self::Cards => &CARDS,
        };
        form.find_iter(text)
            .filter(move |found| self != Self::Cards || has_check_digit(found.as_str()))
            .map(|found| found.range())
    }

    /// What replaces such text.
    pub(super) fn mask(self) -> &'static str {
        match self {
            Self::Tokens => "[token]",
            Self::Emails => "[email]",
            Self::Cards => "[card]",
        }
    }
}

/// Luhn's check.
fn has_check_digit(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10)).enumerate();
    let weighed = digits.map(|(at, digit)| digit << (at % 2)).map(|value| value / 10 + value % 10);
    weighed.sum::<u32>() % 10 == 0
}

#[cfg(test)]
mod tests {
    use super::super::Redactor;
    use super::Pattern::{Cards, Emails, Tokens};

    #[test]
    fn only_what_has_the_form_is_replaced() {
        for (pattern, text, expected) in [
            (Cards, "4111 1111 1111 1111, 4111111111111112", "[card], 4111111111111112"),
            (Emails, "ada@example.test has logo@2x.png", "[email] has logo@2x.png"),
            (Tokens, "ghp_0123456789abcdefABCD in task-list", "[token] in task-list"),
        ] {
            assert_eq!(Redactor::new(vec![pattern]).text(text), expected);
        }
    }
}
