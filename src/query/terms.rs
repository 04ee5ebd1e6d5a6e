//! The words of a question, and the words of a site that can stand for them.

use std::collections::HashMap;

use crate::lexicon::{Lexicon, is_unspaced};
use crate::store::{Graph, Index, StoreError, query_file};

/// The most words of a question that count. Each has a bit in a [`Mask`], and the verb the last.
const MAX_TERMS: usize = 24;

/// A set of terms, by position.
pub type Mask = u32;

/// How a site's word stands for a question's, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    Inflected,
    Part,
    Typo,
    Synonym,
}

impl Fit {
    pub fn value(self) -> f64 {
        match self {
            Self::Exact => 1.0,
            Self::Inflected => 0.96,
            Self::Part | Self::Typo => 0.78,
            Self::Synonym => 0.68,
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
    variants: HashMap<String, Fit>,
}

/// The lexicon for a question to a site.
pub fn lexicon_for(graph: &Graph, question: &str) -> Result<Lexicon, StoreError> {
    let rows = graph.select(query_file!("languages"), &[])?;
    Ok(Lexicon::new(&Vec::from_iter(rows.iter().map(|row| row.text("language"))), question))
}

/// Makes terms of a question's words. `vocabulary` is the site's words.
pub fn terms(lexicon: &Lexicon, words: &[String], vocabulary: &[&str]) -> Vec<Term> {
    let mut terms: Vec<Term> = Vec::new();
    for word in words.iter().take(MAX_TERMS) {
        let whole = Term::new(lexicon, word, vocabulary);
        let parts = if whole.variants.is_empty() { whole.split(lexicon, vocabulary) } else { None };
        for term in parts.unwrap_or_else(|| vec![whole]) {
            if terms.len() < MAX_TERMS && terms.iter().all(|other| other.word != term.word) {
                terms.push(term);
            }
        }
    }
    terms
}

impl Term {
    fn new(lexicon: &Lexicon, word: &str, vocabulary: &[&str]) -> Self {
        let mut variants = HashMap::new();
        let mut gather = |fit, fits: &dyn Fn(&str) -> bool| {
            for own in vocabulary.iter().filter(|own| fits(own)) {
                variants.entry((*own).to_owned()).or_insert(if *own == word {
                    Fit::Exact
                } else {
                    fit
                });
            }
            variants.is_empty()
        };
        let mut absent = gather(Fit::Inflected, &|own| lexicon.same_stem(word, own));
        if is_unspaced(word) {
            absent = gather(Fit::Part, &|own| own.contains(word));
        } else if absent || lexicon.has_compounds() {
            absent = gather(Fit::Part, &|own| is_part(word, own));
        }
        if absent && !lexicon.knows(word) {
            gather(Fit::Typo, &|own| is_typo(word, own));
        }
        for synonym in lexicon.synonyms(word) {
            gather(Fit::Synonym, &|own| lexicon.same_stem(synonym, own));
        }
        Self { word: word.to_owned(), weight: 1.0, filler: lexicon.is_filler(word), variants }
    }

    /// The two words of a compound that the site writes apart.
    fn split(&self, lexicon: &Lexicon, vocabulary: &[&str]) -> Option<Vec<Self>> {
        let unspaced = is_unspaced(&self.word);
        let least = if unspaced { 2 } else { 4 };
        let is_word = |part: &str| {
            let stands =
                |own: &&str| lexicon.same_stem(part, own) || (unspaced && own.contains(part));
            part.chars().count() >= least && (lexicon.knows(part) || vocabulary.iter().any(stands))
        };
        let mut cuts = self.word.char_indices().take(32).map(|(at, _)| self.word.split_at(at));
        let (head, tail) = cuts.find(|(head, tail)| is_word(head) && is_word(tail))?;
        Some([head, tail].map(|part| Self::new(lexicon, part, vocabulary)).into())
    }

    /// How a word of the site stands for this one.
    pub fn fit(&self, word: &str) -> Option<Fit> {
        if word == self.word {
            return Some(Fit::Exact);
        }
        let within = || (is_unspaced(word) && word.contains(&self.word)).then_some(Fit::Part);
        self.variants.get(word).copied().or_else(within)
    }

    /// The best fit among some words, and the word that has it.
    pub fn best<'w>(&self, words: &'w [String]) -> Option<(Fit, &'w str)> {
        words.iter().filter_map(|word| Some((self.fit(word)?, word.as_str()))).min()
    }

    /// The ids in an index that hold the term.
    pub fn postings(&self, graph: &Graph, index: Index) -> Result<Vec<String>, StoreError> {
        graph.postings(index, self.variants.keys().map(String::as_str))
    }

    /// Sets the weight, given that `holders` of the site's `states` hold the term.
    pub fn weigh(&mut self, holders: usize, states: usize) {
        let rarity = 1.0 - (holders as f64 + 1.0).ln() / (states.max(holders) as f64 + 2.0).ln();
        self.weight = match self.filler {
            true => 0.2,
            false if self.variants.is_empty() => 2.2,
            false => 1.0 + rarity,
        };
    }
}

/// Whether `word` begins or ends the longer `compound`.
fn is_part(word: &str, compound: &str) -> bool {
    word.len() >= 4
        && compound.len() >= word.len() + 3
        && (compound.starts_with(word) || compound.ends_with(word))
        && word.chars().all(char::is_alphabetic)
}

/// Whether `typed` is likely a slip for `word`. In a short word a changed letter makes another
/// word too often, so only a dropped, added or swapped one counts. Numbers must be exact.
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

/// Which terms each of some states or controls holds.
#[derive(Default)]
pub struct Holders {
    /// The terms, and how early the holder was listed.
    masks: HashMap<String, (Mask, usize)>,
}

impl Holders {
    pub fn add(&mut self, mask: Mask, ids: Vec<String>) {
        for (position, id) in ids.into_iter().enumerate() {
            let entry = self.masks.entry(id).or_insert((0, position));
            *entry = (entry.0 | mask, entry.1.min(position));
        }
    }

    pub fn mask(&self, id: &str) -> Mask {
        self.masks.get(id).map_or(0, |entry| entry.0)
    }

    /// The `count` holders with the highest positive value. Ties go to those crawled first.
    pub fn best(&self, count: usize, value: impl Fn(&str, Mask) -> f64) -> Vec<&str> {
        let valued = self
            .masks
            .iter()
            .map(|(id, &(mask, position))| (value(id, mask), position, id.as_str()));
        let mut all: Vec<_> = valued.filter(|entry| entry.0 > 0.0).collect();
        all.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| (a.1, a.2).cmp(&(b.1, b.2))));
        all.into_iter().take(count).map(|entry| entry.2).collect()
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
