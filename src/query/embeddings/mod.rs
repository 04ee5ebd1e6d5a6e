//! The embeddings of a site's [`labels`] and [`passages`], and their similarity to a question.

pub mod labels;
pub mod passages;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::encoder::{Encoder, ModelError};
use crate::lexicon::Lexicon;
use crate::model::State;
use crate::query::Routes;
use crate::store::{Graph, Parts, StoreError, TextKind, TextSources, Vectors};

/// How many states are read for their texts, those nearest the start first.
const STATES: usize = 1000;

/// The most characters of a question or a passage that are encoded.
const LONGEST: usize = 400;

/// The texts that are chosen for encoding, each with where it appears.
type Chosen = BTreeMap<String, TextSources>;

/// Why embeddings could not be computed.
#[derive(Debug, thiserror::Error)]
pub enum EmbeddingError {
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl EmbeddingError {
    /// The warning for a question that is answered without the encoder.
    pub fn warning(&self) -> String {
        format!("only words were matched: {self}")
    }
}

/// Computes and keeps a snapshot's vectors, if a model is in use. A site answers without them, so
/// a failure is only returned as a warning.
pub fn encode_site(graph: &Graph) -> Option<String> {
    let folder = graph.model()?;
    let encode = || {
        let encoder = Encoder::shared(folder)?;
        vectors(graph, &encoder, TextKind::Labels)?;
        vectors(graph, &encoder, TextKind::Passages)
    };
    encode().err().map(|error| format!("Paraphrases will not be understood: {error}."))
}

/// The graph's encoder, if it has one that knows the language of the site and of the question.
pub fn encoder_for(graph: &Graph, lexicon: &Lexicon) -> Result<Option<Arc<Encoder>>, ModelError> {
    let encoder = graph.model().map(Encoder::shared).transpose()?;
    Ok(encoder.filter(|encoder| encoder.is_multilingual() || lexicon.is_english()))
}

/// A graph's vectors of one kind, computed now if none were kept.
pub fn vectors(
    graph: &Graph,
    encoder: &Encoder,
    kind: TextKind,
) -> Result<Arc<Vectors>, EmbeddingError> {
    if let Some(kept) = graph.vectors(encoder, kind) {
        return Ok(kept);
    }
    let texts = match kind {
        TextKind::Labels => labels::choose(graph)?,
        TextKind::Passages => passages::choose(graph)?,
    };
    let mut known = graph.earlier_vectors(encoder, kind);
    let new: Vec<_> = texts.keys().filter(|text| !known.contains_key(*text)).cloned().collect();
    let encoded = encoder.encode(&new.iter().map(String::as_str).collect::<Vec<_>>())?;
    known.extend(new.into_iter().zip(encoded));
    let matrix = encoder.matrix(texts.keys().filter_map(|text| known.remove(text)).collect())?;
    Ok(graph.keep_vectors(encoder, kind, Vectors { texts: texts.into_iter().collect(), matrix }))
}

/// For each of some questions, its cosine with each text of a site, scaled so that their mean is 0.
/// Models differ in how alike they find unrelated texts.
pub fn similarities<'q>(
    encoder: &Encoder,
    questions: impl IntoIterator<Item = &'q String>,
    site: &Vectors,
) -> Result<Vec<Vec<f64>>, ModelError> {
    let questions: Vec<_> = questions.into_iter().map(|text| spelling(text)).collect();
    let questions = Vec::from_iter(questions.iter().map(String::as_str));
    let scale = |cosines: Vec<f64>| {
        // A small site has too few texts for a good mean, so 20 imagined cosines of 0.2 are added.
        let mean = (cosines.iter().sum::<f64>() + 20.0 * 0.2) / (cosines.len() as f64 + 20.0);
        cosines.into_iter().map(|cosine| (cosine - mean) / (1.0 - mean)).collect()
    };
    Ok(encoder.cosines(&questions, &site.matrix)?.into_iter().map(scale).collect())
}

/// A question or a passage as it is encoded.
pub fn spelling(text: &str) -> String {
    text.chars().take(LONGEST).flat_map(char::to_lowercase).collect()
}

/// Gives `add` the states that can be reached, nearest first, until it returns false.
fn each_nearest(
    graph: &Graph,
    parts: Parts,
    mut add: impl FnMut(&State) -> bool,
) -> Result<(), StoreError> {
    let predecessors = Routes::from(graph, None)?.predecessors(&graph.state_ids()?)?;
    let mut nearest: Vec<_> =
        predecessors.iter().map(|(id, predecessor)| (predecessor.depth, id)).collect();
    nearest.sort();
    nearest.truncate(STATES);
    for batch in nearest.chunks(8) {
        let states = graph.states(batch.iter().map(|(_, id)| *id), parts)?;
        if !batch.iter().filter_map(|(_, id)| states.get(id)).all(&mut add) {
            break;
        }
    }
    Ok(())
}
