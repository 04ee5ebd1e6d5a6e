//! One language's words, read from its file in `words/`. `docs/ranking.md` describes the format.

use std::sync::OnceLock;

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

/// A word or phrase that expresses an intent.
pub struct Verb {
    pub words: Vec<String>,
    pub intent: Intent,
    /// Whether the words only suggest the intent, as "new" does, so any other verb takes priority.
    pub weak: bool,
}

/// A word or phrase for one concept.
pub struct Meaning {
    pub words: Vec<String>,
    /// The concept's name, which is the same in every language.
    pub name: &'static str,
    /// Whether only questions use these words: "colleague" finds "user", but not the reverse.
    pub cue: bool,
    /// Whether it is the first word of its line in the file, which is the most usual one.
    pub first: bool,
}

#[derive(Default)]
pub struct Language {
    pub stemmer: Option<Stemmer>,
    /// Whether the language writes compounds as one word.
    pub compounds: bool,
    /// Endings of plurals, each with that of the singular.
    pub plurals: Vec<(&'static str, &'static str)>,
    pub stop: Vec<String>,
    /// Stop words of one character, at which a run without spaces may be cut.
    pub particles: Vec<String>,
    pub filler: Vec<String>,
    /// Small words that turn a phrase's meaning round, as "off" and "not" do. Listed for English.
    pub contrasts: Vec<String>,
    /// Words that a phrase means the same without.
    pub slight: Vec<String>,
    /// Phrases that begin a question and say nothing of its goal, as "how do I" does.
    pub openings: Vec<Vec<String>>,
    /// Verbs that mean just the same.
    pub interchangeable: Vec<String>,
    /// The adverbs of commands that do not end in "ly".
    pub adverbs: Vec<String>,
    /// Words that say that a thing is the user's own.
    pub own: Vec<String>,
    /// Words that show the one before them to be a verb.
    pub articles: Vec<String>,
    pub verbs: Vec<Verb>,
    /// Words after which a question gives a value to enter, as "called" does.
    pub value: Vec<Vec<String>>,
    /// Words after which a question names the kind of its answer, as "which" does.
    pub question: Vec<Vec<String>>,
    pub meanings: Vec<Meaning>,
    /// The names of the meanings that are actions, formats and file formats. Listed for English.
    pub actions: Vec<&'static str>,
    pub formats: Vec<&'static str>,
    pub files: Vec<&'static str>,
}

const FILES: [(&str, &str); 10] = [
    ("en", include_str!("words/en.txt")),
    ("es", include_str!("words/es.txt")),
    ("de", include_str!("words/de.txt")),
    ("fr", include_str!("words/fr.txt")),
    ("pt", include_str!("words/pt.txt")),
    ("ja", include_str!("words/ja.txt")),
    ("it", include_str!("words/it.txt")),
    ("nl", include_str!("words/nl.txt")),
    ("ru", include_str!("words/ru.txt")),
    ("zh", include_str!("words/zh.txt")),
];

/// The code of every language, English first.
pub fn codes() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|file| file.0)
}

impl Language {
    /// The language with a code. Its file is read on first use.
    pub fn get(code: &str) -> Option<&'static Self> {
        static READ: [OnceLock<Option<Language>>; FILES.len()] =
            [const { OnceLock::new() }; FILES.len()];
        let at = codes().position(|own| own.eq_ignore_ascii_case(code))?;
        READ[at].get_or_init(|| Self::parse(FILES[at].1)).as_ref()
    }

    fn parse(text: &'static str) -> Option<Self> {
        let mut language = Self::default();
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
                ("particle", _) => language.particles = words(value),
                ("contrast", _) => language.contrasts = words(value),
                ("slight", _) => language.slight = words(value),
                ("opening", _) => language.openings = value.split(',').map(words).collect(),
                ("interchangeable", _) => language.interchangeable = words(value),
                ("adverb", _) => language.adverbs = words(value),
                ("own", _) => language.own = words(value),
                ("article", _) => language.articles = words(value),
                ("filler", _) => language.filler = words(value),
                (kind @ ("verb" | "hint"), intent) => {
                    let intent = serde_json::from_value(intent.into()).ok()?;
                    let verb = |phrase| Verb { words: words(phrase), intent, weak: kind == "hint" };
                    language.verbs.extend(value.split(',').map(verb));
                }
                ("value", _) => language.value = value.split(',').map(words).collect(),
                ("question", _) => language.question = value.split(',').map(words).collect(),
                ("actions", _) => language.actions = value.split(' ').collect(),
                ("formats", _) => language.formats = value.split(' ').collect(),
                ("files", _) => language.files = value.split(' ').collect(),
                ("same", name) => {
                    for (side, cue) in value.split('|').zip([false, true]) {
                        let meaning = |(at, phrase)| Meaning {
                            words: words(phrase),
                            name,
                            cue,
                            first: at == 0,
                        };
                        language.meanings.extend(side.split(',').enumerate().map(meaning));
                    }
                }
                _ => return None,
            }
        }
        Some(language)
    }

    /// Every word in the file.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        let verbs = self.verbs.iter().flat_map(|verb| &verb.words);
        let meanings = self.meanings.iter().flat_map(|meaning| &meaning.words);
        self.stop.iter().chain(&self.filler).chain(verbs).chain(meanings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_parses_and_has_every_intent() {
        for code in codes() {
            let language = Language::get(code).unwrap();
            for verb in &Language::get("en").unwrap().verbs {
                let has = language.verbs.iter().any(|own| own.intent == verb.intent && !own.weak);
                assert!(has, "{code} lacks {:?}", verb.intent);
            }
            assert!(language.meanings.iter().all(|meaning| !meaning.words.is_empty()), "{code}");
        }
    }

    #[test]
    fn every_meaning_is_named_in_english() {
        let english = Language::get("en").unwrap();
        let used = codes().flat_map(|code| &Language::get(code).unwrap().meanings).map(|m| &m.name);
        for name in used.chain(&english.actions).chain(&english.formats).chain(&english.files) {
            assert!(english.meanings.iter().any(|known| known.name == *name), "{name}");
        }
    }
}
