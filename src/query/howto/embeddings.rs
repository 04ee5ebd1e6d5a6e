//! Choosing the labels and titles of a site that are encoded, and computing their embeddings.

use std::collections::BTreeMap;

use crate::encoder::{Encoder, ModelError};
use crate::lexicon::words;
use crate::lexicon::{plain_name, title_parts};
use crate::model::{Control, State};
use crate::query::Routes;
use crate::store::{Graph, Parts, StoreError, TextSources, Vectors};

/// How many texts of a site are encoded, those nearest its start first, and how many states are
/// read for them.
const TEXTS: usize = 3000;
const STATES: usize = 1000;

/// How many texts one state may add, so that a long index does not use them all.
const TEXTS_OF_STATE: usize = 250;

/// How many controls, and how many states, are kept for a text.
const SOURCES: usize = 4;

/// A longer text is prose, not a label.
const LONGEST: usize = 100;

/// Why embeddings could not be computed.
#[derive(Debug, thiserror::Error)]
pub enum EmbeddingError {
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Computes and keeps a snapshot's vectors, if a model is in use. A site answers without them, so
/// a failure is only returned as a warning.
pub fn encode_site(graph: &Graph) -> Option<String> {
    let folder = graph.model()?;
    let encode = || vectors(graph, &Encoder::load(folder)?);
    encode().err().map(|error| format!("Paraphrases will not be understood: {error}."))
}

/// A graph's vectors, computed now if none were kept.
pub fn vectors(graph: &Graph, encoder: &Encoder) -> Result<Vectors, EmbeddingError> {
    if let Some(kept) = graph.vectors(encoder) {
        return Ok(kept);
    }
    let texts = collect(graph)?;
    let mut known = graph.earlier_vectors(encoder);
    let new: Vec<_> = texts.keys().filter(|text| !known.contains_key(*text)).cloned().collect();
    let encoded = encoder.encode(&new.iter().map(String::as_str).collect::<Vec<_>>())?;
    known.extend(new.into_iter().zip(encoded));
    let vectors = texts.keys().filter_map(|text| known.remove(text)).collect();
    let made = Vectors { texts, vectors };
    // Vectors that cannot be saved are recomputed each time.
    graph.keep_vectors(encoder, &made).ok();
    Ok(made)
}

fn collect(graph: &Graph) -> Result<BTreeMap<String, TextSources>, StoreError> {
    let predecessors = Routes::from(graph, None)?.predecessors(&graph.state_ids()?)?;
    let mut nearest: Vec<_> =
        predecessors.iter().map(|(id, predecessor)| (predecessor.depth, id)).collect();
    nearest.sort();
    nearest.truncate(STATES);
    let mut all = BTreeMap::<String, TextSources>::new();
    for batch in nearest.chunks(8) {
        if all.len() >= TEXTS {
            break;
        }
        let parts = Parts { content: false, ..Parts::ALL };
        let states = graph.states(batch.iter().map(|(_, id)| *id), parts)?;
        batch.iter().filter_map(|(_, id)| states.get(id)).for_each(|state| add(&mut all, state));
    }
    Ok(all)
}

fn add(all: &mut BTreeMap<String, TextSources>, state: &State) {
    let most = (all.len() + TEXTS_OF_STATE).min(TEXTS);
    let of_controls = state
        .controls
        .iter()
        .flat_map(|control| of_control(control).into_iter().map(move |text| (text, Some(control))));
    let of_state = of_state(state).into_iter().chain(of_fields(state)).map(|text| (text, None));
    for (text, control) in of_state.chain(of_controls) {
        if all.len() >= most && !all.contains_key(&text) {
            continue;
        }
        for word in words(&text).into_iter().filter(|word| word.len() > 2 && is_label(word)) {
            all.entry(word).or_default().word = true;
        }
        let TextSources { controls, states, .. } = all.entry(text).or_default();
        match control {
            Some(control) if controls.len() < SOURCES => {
                controls.push((state.id.clone(), control.id()))
            }
            None if states.len() < SOURCES && states.last() != Some(&state.id) => {
                states.push(state.id.clone())
            }
            _ => {}
        }
    }
}

/// A control's texts. A name of one word, such as "Add", is also given with its row or section.
pub fn of_control(control: &Control) -> Vec<String> {
    let place = control.context.first().filter(|place| {
        !control.name.contains(' ') && place.split(' ').count() <= 3 && **place != control.name
    });
    let placed = place.map(|place| format!("{} {place}", control.name));
    labels([&control.name].into_iter().chain(&control.hint).chain(&placed))
}

/// The titles of a state and of its main forms.
pub fn of_state(state: &State) -> Vec<String> {
    let forms = state.forms.iter().filter(|form| !form.secondary).map(|form| &form.title);
    let named = state.headings.first().into_iter().chain(forms).map(String::as_str);
    labels(title_parts(&state.title).into_iter().take(1).chain(named))
}

/// The labels of the first fields of a state's main forms.
pub fn of_fields(state: &State) -> Vec<String> {
    let forms = state.forms.iter().filter(|form| !form.secondary);
    labels(forms.flat_map(|form| &form.fields).map(|field| &field.label).take(20))
}

/// Normalises texts for encoding, and drops those that are data or prose.
fn labels(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let spell = |text: &str| {
        let parts = plain_name(text).split(|c: char| c.is_whitespace() || c == '_');
        let parts = parts
            .filter(|part| part.chars().any(char::is_alphabetic) && !part.starts_with(['/', '[']));
        Vec::from_iter(parts).join(" ").trim_end_matches([':', '*', '.', '…']).to_lowercase()
    };
    texts.into_iter().map(|text| spell(text.as_ref())).filter(|text| is_label(text)).collect()
}

fn is_label(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    (2..=LONGEST).contains(&letters)
        && text.chars().filter(char::is_ascii_digit).count() * 4 < letters
}
