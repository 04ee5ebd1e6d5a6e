//! Choosing the rows, headings and paragraphs of a site that are encoded.

use super::{Chosen, each_nearest, spelling};
use crate::model::Item;
use crate::store::{Graph, Parts, StoreError};

/// How many bytes of text are encoded. The time to encode grows with them.
const BYTES: usize = 120_000;

/// How many new paragraphs one state may add, and how many new rows each of its lists.
const OF_STATE: usize = 30;

/// How many states are kept for a passage.
const SOURCES: usize = 3;

/// A text of fewer words is similar to too many questions.
const FEWEST_WORDS: usize = 5;

pub(super) fn choose(graph: &Graph) -> Result<Chosen, StoreError> {
    let (mut all, mut bytes) = (Chosen::new(), 0);
    each_nearest(graph, Parts::CONTENT, |state| {
        let prose = state.headings.iter().chain(&state.text).cloned().collect::<Vec<_>>();
        let rows = state.collections.iter().map(|list| list.items.iter().map(Item::line).collect());
        for texts in rows.chain([prose]) {
            let most = all.len() + OF_STATE;
            for text in texts.iter().filter(|text| is_passage(text)).map(|text| spelling(text)) {
                if !all.contains_key(&text) {
                    if all.len() >= most {
                        continue;
                    }
                    bytes += text.len();
                }
                let states = &mut all.entry(text).or_default().states;
                if states.len() < SOURCES && !states.contains(&state.id) {
                    states.push(state.id.clone());
                }
            }
        }
        bytes < BYTES
    })?;
    Ok(all)
}

fn is_passage(text: &str) -> bool {
    let words = crate::lexicon::words(text);
    words.iter().filter(|word| word.chars().all(char::is_alphabetic)).count() >= FEWEST_WORDS
}
