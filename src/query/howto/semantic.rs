//! Uses the sentence encoder to find words and whole labels that are similar to a goal.

use std::sync::Arc;

use crate::query::embeddings::{EmbeddingError, encoder_for, labels, similarities, vectors};
use crate::query::rank::{Candidate, ParsedGoal, Similarity};
use crate::query::terms::Fit;
use crate::store::{Graph, TextKind, TextSources, Vectors};

/// How many of the site's texts bring their controls and states in as candidates.
const TEXTS: usize = 30;

/// How many of the site's words may stand for one of the goal's.
const WORDS: usize = 2;

/// The least similarity that such a word must have to the goal's word.
const NEAR: f64 = 0.55;

/// How many of a form's most similar fields are averaged.
const FIELDS: usize = 3;

pub struct SemanticMatch {
    /// The controls and states whose texts are most similar to the goal.
    pub nearest: TextSources,
    /// Whether the gate's weights were fitted with this encoder.
    pub is_calibrated: bool,
    site: Arc<Vectors>,
    /// The similarity of each text of the site to the whole goal.
    whole: Vec<f64>,
    /// The same for each of the goal's terms.
    by_term: Vec<Vec<f64>>,
}

impl SemanticMatch {
    /// Encodes a goal, and adds the site's similar words to its terms. None if no model is in use,
    /// or the model does not know the language.
    pub fn read(graph: &Graph, goal: &mut ParsedGoal) -> Result<Option<Self>, EmbeddingError> {
        let Some(encoder) = encoder_for(graph, &goal.lexicon)? else { return Ok(None) };
        let site = vectors(graph, &encoder, TextKind::Labels)?;
        let asked = [&goal.text].into_iter().chain(goal.terms.iter().map(|term| &term.word));
        let mut by_term = similarities(&encoder, asked, &site)?;
        let whole = by_term.remove(0);
        let best = |row: &[f64], wanted: fn(&TextSources) -> bool, count| {
            let mut all: Vec<_> = (0..row.len()).filter(|&at| wanted(&site.texts[at].1)).collect();
            all.sort_by(|&a, &b| row[b].total_cmp(&row[a]));
            all.truncate(count);
            all
        };

        for (at, row) in by_term.iter().enumerate() {
            // A word that the lexicon knows keeps the lexicon's synonyms, which are more reliable. The
            // nearest word to a verb is often its opposite, and to a name another record's.
            let is_fixed = goal.action == Some(at) || goal.writes_as_name(&goal.terms[at]);
            let term = &mut goal.terms[at];
            if term.sense.synonyms.is_empty() && !term.filler && !is_fixed && term.is_absent() {
                let near = best(row, |sources| sources.word, WORDS).into_iter();
                let near = near.filter(|&word| row[word] >= NEAR);
                term.add(Fit::Near, near.map(|word| site.texts[word].0.as_str()));
            }
        }
        let mut nearest = TextSources::default();
        for at in best(&whole, |one| one.controls.len() + one.states.len() > 0, TEXTS) {
            nearest.controls.extend(site.texts[at].1.controls.iter().cloned());
            nearest.states.extend(site.texts[at].1.states.iter().cloned());
        }
        Ok(Some(Self { nearest, is_calibrated: encoder.is_adapted(), site, whole, by_term }))
    }

    /// Whether a candidate's name was encoded. On a large site, those far from the start are not.
    pub fn knows(&self, candidate: &Candidate<'_>) -> bool {
        let names =
            candidate.control.map_or_else(|| labels::of_state(candidate.host), labels::of_control);
        !self.ranked(Some(names)).is_empty()
    }

    /// A text that was not encoded counts as an average one.
    pub fn similarity(&self, candidate: &Candidate<'_>) -> Similarity {
        let (control, opens) = (candidate.control, candidate.opens);
        let names = self.ranked(control.map(labels::of_control));
        let placed = self.ranked(control.map(|it| labels::of_placed_control(it, candidate.host)));
        let titles = self.ranked(opens.map(labels::of_state));
        let fields = self.ranked(opens.map(labels::of_fields));
        let value = |at: &usize| self.whole[*at].max(0.0);
        let best = |texts: &[usize]| texts.first().map_or(0.0, value);

        let own = [&names, &placed, &titles, &fields].map(|texts| texts.first().copied());
        let closest = own.into_iter().flatten().max_by(|a, b| value(a).total_cmp(&value(b)));
        let naming = || names.iter().chain(&titles).chain(&closest);
        let of_term = |row: &Vec<f64>| naming().map(|&at| row[at]).fold(0.0, f64::max);
        Similarity {
            text: closest.map(|at| self.site.texts[at].0.clone()).unwrap_or_default(),
            name: best(&names),
            placed_name: best(&placed),
            page: best(&self.ranked(control.map(|_| labels::of_state(candidate.host)))),
            title: best(&titles),
            heading: best(&self.ranked(opens.map(labels::of_headings))),
            field: best(&fields),
            fields: fields.iter().take(FIELDS).map(value).sum::<f64>() / FIELDS as f64,
            terms: self.by_term.iter().map(of_term).collect(),
        }
    }

    /// The positions of some texts among the site's, the most similar first.
    fn ranked(&self, texts: Option<Vec<String>>) -> Vec<usize> {
        let mut all: Vec<_> =
            texts.iter().flatten().filter_map(|text| self.site.position(text)).collect();
        all.sort_by(|&a, &b| self.whole[b].total_cmp(&self.whole[a]));
        all
    }
}
