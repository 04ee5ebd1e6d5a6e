//! The words by which a crawl judges a control before it uses it.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::fold;

const FILES: &[&str] = &[
    include_str!("cues/en.json"),
    include_str!("cues/ar.json"),
    include_str!("cues/de.json"),
    include_str!("cues/es.json"),
    include_str!("cues/fr.json"),
    include_str!("cues/it.json"),
    include_str!("cues/ja.json"),
    include_str!("cues/nl.json"),
    include_str!("cues/pt.json"),
    include_str!("cues/ru.json"),
    include_str!("cues/zh.json"),
];

/// What a text can signal. Every language's words count on every page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    SignOut,
    Destructive,
    /// Changes something at once, with no form in between.
    Write,
    /// Changes something if it is a verb, but can also name a page, like "Archive".
    WeakWrite,
    /// Submits the form that it is in.
    Commit,
    /// Opens a form, unless it is inside one and is also a `Commit`.
    Opens,
    /// Makes a record, at once or by a form.
    Create,
    Download,
    Close,
    /// Answers a question with no, or goes back from it.
    Decline,
    /// Refuses consent.
    Reject,
    Accept,
    /// Is about consent to cookies or tracking.
    Consent,
    SignIn,
    /// The next page of a list.
    Next,
    /// Names a second factor of a login, or its one-time code.
    SecondFactor,
    /// Makes an account.
    SignUp,
    /// Sets, changes or resets a password.
    NewPassword,
    /// Chooses to sign in by password.
    UsePassword,
    /// Names a way to sign in that does not take the app's password, or a public identity provider.
    OtherLogin,
    SingleSignOn,
    /// Labels the field for the name of an account.
    Username,
    /// Sends a step of a login, without saying so.
    Proceed,
    /// Declines an offer and goes on.
    NotNow,
    StaySignedIn,
    /// Asks to let an app use an account.
    Authorize,
    /// Answers such a question with yes.
    Grant,
    /// Names terms or a policy to agree to.
    Terms,
    /// Labels a field for a code of any kind.
    Code,
    /// Names an app that makes one-time codes.
    Authenticator,
    /// Says that a code was sent by mail or phone.
    SentCode,
    /// Sets a second factor up.
    SetUp,
    /// Says that a login was refused.
    LoginRefused,
    /// The next step of a form.
    NextStep,
    /// Says that a page is not for this user, or does not exist.
    Denied,
    /// Begins the message that stands in an empty table.
    NoRows,
    /// Names a month or weekday.
    Date,
    /// Names a language, as a menu of them may.
    Language,
}

#[derive(Deserialize)]
struct Language {
    endonym: String,
    /// Whether a command can end with its verb.
    verb_last: bool,
    /// Patterns for folded text.
    relative_times: Vec<String>,
    /// Patterns for the words of a command that puts an existing record on a list.
    adds_to_list: Vec<String>,
    /// Patterns for the words of a page's name that starts like a command, such as "Deploy keys".
    #[serde(default)]
    page_names: Vec<String>,
    cues: HashMap<Cue, Vec<String>>,
}

static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let read = |file: &&str| {
        let mut language: Language = serde_json::from_str(file).ok()?;
        language.endonym = spaced(&language.endonym);
        language.cues.values_mut().flatten().for_each(|phrase| *phrase = spaced(phrase));
        Some(language)
    };
    FILES.iter().filter_map(read).collect()
});

/// Every language's phrases, each with its cue.
static PHRASES: LazyLock<HashSet<(Cue, &str)>> = LazyLock::new(|| {
    let cues = LANGUAGES.iter().flat_map(|language| &language.cues);
    cues.flat_map(|(cue, phrases)| phrases.iter().map(|phrase| (*cue, phrase.as_str()))).collect()
});

static ADDS_TO_LIST: LazyLock<Regex> = LazyLock::new(|| any_of(|language| &language.adds_to_list));
static PAGE_NAMES: LazyLock<Regex> = LazyLock::new(|| any_of(|language| &language.page_names));

/// Combines the patterns of all languages into one that matches if any of them does.
fn any_of(patterns: fn(&Language) -> &Vec<String>) -> Regex {
    pattern(&LANGUAGES.iter().flat_map(patterns).map(|one| fold(one)).collect::<Vec<_>>().join("|"))
}

fn is_unspaced(c: char) -> bool {
    super::is_unspaced(c.encode_utf8(&mut [0; 4]))
}

/// Folded words, each between spaces, so that a substring is a run of whole words. Scripts that
/// have no spaces get none at the ends.
fn spaced(text: &str) -> String {
    let folded = fold(text);
    let words: Vec<_> =
        folded.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let pad = |c: Option<char>| if c.is_some_and(is_unspaced) { "" } else { " " };
    let text = words.join(" ");
    format!("{}{text}{}", pad(text.chars().next()), pad(text.chars().next_back()))
}

/// A text made ready to be tested for cues.
pub struct Phrase(String);

impl Phrase {
    /// Reads a label.
    pub fn new(text: &str) -> Self {
        Self(spaced(text))
    }

    /// Reads an identifier or part of a URL, where a capital starts a word.
    pub fn from_identifier(name: &str) -> Self {
        let mut text = String::new();
        let mut after_lower = false;
        for c in name.chars() {
            if after_lower && (c.is_uppercase() || c.is_ascii_digit()) {
                text.push(' ');
            }
            text.push(c);
            after_lower = c.is_lowercase();
        }
        Self::new(&text)
    }

    /// Its words, folded.
    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split_whitespace()
    }

    /// Its length in words, taking four characters of a script without spaces for one.
    pub fn length(&self) -> usize {
        self.words().count() + self.0.chars().filter(|c| is_unspaced(*c)).count() / 4
    }

    /// Whether it is one of the cue's phrases and nothing else.
    pub fn is(&self, cue: Cue) -> bool {
        PHRASES.contains(&(cue, self.0.as_str()))
    }

    /// Whether it reads as a command whose verb is one of the cue's phrases.
    pub fn commands(&self, cue: Cue) -> bool {
        let text = self.0.trim_end_matches("する").trim_end_matches("します");
        Self::any(cue, |phrase, verb_last| {
            self.0.starts_with(phrase) || (verb_last && text.ends_with(phrase))
        })
    }

    /// Whether one of the cue's phrases occurs in it.
    pub fn mentions(&self, cue: Cue) -> bool {
        Self::any(cue, |phrase, _| self.0.contains(phrase))
    }

    /// Whether it puts an existing record on a list, as "Add to my wish list" does.
    pub fn adds_to_list(&self) -> bool {
        ADDS_TO_LIST.is_match(self.0.trim())
    }

    /// Whether it names a page although it starts with a verb, as "Deploy keys" does.
    pub fn is_page_name(&self) -> bool {
        PAGE_NAMES.is_match(self.0.trim())
    }

    /// Whether it is a language's name for itself, as a language menu shows it.
    pub fn names_language(&self) -> bool {
        self.length() <= 4 && LANGUAGES.iter().any(|language| self.0.starts_with(&language.endonym))
    }

    fn any(cue: Cue, test: impl Fn(&str, bool) -> bool) -> bool {
        LANGUAGES.iter().any(|language| {
            language.cues.get(&cue).into_iter().flatten().any(|p| test(p, language.verb_last))
        })
    }
}

/// A pattern for folded text that finds times such as "3 minutes ago".
pub fn relative_time_pattern() -> String {
    let patterns = LANGUAGES.iter().flat_map(|language| &language.relative_times);
    patterns.map(String::as_str).collect::<Vec<_>>().join("|")
}

/// Compiles a pattern that is part of the program.
#[expect(clippy::expect_used, reason = "the patterns are constants, and tests use each of them")]
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a built-in pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_loads_with_every_cue() {
        assert_eq!(LANGUAGES.len(), FILES.len());
        // The names of all languages are in one file.
        let own = |file: &Language| file.cues.keys().filter(|cue| **cue != Cue::Language).count();
        assert!(LANGUAGES.iter().all(|language| own(language) == 37));
        assert!(pattern(&relative_time_pattern()).is_match("vor 3 minuten"));
    }

    #[test]
    fn commands_are_found_where_each_language_puts_its_verb() {
        for label in ["Delete order", "Bestellung löschen", "注文を削除する", "SUPPRIMER"] {
            assert!(Phrase::new(label).commands(Cue::Destructive), "{label}");
        }
        for label in ["Deleted items", "How to delete", "Removals"] {
            assert!(!Phrase::new(label).commands(Cue::Destructive), "{label}");
        }
    }

    #[test]
    fn identifiers_are_split_into_words() {
        assert!(Phrase::from_identifier("doLogOut2").mentions(Cue::SignOut));
        assert!(!Phrase::from_identifier("blogOutline").mentions(Cue::SignOut));
    }
}
