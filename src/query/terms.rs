//! The words of a question, and the words of a site that can stand for them.

use std::collections::{HashMap, HashSet};

use crate::lexicon::{Lexicon, Sense, is_unspaced};
use crate::store::{Graph, Index, StoreError, query_file};

/// The most characters and words of a question that are read.
const MAX_CHARACTERS: usize = 2000;
const MAX_WORDS: usize = 60;

/// The most words of a question that count. Each has a bit in a [`Mask`], and the verb the last.
const MAX_TERMS: usize = 24;

/// How many first letters two words must share to count as related.
const SHARED_PREFIX: usize = 7;

/// A set of terms, by position.
pub type Mask = u32;

/// How a site's word matches a question's word, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    Inflected,
    Part,
    Typo,
    Synonym,
    /// Similar in meaning, according to the sentence encoder.
    Near,
}

impl Fit {
    pub fn value(self) -> f64 {
        match self {
            Self::Exact => 1.0,
            Self::Inflected => 0.96,
            Self::Part | Self::Typo => 0.78,
            Self::Synonym => 0.76,
            Self::Near => 0.66,
        }
    }
}

/// A word of a question.
pub struct Term {
    pub word: String,
    /// How much it counts: more when it is rare on the site, and most when it is absent.
    pub weight: f64,
    /// Whether it says so little that an answer may lack it.
    pub filler: bool,
    pub sense: Sense,
    variants: HashMap<String, Fit>,
    /// The phrases of several words that match it, if the site has each of their words.
    phrases: Vec<(Fit, Vec<String>)>,
}

/// A site's words, sorted.
pub struct Vocabulary<'w>(pub Vec<&'w str>);

impl<'w> Vocabulary<'w> {
    /// From sorted runs of words, a word to a line.
    pub fn new(lists: &'w str) -> Self {
        let mut words: Vec<_> = lists.lines().collect();
        words.sort();
        words.dedup();
        Self(words)
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.binary_search(&word).is_ok()
    }

    /// The words that begin with the same `count` bytes as this one.
    fn with_prefix(&self, word: &str, count: usize) -> &[&'w str] {
        let prefix = &word.as_bytes()[..count.min(word.len())];
        let rest = &self.0[self.0.partition_point(|own| own.as_bytes() < prefix)..];
        &rest[..rest.partition_point(|own| own.as_bytes().starts_with(prefix))]
    }

    fn forms(&self, lexicon: &Lexicon, word: &str) -> Vec<&'w str> {
        // No inflection changes a digit, and a site can have a million codes that begin alike.
        let same_digits = |own: &str| {
            own.bytes().filter(u8::is_ascii_digit).eq(word.bytes().filter(u8::is_ascii_digit))
        };
        let alike = self.with_prefix(word, 2).iter().copied();
        alike.filter(|own| same_digits(own) && lexicon.same_stem(word, own)).collect()
    }
}

/// The lexicon for a question to a site.
pub fn lexicon_for(graph: &Graph, question: &str) -> Result<Lexicon, StoreError> {
    let rows = graph.select(query_file!("languages"), &[])?;
    Ok(Lexicon::new(&rows.iter().map(|row| row.text("language")).collect::<Vec<_>>(), question))
}

/// Whether a site's pages are in English, as far as they say.
pub fn is_english(graph: &Graph) -> Result<bool, StoreError> {
    Ok(lexicon_for(graph, "")?.is_english())
}

/// Makes terms of a question's words, less the stop words. A known phrase makes one term.
pub fn terms(lexicon: &Lexicon, words: &[String], vocabulary: &Vocabulary<'_>) -> Vec<Term> {
    let mut terms: Vec<Term> = Vec::new();
    let mut rest = words;
    while !rest.is_empty() && terms.len() < MAX_TERMS {
        let (phrase, after) = rest.split_at(lexicon.phrase_length(rest).unwrap_or(1));
        rest = after;
        if matches!(phrase, [word] if lexicon.is_stop(word)) {
            continue;
        }
        let whole = Term::new(lexicon, phrase, vocabulary);
        let parts = if whole.is_absent() { whole.split(lexicon, vocabulary) } else { None };
        for term in parts.unwrap_or_else(|| vec![whole]) {
            if terms.len() < MAX_TERMS && terms.iter().all(|other| other.word != term.word) {
                terms.push(term);
            }
        }
    }
    terms
}

/// The words of a question, as far as it is read.
pub fn question_words(lexicon: &Lexicon, question: &str) -> Vec<String> {
    let mut words = lexicon.words(&question.chars().take(MAX_CHARACTERS).collect::<String>());
    words.truncate(MAX_WORDS);
    words
}

/// The warning to show if part of a question is ignored.
pub fn overflow(lexicon: &Lexicon, question: &str) -> Option<String> {
    let has_many_words = || {
        let words = lexicon.words(question);
        let telling: HashSet<_> = words.iter().filter(|word| !lexicon.is_stop(word)).collect();
        words.len() > MAX_WORDS || telling.len() > MAX_TERMS
    };
    (question.chars().nth(MAX_CHARACTERS).is_some() || has_many_words())
        .then(|| "the question is over the limit, so only its first words count; shorten it".into())
}

impl Term {
    pub fn new(lexicon: &Lexicon, phrase: &[String], vocabulary: &Vocabulary<'_>) -> Self {
        let word = phrase.join(" ");
        let mut term = Self {
            weight: 1.0,
            filler: lexicon.is_filler(&word),
            sense: lexicon.sense(phrase),
            variants: HashMap::new(),
            phrases: Vec::new(),
            word: word.clone(),
        };
        term.add_phrase(Fit::Inflected, lexicon, phrase, vocabulary);
        if phrase.len() == 1 {
            let all = vocabulary.0.iter().copied();
            if is_unspaced(&word) {
                term.add(Fit::Part, all.filter(|own| own.contains(&word)));
            } else if (term.is_absent() && !lexicon.knows(&word)) || lexicon.has_compounds() {
                // Where compounds are rare, the rest must be a word too: "category" holds no "gory".
                let is_word =
                    |rest| lexicon.has_compounds() || lexicon.knows(rest) || vocabulary.has(rest);
                term.add(Fit::Part, all.filter(|own| rest_of(own, &word).is_some_and(is_word)));
            }
            let related = vocabulary.with_prefix(&word, SHARED_PREFIX).iter().copied();
            term.add(Fit::Part, related.filter(|own| is_related(&word, own)));
            if term.is_absent() && !lexicon.knows(&word) {
                let alike = vocabulary.with_prefix(&word, 1).iter().copied();
                term.add(Fit::Typo, alike.filter(|own| is_typo(&word, own)));
            }
        }
        for synonym in term.sense.synonyms.clone() {
            term.add_phrase(Fit::Synonym, lexicon, synonym, vocabulary);
        }
        term
    }

    /// Adds words of the site that match this term. A word that matches already keeps its fit.
    pub fn add<'w>(&mut self, fit: Fit, words: impl IntoIterator<Item = &'w str>) {
        for word in words {
            self.variants.entry(word.to_owned()).or_insert(fit);
        }
    }

    fn add_phrase(
        &mut self,
        fit: Fit,
        lexicon: &Lexicon,
        phrase: &[String],
        site: &Vocabulary<'_>,
    ) {
        let Some((last, first)) = phrase.split_last() else { return };
        if first.is_empty() {
            self.add(fit, site.forms(lexicon, last));
        } else if first.iter().all(|word| site.has(word)) {
            let forms = site.forms(lexicon, last).into_iter();
            self.phrases.extend(forms.map(|last| (fit, [first, &[last.to_owned()]].concat())));
        }
    }

    /// Whether no word of the site matches it.
    pub fn is_absent(&self) -> bool {
        self.variants.is_empty() && self.phrases.is_empty()
    }

    /// The two words of a compound that the site writes apart.
    fn split(&self, lexicon: &Lexicon, vocabulary: &Vocabulary<'_>) -> Option<Vec<Self>> {
        if lexicon.knows(&self.word) {
            return None;
        }
        let unspaced = is_unspaced(&self.word);
        let least = if unspaced { 2 } else { 4 };
        let is_word = |part: &str| {
            let within = || unspaced && vocabulary.0.iter().any(|own| own.contains(part));
            part.chars().count() >= least
                && (lexicon.knows(part) || !vocabulary.forms(lexicon, part).is_empty() || within())
        };
        let mut cuts = self.word.char_indices().take(32).map(|(at, _)| self.word.split_at(at));
        let (head, tail) = cuts.find(|(head, tail)| is_word(head) && is_word(tail))?;
        Some([head, tail].map(|part| Self::new(lexicon, &[part.to_owned()], vocabulary)).into())
    }

    /// How a word of the site matches this term.
    pub fn fit(&self, word: &str) -> Option<Fit> {
        if word == self.word {
            return Some(Fit::Exact);
        }
        let within = || (is_unspaced(word) && word.contains(&self.word)).then_some(Fit::Part);
        self.variants.get(word).copied().or_else(within)
    }

    /// The best fit among some words, and the word that has it.
    pub fn best<'w>(&self, words: &'w [String]) -> Option<(Fit, &'w str)> {
        let phrases = self.phrases.iter().filter_map(|(fit, phrase)| {
            let found = words.windows(phrase.len()).find(|own| own == phrase)?;
            Some((*fit, longest(found)))
        });
        words.iter().filter_map(|word| Some((self.fit(word)?, word.as_str()))).chain(phrases).min()
    }

    /// Whether `word`, one of `words`, matches this term alone or as part of a phrase.
    pub fn covers(&self, words: &[String], word: &str) -> bool {
        let holds = |(_, phrase): &(Fit, Vec<String>)| {
            phrase.iter().any(|own| own == word) && words.windows(phrase.len()).any(|w| w == phrase)
        };
        self.fit(word).is_some() || self.phrases.iter().any(holds)
    }

    /// The ids in an index that hold the term, or the longest word of one of its phrases.
    pub fn postings(&self, graph: &Graph, index: Index) -> Result<Vec<String>, StoreError> {
        let phrases = self.phrases.iter().map(|(_, phrase)| longest(phrase));
        graph.postings(index, self.variants.keys().map(String::as_str).chain(phrases))
    }

    /// Sets the weight, given that `holders` of the site's `states` hold the term.
    pub fn weigh(&mut self, holders: usize, states: usize) {
        let rarity = 1.0 - (holders as f64 + 1.0).ln() / (states.max(holders) as f64 + 2.0).ln();
        self.weight = if self.filler {
            0.2
        } else if self.is_absent() {
            2.0
        } else {
            1.0 + rarity
        };
    }
}

fn longest(words: &[String]) -> &str {
    words.iter().max_by_key(|word| word.len()).map_or("", String::as_str)
}

/// Whether two long words differ only in a short ending, as "delivered" and "delivery" do.
fn is_related(a: &str, b: &str) -> bool {
    let shared = a.chars().zip(b.chars()).take_while(|(x, y)| x == y && x.is_alphabetic()).count();
    shared >= SHARED_PREFIX
        && [a, b]
            .iter()
            .all(|word| word.len() <= shared + 3 && word.chars().all(char::is_alphabetic))
}

/// The rest of a longer `compound` after removing `word` from its start or end.
fn rest_of<'c>(compound: &'c str, word: &str) -> Option<&'c str> {
    let rest = compound.strip_prefix(word).or_else(|| compound.strip_suffix(word))?;
    (word.len() >= 4 && rest.len() >= 3 && word.chars().all(char::is_alphabetic)).then_some(rest)
}

/// Whether `typed` is likely a typo for `word`. In a short word a changed letter makes another word
/// too often, so only a dropped, added or swapped one counts. Numbers must be exact.
fn is_typo(typed: &str, word: &str) -> bool {
    let (length, gap) = (typed.len().max(word.len()), typed.len().abs_diff(word.len()));
    if length < 4 || gap > 2 || typed.as_bytes().first() != word.as_bytes().first() {
        return false;
    }
    if is_unspaced(typed) || !typed.chars().chain(word.chars()).all(char::is_alphabetic) {
        return false;
    }
    match strsim::osa_distance(typed, word) {
        1 => length >= 7 || (gap == 1 && length >= 5) || strsim::levenshtein(typed, word) == 2,
        2 => length >= 10,
        _ => false,
    }
}

/// The share of a question's weight that a set of its terms has.
pub fn share(terms: &[Term], mask: Mask) -> f64 {
    weighted(terms, |position, _| f64::from(mask >> position & 1))
}

/// The mean of a value over a question's terms, by weight. With no terms it is 0.
pub fn weighted(terms: &[Term], value: impl Fn(usize, &Term) -> f64) -> f64 {
    let sum: f64 = terms.iter().enumerate().map(|(at, term)| term.weight * value(at, term)).sum();
    sum / terms.iter().map(|term| term.weight).sum::<f64>().max(f64::MIN_POSITIVE)
}
