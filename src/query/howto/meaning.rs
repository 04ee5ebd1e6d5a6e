//! What the sentence encoder adds to a goal: words of like meaning, and likeness to whole labels.

use std::collections::HashMap;

use super::gather::Candidate;
use super::goal::Goal;
use super::sayings::{self, EmbeddingError};
use super::texts::Hit;
use crate::encoder::{Encoder, Vector};
use crate::query::terms::Fit;
use crate::store::{Graph, TextSources};

/// How many of the site's texts bring their controls and screens in as candidates.
const TEXTS: usize = 20;

/// How many of the site's words may stand for one of the goal's.
const WORDS: usize = 2;

/// How like a word of the goal such a word must be.
const NEAR: f64 = 0.55;

pub struct Meaning {
    /// What says the texts that are most like the goal.
    pub nearest: TextSources,
    /// For each text of the site, how like it is to the goal, and then to each of the goal's terms.
    likenesses: HashMap<String, (f64, Vec<f64>)>,
}

/// How like a candidate is to a goal, from about 0 for an average text of the site to 1.
pub struct Likeness {
    /// The candidate's text that is most like the goal.
    pub text: String,
    pub whole: f64,
    /// How like that text is to the goal's words that the candidate lacks.
    pub rest: f64,
    /// Whether that text is more than the name of a thing.
    pub says_more: bool,
}

impl Likeness {
    /// Whether it makes an answer of a candidate that holds this share of the goal's words, and
    /// perhaps its object. "Refund a rental" is very like "End a rental", but only for the word
    /// that they share, so likeness to the whole is never enough alone.
    pub fn is_enough(&self, coverage: f64, has_object: bool) -> bool {
        let explains = |whole, rest| self.whole >= whole && self.rest >= rest;
        explains(0.55, 0.35)
            || (coverage >= 0.5 && explains(0.42, 0.28))
            || (self.says_more && coverage >= 0.6 && self.whole >= 0.46)
            || (self.says_more && has_object && coverage >= 0.27 && self.whole >= 0.43)
    }
}

impl Meaning {
    /// Encodes a goal, and lets the site's words of like meaning stand for its terms. None if no
    /// model is in use, or it does not know the language.
    pub fn read(graph: &Graph, goal: &mut Goal) -> Result<Option<Self>, EmbeddingError> {
        let Some(folder) = graph.model() else { return Ok(None) };
        let encoder = Encoder::load(folder)?;
        if !encoder.is_multilingual() && !goal.lexicon.is_english() {
            return Ok(None);
        }
        let site = sayings::vectors(graph, &encoder)?;
        let text = goal.text.chars().take(400).collect::<String>().to_lowercase();
        let asked = [&text].into_iter().chain(goal.terms.iter().map(|term| &term.word));
        let asked = encoder.encode(&Vec::from_iter(asked.map(String::as_str)))?;
        let rows = Vec::from_iter(asked.iter().map(|vector| likenesses(vector, &site.vectors)));
        let Some((whole, by_term)) = rows.split_first() else { return Ok(None) };
        let texts = Vec::from_iter(&site.texts);
        let best = |row: &[f64], wanted: fn(&TextSources) -> bool, count| {
            let mut all = Vec::from_iter((0..texts.len()).filter(|&at| wanted(texts[at].1)));
            all.sort_by(|&a, &b| row[b].total_cmp(&row[a]));
            all.truncate(count);
            all
        };

        for (at, row) in by_term.iter().enumerate() {
            // The lexicon knows better what else a word of its own can be called.
            let term = &goal.terms[at];
            if term.sense.synonyms.is_empty() && !term.filler && term.is_absent() {
                let near = best(row, |sayers| sayers.word, WORDS).into_iter();
                let near = near.filter(|&word| row[word] >= NEAR);
                goal.terms[at].add(Fit::Near, near.map(|word| texts[word].0.as_str()));
            }
        }
        let mut nearest = TextSources::default();
        for at in best(whole, |one| one.controls.len() + one.screens.len() > 0, TEXTS) {
            nearest.controls.extend(texts[at].1.controls.iter().cloned());
            nearest.screens.extend(texts[at].1.screens.iter().cloned());
        }
        let column = |at: usize| (whole[at], by_term.iter().map(|row| row[at]).collect());
        let likenesses = site.texts.into_keys().enumerate().map(|(at, text)| (text, column(at)));
        Ok(Some(Self { nearest, likenesses: likenesses.collect() }))
    }

    /// None if no text of the candidate was encoded.
    pub fn likeness(
        &self,
        goal: &Goal,
        candidate: &Candidate<'_>,
        hits: &[Option<Hit<'_>>],
    ) -> Option<Likeness> {
        let lacking = (0..hits.len()).filter(|&at| hits[at].is_none() && !goal.terms[at].filler);
        let lacking = Vec::from_iter(lacking);
        let texts = [
            (candidate.control.map(sayings::of_control), 1.0),
            (candidate.opens.map(sayings::of_screen), 0.97),
            (candidate.opens.map(sayings::of_fields), 0.85),
        ];
        let texts = texts
            .into_iter()
            .flat_map(|(texts, worth)| texts.into_iter().flatten().map(move |text| (text, worth)));
        let all = texts.filter_map(|(text, worth)| {
            let (whole, terms) = self.likenesses.get(&text)?;
            let rest = lacking.iter().map(|&at| terms[at]).reduce(f64::max).unwrap_or(*whole);
            let says_more = text.contains(' ');
            Some(Likeness { says_more, text, whole: whole * worth, rest })
        });
        all.max_by(|a, b| a.whole.total_cmp(&b.whole))
    }
}

/// The cosine of one vector with each of some, scaled so that their mean is 0. Models differ in how
/// alike they find unrelated texts.
fn likenesses(one: &Vector, all: &[Vector]) -> Vec<f64> {
    let cosine = |other: &Vector| f64::from(one.iter().zip(other).map(|(a, b)| a * b).sum::<f32>());
    let cosines = Vec::from_iter(all.iter().map(cosine));
    // A small site says too little about what is usual.
    let mean = (cosines.iter().sum::<f64>() + 20.0 * 0.2) / (cosines.len() as f64 + 20.0);
    cosines.into_iter().map(|cosine| (cosine - mean) / (1.0 - mean)).collect()
}
