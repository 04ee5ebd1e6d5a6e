//! How well a few words describe a control or a state.

use crate::lexicon::Lexicon;

/// The similarity from which a word counts as a misspelling of another.
const NEARLY: f64 = 0.8;

/// A description, as words with their synonyms.
pub struct Description {
    lexicon: Lexicon,
    words: Vec<Word>,
}

struct Word {
    text: String,
    synonyms: Vec<&'static String>,
    /// Verbs of the same intent. They are not stemmed, or "settings" would match "set up".
    verbs: Vec<&'static str>,
}

impl Description {
    pub fn new(text: &str) -> Self {
        let lexicon = Lexicon::new(&[], text);
        let mut words = lexicon.words(text);
        if !words.iter().all(|word| lexicon.is_stop(word)) {
            words.retain(|word| !lexicon.is_stop(word));
        }
        let with_synonyms = |word: String| {
            let alone = std::slice::from_ref(&word);
            let senses = lexicon.sense(alone).synonyms.into_iter().filter(|words| words.len() == 1);
            let verbs = lexicon.verb(alone).map(|verb| lexicon.verb_words(verb.intent));
            Word {
                synonyms: senses.flatten().collect(),
                verbs: verbs.unwrap_or_default(),
                text: word,
            }
        };
        let words = words.into_iter().map(with_synonyms).collect();
        Self { lexicon, words }
    }

    /// Scores weighted texts from 0 to 1, by how many of the description's words they contain. The
    /// first text is the name, and words in it that were not asked for lower the score.
    pub fn fit(&self, texts: &[(&str, f64)]) -> f64 {
        let texts: Vec<_> =
            texts.iter().map(|(text, weight)| (self.lexicon.words(text), weight)).collect();
        let said = self.words.iter().map(|word| {
            let found = texts.iter().flat_map(|(own, weight)| {
                own.iter().map(|own| self.similarity(word, own) * **weight)
            });
            found.fold(0.0, f64::max)
        });
        let said = said.sum::<f64>() / self.words.len().max(1) as f64;
        let name = texts.first().map_or(&[][..], |(name, _)| name);
        let asked = name
            .iter()
            .filter(|own| self.words.iter().any(|word| self.similarity(word, own) > 0.0));
        let fit = said * (0.75 + 0.25 * asked.count() as f64 / name.len().max(1) as f64);
        (fit * 100.0).round() / 100.0
    }

    fn similarity(&self, Word { text: word, synonyms, verbs }: &Word, own: &str) -> f64 {
        if word == own {
            1.0
        } else if self.lexicon.same_stem(word, own) {
            0.9
        } else if verbs.contains(&own)
            || synonyms.iter().any(|synonym| self.lexicon.same_stem(synonym, own))
        {
            0.7
        } else if word.len() < 4 || word.contains(char::is_numeric) {
            0.0
        } else if own.contains(word.as_str())
            || (word.len().abs_diff(own.len()) < 3
                && strsim::normalized_damerau_levenshtein(word, own) >= NEARLY)
        {
            0.6
        } else {
            0.0
        }
    }
}
