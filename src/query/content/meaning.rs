//! Finding the passages that answer a question in other words, by the sentence encoder.

use std::collections::HashMap;

use crate::lexicon::Lexicon;
use crate::model::StateId;
use crate::query::embeddings::{EmbeddingError, encoder_for, spelling, vectors};
use crate::store::{Graph, TextKind};

/// The most passages that are found by their meaning.
const PASSAGES: usize = 5;

/// The cosine with the question at which a passage is found, whatever its words.
const SIMILAR: f64 = 0.55;

/// The cosine that is enough for a site's only passage, if it shares a word with the question.
const SIMILAR_WITH_WORD: f64 = 0.26;

/// That rises by this much each time that the number of passages doubles, as more are similar by chance.
const PER_DOUBLING: f64 = 0.035;

/// The passages that are most similar to a question.
#[derive(Default)]
pub struct SimilarPassages {
    similarities: HashMap<String, f64>,
    /// The states that show them.
    pub states: Vec<StateId>,
}

impl SimilarPassages {
    /// It is empty if no model is in use, or the model does not know the language.
    pub fn find(graph: &Graph, lexicon: &Lexicon, question: &str) -> Result<Self, EmbeddingError> {
        let mut found = Self::default();
        let Some(encoder) = encoder_for(graph, lexicon)? else { return Ok(found) };
        let site = vectors(graph, &encoder, TextKind::Passages)?;
        let cosines = encoder.cosines(&[&spelling(question)], &site.matrix)?.remove(0);
        let least = SIMILAR.min(SIMILAR_WITH_WORD + PER_DOUBLING * (cosines.len() as f64).log2());
        let mut best: Vec<_> = site.texts.iter().zip(cosines).filter(|it| it.1 >= least).collect();
        best.sort_by(|a, b| b.1.total_cmp(&a.1));
        for ((text, sources), similarity) in best.into_iter().take(PASSAGES) {
            found.similarities.insert(text.clone(), similarity);
            found.states.extend(sources.states.iter().cloned());
        }
        Ok(found)
    }

    /// The cosine of a text with the question, if it is one of the passages and similar enough.
    pub fn similarity(&self, text: &str, shares_word: impl FnOnce() -> bool) -> Option<f64> {
        let key = (!self.similarities.is_empty()).then(|| spelling(text))?;
        self.similarities.get(&key).copied().filter(|&cosine| cosine >= SIMILAR || shares_word())
    }
}
