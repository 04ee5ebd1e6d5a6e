//! Finding the passages that answer a question in other words, by the sentence encoder.

use std::collections::HashMap;

use crate::lexicon::Lexicon;
use crate::model::StateId;
use crate::query::embeddings::{EmbeddingError, encoder_for, similarities, spelling, vectors};
use crate::store::{Graph, TextKind};

/// The most passages that are found by their meaning.
const PASSAGES: usize = 5;

/// The least similarity of such a passage to the question.
const SIMILAR: f64 = 0.45;

/// The passages that are most similar to a question.
#[derive(Default)]
pub struct SimilarPassages {
    similarities: HashMap<String, f64>,
    /// The states that show them.
    pub states: Vec<StateId>,
}

impl SimilarPassages {
    /// It is empty if no model is in use, or the model does not know the language.
    pub fn find(
        graph: &Graph,
        lexicon: &Lexicon,
        question: &String,
    ) -> Result<Self, EmbeddingError> {
        let mut found = Self::default();
        let Some(encoder) = encoder_for(graph, lexicon)? else { return Ok(found) };
        let site = vectors(graph, &encoder, TextKind::Passages)?;
        let values = similarities(&encoder, [question], &site)?.remove(0);
        let mut best: Vec<_> = site.texts.iter().zip(values).filter(|it| it.1 >= SIMILAR).collect();
        best.sort_by(|a, b| b.1.total_cmp(&a.1));
        for ((text, sources), similarity) in best.into_iter().take(PASSAGES) {
            found.similarities.insert(text.clone(), similarity);
            found.states.extend(sources.states.iter().cloned());
        }
        Ok(found)
    }

    /// The similarity of a text, if it is one of the passages.
    pub fn similarity(&self, text: &str) -> Option<f64> {
        if self.similarities.is_empty() {
            None
        } else {
            self.similarities.get(&spelling(text)).copied()
        }
    }
}
