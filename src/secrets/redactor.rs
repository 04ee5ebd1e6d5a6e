//! Replacing secrets in text, however a page or a request has spelt them.

use std::borrow::Cow;
use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use regex::{NoExpand, Regex};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Pattern, SecretError};
use crate::model::Change;

/// The start of a secret that was cut short counts from this many characters.
const SHORTEST_START: usize = 4;

/// Longer values are matched only as they are, to keep the matcher small.
const LONGEST_RESPELT: usize = 200;

/// Keys whose values are pwg's own words and ids, which must stay readable.
const OWN_KEYS: &[&str] =
    &["id", "kind", "root", "skipped", "state", "status", "template", "within"];

/// Replaces known values, and text of the kinds that are turned on. It holds secrets, so it has no
/// `Debug`.
#[derive(Clone, Default)]
pub struct Redactor {
    /// The longest first, since one may hold another.
    known: Vec<Known>,
    patterns: Vec<Pattern>,
}

#[derive(Clone)]
struct Known {
    value: String,
    spellings: Option<Regex>,
    stand_in: String,
}

impl Redactor {
    pub(super) fn new(patterns: Vec<Pattern>) -> Self {
        Self { known: Vec::new(), patterns }
    }

    /// Whether it replaces nothing.
    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && self.patterns.is_empty()
    }

    /// Replaces a value from now on.
    pub fn add(&mut self, value: &str, stand_in: &str) {
        if value.trim().is_empty() || self.known.iter().any(|known| known.value == value) {
            return;
        }
        let respelt = (value.len() <= LONGEST_RESPELT).then(|| Regex::new(&spellings(value)).ok());
        let (spellings, stand_in) = (respelt.flatten(), stand_in.to_owned());
        let at = self.known.partition_point(|known| known.value.len() > value.len());
        self.known.insert(at, Known { value: value.to_owned(), spellings, stand_in });
    }

    /// A text without secrets.
    pub fn text(&self, text: &str) -> String {
        let text = self.known.iter().fold(text.to_owned(), |text, known| known.replace(&text));
        self.patterns.iter().fold(text, |text, pattern| pattern.replace(&text))
    }

    /// Whether a text holds a secret.
    pub fn finds(&self, text: &str) -> bool {
        self.text(text) != text
    }

    /// Replaces secrets in every text, key and number of a page's data.
    pub fn data(&self, value: &mut Value) {
        match value {
            _ if self.is_empty() => {}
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

    /// Replaces secrets in the texts of one of pwg's own types, as JSON, and keeps its shape.
    pub fn texts(&self, value: &mut Value) {
        match value {
            _ if self.is_empty() => {}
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

    /// The same, for the type itself.
    pub fn clean<T: Serialize + DeserializeOwned>(&self, item: &mut T) -> Result<(), SecretError> {
        if !self.is_empty() {
            let mut value = serde_json::to_value(&*item).map_err(|_| SecretError::Garbles)?;
            self.texts(&mut value);
            *item = serde_json::from_value(value).map_err(|_| SecretError::Garbles)?;
        }
        Ok(())
    }

    /// A change as it may be stored.
    pub fn change<'a>(&self, change: &'a Change) -> Result<Cow<'a, Change>, SecretError> {
        if self.is_empty() {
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
}

impl Known {
    fn replace(&self, text: &str) -> String {
        // What has been replaced stays, even if the secret is a part of its own name.
        let parts = text.split(&self.stand_in).map(|part| match &self.spellings {
            Some(spellings) => {
                self.replace_cut(&spellings.replace_all(part, NoExpand(&self.stand_in)))
            }
            None => self.replace_cut(&part.replace(&self.value, &self.stand_in)),
        });
        parts.collect::<Vec<_>>().join(&self.stand_in)
    }

    /// Replaces what is left of the value where a long text was cut in the middle of it.
    fn replace_cut(&self, text: &str) -> String {
        let mend = |part: &str| {
            let before = part.strip_suffix('…')?;
            let starts =
                self.value.char_indices().skip(SHORTEST_START).map(|(at, _)| &self.value[..at]);
            let kept = starts.filter_map(|start| before.strip_suffix(start)).last()?;
            Some(format!("{kept}{}…", self.stand_in))
        };
        text.split_inclusive('…')
            .map(|part| mend(part).unwrap_or_else(|| part.to_owned()))
            .collect()
    }
}

/// A regular expression for a value in any case, escaped for a URL, JSON or HTML, or in base64.
fn spellings(value: &str) -> String {
    let mut source = "(?i)".to_owned();
    for c in value.trim().chars() {
        if c.is_ascii_alphanumeric() {
            source.push(c);
            continue;
        }
        let itself = if c.is_whitespace() {
            r"\s+|\+|\\[nrt]".to_owned()
        } else {
            regex::escape(&c.to_string())
        };
        let encoded: String =
            c.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
        // A page in a legacy encoding sends other bytes for it, or its number.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_found_however_it_is_spelt() {
        let mut redactor = Redactor::default();
        redactor.add("tide & \"moon\"/é7", "[secret:tide]");
        for spelt in [
            "TIDE & \"moon\"/É7",
            "tide+%26+%22moon%22%2F%C3%A97",
            "tide+%26+%22moon%22%2F%E97",
            r#"tide \u0026 \"moon\"\/\u00e97"#,
            "tide &amp; &quot;moon&#34;/é7",
            "dGlkZSAmICJtb29uIi/DqTc=",
        ] {
            assert_eq!(redactor.text(&format!("<{spelt}>")), "<[secret:tide]>", "{spelt}");
        }
        assert_eq!(redactor.text("at tide & \"mo…"), "at [secret:tide]…");
        assert_eq!(redactor.text("tide tables"), "tide tables");
    }

    #[test]
    fn replacing_twice_changes_nothing_more() {
        let mut redactor = Redactor::default();
        redactor.add("secret", "[secret:a]");
        assert_eq!(redactor.text(&redactor.text("my secret")), "my [secret:a]");
    }
}
