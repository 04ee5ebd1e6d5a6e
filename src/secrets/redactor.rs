//! Replacing secrets in text, JSON and changes to the graph.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::credentials::{find_in_code, mask_named};
use super::known::{Kind, Known};
use super::{MASK, Pattern, SecretError, mask_url};
use crate::lexicon::pattern;
use crate::model::{Change, without_session_ids};

/// Keys whose values are pwg's own words and ids, which must stay readable.
const OWN_KEYS: &[&str] =
    &["id", "kind", "root", "sha256", "skipped", "state", "status", "template", "within"];

/// Matches the masks that have replaced secrets already.
static MASKS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\[(secret:[A-Za-z0-9_-]+|masked|token|card|email)\]"));

/// Whether a text has had a secret replaced.
pub fn holds_mask(text: &str) -> bool {
    MASKS.is_match(text)
}

/// Masks known values and the kinds of text that are turned on, and removes session ids from URLs.
/// It holds secrets, so it has no `Debug`.
#[derive(Clone, Default)]
pub struct Redactor {
    known: Vec<Known>,
    patterns: Vec<Pattern>,
    /// Whether passwords that may be ordinary words are masked too.
    strict: bool,
}

/// Where a text has a secret, and what replaces it.
type Found<'a> = (Range<usize>, &'a str);

impl Redactor {
    pub(super) fn new(patterns: Vec<Pattern>) -> Self {
        Self { patterns, ..Self::default() }
    }

    /// Whether the user has registered a secret or turned a pattern on.
    pub fn has_registered(&self) -> bool {
        !self.patterns.is_empty() || self.known.iter().any(|known| known.kind == Kind::Registered)
    }

    /// Whether it knows any value or pattern. Without one, it only removes session ids.
    pub fn has_secrets(&self) -> bool {
        !self.known.is_empty() || !self.patterns.is_empty()
    }

    /// Masks a registered secret from now on.
    pub(super) fn register(&mut self, name: &str, value: &str) {
        self.add(value, Kind::Registered, &format!("[secret:{name}]"));
    }

    /// Masks a kind of text from now on.
    pub fn add_pattern(&mut self, pattern: Pattern) {
        self.patterns.push(pattern);
    }

    /// Masks a password or cookie from now on. One that may be an ordinary word is masked only by
    /// [`Self::strict`].
    pub fn add_credential(&mut self, value: &str) {
        self.add(value, Kind::of(value), MASK);
    }

    /// Masks a password or cookie from now on, unless it may be an ordinary word.
    pub fn add_if_distinctive(&mut self, value: &str) {
        if Kind::of(value) == Kind::Distinctive {
            self.add_credential(value);
        }
    }

    /// The passwords and cookies that it has learnt.
    pub fn credentials(&self) -> Vec<String> {
        let learnt = self.known.iter().filter(|known| known.kind != Kind::Registered);
        learnt.map(|known| known.value.clone()).collect()
    }

    fn add(&mut self, value: &str, kind: Kind, mask: &str) {
        if !value.trim().is_empty() && self.known.iter().all(|known| known.value != value) {
            self.known.push(Known::new(value, kind, mask));
        }
    }

    /// A copy that masks every password. It is for messages and requests, where masking an ordinary
    /// word by mistake costs little.
    pub fn strict(&self) -> Self {
        Self { strict: true, ..self.clone() }
    }

    /// A text without secrets.
    pub fn text(&self, text: &str) -> String {
        let text = without_session_ids(text);
        replace(&text, 0..text.len(), &self.find(&text))
    }

    /// Source code without secrets, well-known tokens and strings that are named as credentials.
    /// Every line keeps its number.
    pub fn code(&self, code: &str) -> String {
        let mut found = self.find(code);
        found.extend(Pattern::Tokens.find(code).map(|at| (at, Pattern::Tokens.mask())));
        found.extend(find_in_code(code).into_iter().map(|at| (at, MASK)));
        let (mut masked, mut done) = (String::with_capacity(code.len()), 0);
        for (at, mask) in in_order(code, found) {
            masked.extend([&code[done..at.start], mask]);
            masked.extend(code[at.clone()].matches('\n'));
            done = at.end;
        }
        without_session_ids(&(masked + &code[done..])).into_owned()
    }

    /// A URL without secrets, and without the values of parameters that are named as credentials.
    pub fn url(&self, url: &str) -> String {
        mask_url(&self.text(url))
    }

    /// Masks texts that a page shows one after the other, so that a secret may span several.
    ///
    /// Where two unrelated texts meet, they can look like a pattern. So patterns are looked for in
    /// `lines`, which has the same text with each line of the page whole.
    pub fn pieces(&self, pieces: &[&str], lines: &[&str]) -> Vec<String> {
        let joined = pieces.concat();
        let mut found = self.find_known(&joined);
        for pattern in &self.patterns {
            let shown = lines.iter().flat_map(|line| pattern.find(line).map(|at| &line[at]));
            // Building fails only with more text than a page can give.
            if let Ok(shown) = AhoCorasick::new(shown) {
                let places = shown.find_overlapping_iter(&joined);
                found.extend(places.map(|at| (at.range(), pattern.mask())));
            }
        }
        let found = in_order(&joined, found);
        let mut start = 0;
        let mask = |piece: &&str| {
            start += piece.len();
            self.text(&replace(&joined, start - piece.len()..start, &found))
        };
        pieces.iter().map(mask).collect()
    }

    fn find(&self, text: &str) -> Vec<Found<'_>> {
        let mut found = self.find_known(text);
        for pattern in &self.patterns {
            found.extend(pattern.find(text).map(|at| (at, pattern.mask())));
        }
        in_order(text, found)
    }

    fn find_known(&self, text: &str) -> Vec<Found<'_>> {
        self.known
            .iter()
            .filter(|known| self.strict || known.kind != Kind::Ordinary)
            .flat_map(|known| known.find(text).into_iter().map(|at| (at, known.mask.as_str())))
            .collect()
    }

    /// Whether a text holds a secret.
    pub fn finds(&self, text: &str) -> bool {
        self.text(text) != text
    }

    /// Replaces secrets in every text, key and number of a page's data.
    pub fn data(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.text(text),
            Value::Number(number) if self.finds(&number.to_string()) => {
                *value = self.text(&number.to_string()).into();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.data(item)),
            Value::Object(map) => {
                map.values_mut().for_each(|value| self.data(value));
                *map = std::mem::take(map).into_iter().map(|(k, v)| (self.text(&k), v)).collect();
            }
            _ => {}
        }
    }

    /// Masks data that a page does not display, such as headers, storage and script results. Any
    /// password may turn up in it, and so may values that only their names mark as credentials.
    pub fn hidden_data(&self, value: &mut Value) {
        self.strict().data(value);
        mask_named(value);
    }

    /// As [`Self::texts`], and also masks the credentials in every URL that the texts hold.
    pub fn texts_and_urls(&self, value: &mut Value) {
        self.texts(value);
        mask_urls(value);
    }

    /// Replaces secrets in the texts of one of pwg's own types, as JSON, and keeps its shape.
    pub fn texts(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.texts(item)),
            Value::Object(map) => {
                let is_own =
                    |key: &str, value: &Value| value.is_string() && OWN_KEYS.contains(&key);
                let theirs = map.iter_mut().filter(|(key, value)| !is_own(key, value));
                theirs.for_each(|(_, value)| self.texts(value));
            }
            _ => {}
        }
    }

    /// As [`Self::texts`], for a value of that type.
    pub fn clean<T: Serialize + DeserializeOwned>(&self, item: &mut T) -> Result<(), SecretError> {
        if self.may_change(item) {
            let mut value = serde_json::to_value(&*item).map_err(|_| SecretError::Garbles)?;
            self.texts(&mut value);
            *item = serde_json::from_value(value).map_err(|_| SecretError::Garbles)?;
        }
        Ok(())
    }

    /// A change as it may be stored.
    pub fn change<'a>(&self, change: &'a Change) -> Result<Cow<'a, Change>, SecretError> {
        if !self.may_change(change) {
            return Ok(Cow::Borrowed(change));
        }
        let mut clean = Change { journal: None, ..change.clone() };
        self.clean(&mut clean)?;
        // The journal's entry is JSON of its own.
        clean.journal = change.journal.as_ref().map(|entry| {
            let mut value = serde_json::from_str(entry).unwrap_or_default();
            self.texts(&mut value);
            value.to_string()
        });
        Ok(Cow::Owned(clean))
    }

    /// Whether masking could change an item. This quick test saves most crawls from copying it.
    fn may_change(&self, item: &impl Serialize) -> bool {
        self.has_secrets()
            || serde_json::to_string(item)
                .map_or(true, |json| matches!(without_session_ids(&json), Cow::Owned(_)))
    }
}

fn mask_urls(value: &mut Value) {
    match value {
        Value::String(text) if text.contains('?') => *text = mask_url(text),
        Value::Array(items) => items.iter_mut().for_each(mask_urls),
        Value::Object(fields) => fields.values_mut().for_each(mask_urls),
        _ => {}
    }
}

/// Sorts what was found and joins what overlaps. A mask stays as it is, even if a secret is a part
/// of its own name.
fn in_order<'a>(text: &str, mut found: Vec<Found<'a>>) -> Vec<Found<'a>> {
    if found.is_empty() {
        return found;
    }
    let masks: Vec<_> = MASKS.find_iter(text).map(|mask| mask.range()).collect();
    found.retain(|(at, _)| {
        let next = masks.get(masks.partition_point(|mask| mask.end < at.end));
        next.is_none_or(|mask| mask.start > at.start)
    });
    found.sort_by_key(|(at, _)| (at.start, std::cmp::Reverse(at.end)));
    found.dedup_by(|(next, _), (last, _)| {
        let overlaps = next.start < last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    found
}

/// A part of a text, with a mask in place of each secret that reaches into it.
fn replace(text: &str, part: Range<usize>, found: &[Found<'_>]) -> String {
    let first = found.partition_point(|(at, _)| at.end <= part.start);
    let (mut masked, mut done) = (String::new(), part.start);
    for (at, mask) in found[first..].iter().take_while(|(at, _)| at.start < part.end) {
        masked.extend([&text[done..at.start.max(done)], mask]);
        done = at.end.min(part.end);
    }
    masked + &text[done..part.end]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_found_however_it_is_spelt() {
        let mut redactor = Redactor::default();
        redactor.register("tide", "tide & \"moon\"/é7");
        for spelt in [
            "TIDE & \"moon\"/É7",
            "tide+%26+%22moon%22%2F%C3%A97",
            "tide+%26+%22moon%22%2F%E97",
            r#"tide \u0026 \"moon\"\/\u00e97"#,
            "tide &amp; &quot;moon&#34;/é7",
            "ti de & \"mo\non\"/é7",
            "tide & _moon__é7",
            "dGlkZSAmICJtb29uIi/DqTc=",
        ] {
            assert_eq!(redactor.text(&format!("<{spelt}>")), "<[secret:tide]>", "{spelt}");
        }
        assert_eq!(redactor.text("at tide & \"mo…"), "at [secret:tide]…");
        assert_eq!(redactor.text("tide tables"), "tide tables");
    }

    #[test]
    fn a_password_that_may_be_a_word_is_masked_only_in_messages() {
        let mut redactor = Redactor::default();
        redactor.add_credential("admin");
        redactor.add_credential("Open-sesame");
        let text = "Open… /admin?p=open-sesame Open-ses…";
        assert_eq!(redactor.text(text), "Open… /admin?p=[masked] [masked]…");
        assert_eq!(redactor.strict().text(text), "Open… /[masked]?p=[masked] [masked]…");
    }

    #[test]
    fn a_password_is_masked_in_a_sentence_and_not_in_a_longer_number() {
        let mut redactor = Redactor::default();
        ["correcthorse", "open sesame", "admin1"].iter().for_each(|it| redactor.add_credential(it));
        let text = "correcthorse, open sesame or admin1 at /users/admin10";
        assert_eq!(redactor.text(text), "[masked], [masked] or [masked] at /users/admin10");
    }

    #[test]
    fn secrets_that_overlap_or_span_pieces_leave_nothing_behind() {
        let mut redactor = Redactor::new(vec![Pattern::Emails]);
        redactor.register("a", "rope-walk");
        redactor.register("b", "walk-nine");
        assert_eq!(redactor.text("<rope-walk-nine>"), "<[secret:a]>");
        let pieces = ["Key ro", "pe-walk.", "Mail", "ada@", "example.test", "Next"];
        assert_eq!(
            redactor.pieces(&pieces, &["Key rope-walk.", "Mail", "ada@example.test", "Next"]),
            ["Key [secret:a]", "[secret:a].", "Mail", "[email]", "[email]", "Next"]
        );
    }

    #[test]
    fn code_loses_its_credentials_and_keeps_its_lines() {
        let redactor = Redactor::default();
        for (code, expected) in [
            (r#"{apiKey:"k1",name:"a"}"#, r#"{apiKey:"[masked]",name:"a"}"#),
            (r#"eval("x={\"secret\": \"k1\"}")"#, r#"eval("x={\"secret\": \"[masked]\"}")"#),
            ("const token: string = `a\nb`;", "const token: string = `[masked]\n`;"),
            (
                "['password' => 'k1']; token := `k2`",
                "['password' => '[masked]']; token := `[masked]`",
            ),
            ("SECRET: str = '''a\nb'''", "SECRET: str = '''[masked]\n'''"),
            ("env.API_KEY || 'k1'", "env.API_KEY || '[masked]'"),
            ("getenv('SECRET_KEY', 'k1')", "getenv('SECRET_KEY', '[masked]')"),
            ("db = 'postgres://ada:k1@db/shop'", "db = 'postgres://ada:[masked]@db/shop'"),
            ("get('/a?access_token=abcd1234')", "get('/a?access_token=[masked]')"),
        ] {
            assert_eq!(redactor.code(code), expected);
        }
        let harmless = r#"f({credentials:"include"},h?"password":"text","?token="+t+"&a")"#;
        assert_eq!(redactor.code(harmless), harmless);
    }

    #[test]
    fn replacing_twice_changes_nothing_more() {
        let mut redactor = Redactor::default();
        redactor.register("a", "secret");
        assert_eq!(redactor.text(&redactor.text("my secret")), "my [secret:a]");
    }
}
