//! Uses the sentence encoder to find words and whole labels that are similar to a goal.

use std::collections::HashMap;

use super::embeddings::{self, EmbeddingError};
use super::gather::Candidate;
use super::goal::ParsedGoal;
use super::texts::Hit;
use crate::encoder::{Encoder, Vector};
use crate::query::terms::Fit;
use crate::store::{Graph, TextSources};

/// How many of the site's texts bring their controls and states in as candidates.
const TEXTS: usize = 20;

/// How many of the site's words may stand for one of the goal's.
const WORDS: usize = 2;

/// The least similarity that such a word must have to the goal's word.
const NEAR: f64 = 0.55;

pub struct SemanticMatch {
    /// The controls and states whose texts are most similar to the goal.
    pub nearest: TextSources,
    /// For each text of the site, its similarity to the whole goal and to each of the goal's terms.
    similarities: HashMap<String, (f64, Vec<f64>)>,
}

/// How similar a candidate is to a goal, from about 0 for an average text of the site to 1.
pub struct Similarity {
    /// The candidate's text that is most similar to the goal.
    pub text: String,
    pub whole: f64,
    /// That text's highest similarity to a term of the goal that the candidate lacks.
    pub rest: f64,
    /// Whether that text has more than one word.
    pub is_phrase: bool,
}

impl Similarity {
    /// Whether the similarity makes an answer of a candidate with this share of the goal's words.
    /// "Refund a rental" is close to "End a rental" only because of the shared word, so similarity
    /// to the whole goal is never enough alone.
    pub fn is_enough(&self, coverage: f64, has_object: bool) -> bool {
        let explains = |whole, rest| self.whole >= whole && self.rest >= rest;
        explains(0.55, 0.35)
            || (coverage >= 0.5 && explains(0.42, 0.28))
            || (self.is_phrase && coverage >= 0.6 && self.whole >= 0.46)
            || (self.is_phrase && has_object && coverage >= 0.27 && self.whole >= 0.43)
    }
}

impl SemanticMatch {
    /// Encodes a goal, and adds the site's similar words to its terms. None if no model is in use,
    /// or the model does not know the language.
    pub fn read(graph: &Graph, goal: &mut ParsedGoal) -> Result<Option<Self>, EmbeddingError> {
        let Some(folder) = graph.model() else { return Ok(None) };
        let encoder = Encoder::load(folder)?;
        if !encoder.is_multilingual() && !goal.lexicon.is_english() {
            return Ok(None);
        }
        let site = embeddings::vectors(graph, &encoder)?;
        let text = goal.text.chars().take(400).collect::<String>().to_lowercase();
        let asked = [&text].into_iter().chain(goal.terms.iter().map(|term| &term.word));
        let asked = encoder.encode(&asked.map(String::as_str).collect::<Vec<_>>())?;
        let rows: Vec<_> = asked.iter().map(|vector| similarities(vector, &site.vectors)).collect();
        let Some((whole, by_term)) = rows.split_first() else { return Ok(None) };
        let texts = Vec::from_iter(&site.texts);
        let best = |row: &[f64], wanted: fn(&TextSources) -> bool, count| {
            let mut all: Vec<_> = (0..texts.len()).filter(|&at| wanted(texts[at].1)).collect();
            all.sort_by(|&a, &b| row[b].total_cmp(&row[a]));
            all.truncate(count);
            all
        };

        for (at, row) in by_term.iter().enumerate() {
            // A word that the lexicon knows keeps the lexicon's synonyms, which are more reliable.
            let term = &goal.terms[at];
            if term.sense.synonyms.is_empty() && !term.filler && term.is_absent() {
                let near = best(row, |sources| sources.word, WORDS).into_iter();
                let near = near.filter(|&word| row[word] >= NEAR);
                goal.terms[at].add(Fit::Near, near.map(|word| texts[word].0.as_str()));
            }
        }
        let mut nearest = TextSources::default();
        for at in best(whole, |one| one.controls.len() + one.states.len() > 0, TEXTS) {
            nearest.controls.extend(texts[at].1.controls.iter().cloned());
            nearest.states.extend(texts[at].1.states.iter().cloned());
        }
        let column = |at: usize| (whole[at], by_term.iter().map(|row| row[at]).collect());
        let similarities = site.texts.into_keys().enumerate().map(|(at, text)| (text, column(at)));
        Ok(Some(Self { nearest, similarities: similarities.collect() }))
    }

    /// None if no text of the candidate was encoded.
    pub fn similarity(
        &self,
        goal: &ParsedGoal,
        candidate: &Candidate<'_>,
        hits: &[Option<Hit<'_>>],
    ) -> Option<Similarity> {
        let lacking = (0..hits.len()).filter(|&at| hits[at].is_none() && !goal.terms[at].filler);
        let lacking = Vec::from_iter(lacking);
        let texts = [
            (candidate.control.map(embeddings::of_control), 1.0),
            (candidate.opens.map(embeddings::of_state), 0.97),
            (candidate.opens.map(embeddings::of_fields), 0.85),
        ];
        let texts = texts
            .into_iter()
            .flat_map(|(texts, worth)| texts.into_iter().flatten().map(move |text| (text, worth)));
        let all = texts.filter_map(|(text, worth)| {
            let (whole, terms) = self.similarities.get(&text)?;
            let rest = lacking.iter().map(|&at| terms[at]).reduce(f64::max).unwrap_or(*whole);
            let is_phrase = text.contains(' ');
            Some(Similarity { is_phrase, text, whole: whole * worth, rest })
        });
        all.max_by(|a, b| a.whole.total_cmp(&b.whole))
    }
}

/// The cosine of one vector with each of some, scaled so that their mean is 0. Models differ in how
/// alike they find unrelated texts.
fn similarities(one: &Vector, all: &[Vector]) -> Vec<f64> {
    let cosine = |other: &Vector| f64::from(one.iter().zip(other).map(|(a, b)| a * b).sum::<f32>());
    let cosines: Vec<_> = all.iter().map(cosine).collect();
    // A small site has too few texts for a good mean, so 20 imagined cosines of 0.2 are added.
    let mean = (cosines.iter().sum::<f64>() + 20.0 * 0.2) / (cosines.len() as f64 + 20.0);
    cosines.into_iter().map(|cosine| (cosine - mean) / (1.0 - mean)).collect()
}
