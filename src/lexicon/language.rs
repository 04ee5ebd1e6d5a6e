//! One language's words, read from its file in `words/`. `docs/queries.md` describes the format.

use std::sync::LazyLock;

use frostem::Stemmer;
use serde::Deserialize;

use super::words;

/// What a person wants done, or what a control does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Intent {
    Create,
    Edit,
    Delete,
    Download,
    Upload,
    View,
    Search,
    SignIn,
    SignOut,
    SignUp,
}

/// Words that say an intent.
pub struct Verb {
    pub words: Vec<String>,
    pub intent: Intent,
    /// Whether they only suggest it, as "new" does, and so yield to any other verb.
    pub weak: bool,
}

#[derive(Default)]
pub struct Language {
    pub code: &'static str,
    pub stemmer: Option<Stemmer>,
    /// Whether it writes compounds as one word.
    pub compounds: bool,
    /// Endings of plurals, each with that of the singular.
    pub plurals: Vec<(&'static str, &'static str)>,
    pub stop: Vec<String>,
    pub filler: Vec<String>,
    pub verbs: Vec<Verb>,
    /// Words with the name of their meaning, which is the same in every language.
    pub meanings: Vec<(String, &'static str)>,
}

const FILES: [(&str, &str); 6] = [
    ("en", include_str!("words/en.txt")),
    ("es", include_str!("words/es.txt")),
    ("de", include_str!("words/de.txt")),
    ("fr", include_str!("words/fr.txt")),
    ("pt", include_str!("words/pt.txt")),
    ("ja", include_str!("words/ja.txt")),
];

/// Every language, English first.
pub static LANGUAGES: LazyLock<Vec<Language>> =
    LazyLock::new(|| FILES.iter().filter_map(|(code, text)| Language::parse(code, text)).collect());

impl Language {
    fn parse(code: &'static str, text: &'static str) -> Option<Self> {
        let mut language = Self { code, ..Self::default() };
        for line in text.lines() {
            let (key, value) = line.split_once(": ")?;
            match key.split_once(' ').unwrap_or((key, "")) {
                ("stemmer", _) => language.stemmer = Some(Stemmer::try_from_name(value).ok()?),
                ("compounds", _) => language.compounds = value == "yes",
                ("plural", _) => {
                    let rules = value.split(' ').map(|rule| rule.split_once('>'));
                    language.plurals = rules.collect::<Option<_>>()?;
                }
                ("stop", _) => language.stop = words(value),
                ("filler", _) => language.filler = words(value),
                (kind @ ("verb" | "hint"), intent) => {
                    let intent = serde_json::from_value(intent.into()).ok()?;
                    let verb = |phrase| Verb { words: words(phrase), intent, weak: kind == "hint" };
                    language.verbs.extend(value.split(',').map(verb));
                }
                ("same", name) => {
                    language.meanings.extend(words(value).into_iter().map(|w| (w, name)))
                }
                _ => return None,
            }
        }
        Some(language)
    }

    /// Every word in the file.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        let verbs = self.verbs.iter().flat_map(|verb| &verb.words);
        let meanings = self.meanings.iter().map(|(word, _)| word);
        self.stop.iter().chain(&self.filler).chain(verbs).chain(meanings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_parses_and_has_every_intent() {
        assert_eq!(LANGUAGES.len(), FILES.len());
        for language in LANGUAGES.iter() {
            for verb in &LANGUAGES[0].verbs {
                let has = language.verbs.iter().any(|own| own.intent == verb.intent && !own.weak);
                assert!(has, "{} lacks {:?}", language.code, verb.intent);
            }
        }
    }

    #[test]
    fn every_meaning_is_named_in_english() {
        for (_, name) in LANGUAGES.iter().flat_map(|language| &language.meanings) {
            assert!(LANGUAGES[0].meanings.iter().any(|(_, known)| known == name), "{name}");
        }
    }
}
