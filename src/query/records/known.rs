//! Telling a field that chooses a record, whose options may grow, from one with fixed options.

use std::collections::HashSet;

use crate::lexicon::{Phrase, fold};
use crate::model::{ActionType, Field, Item, main_list};
use crate::store::{Graph, Parts, StoreError};

/// The records that a site was seen to have.
#[derive(Default)]
pub struct KnownRecords {
    /// What each kind is called: the last word of its noun, such as "publisher".
    nouns: HashSet<String>,
    /// The names in their lists, folded.
    names: HashSet<String>,
}

impl KnownRecords {
    pub fn of(graph: &Graph) -> Result<Self, StoreError> {
        let actions = graph.actions()?;
        let records = || actions.iter().filter_map(|action| action.record.as_ref());
        let created = actions.iter().filter(|action| action.kind == ActionType::Create);
        let nouns = records().map(|record| &record.noun).chain(created.map(|action| &action.name));
        let listing = actions.iter().filter(|action| action.kind == ActionType::List);
        let lists = records().flat_map(|record| &record.lists);
        let lists: HashSet<_> = lists.chain(listing.map(|action| &action.state)).collect();
        let states = graph.states(lists, Parts::CONTENT)?;
        let rows = states.values().filter_map(|state| main_list(&state.collections));
        Ok(Self {
            nouns: nouns.filter_map(|noun| last_word(&Phrase::new(noun))).collect(),
            names: rows.flat_map(|list| &list.items).filter_map(name_of).collect(),
        })
    }

    /// Whether a field is named for a kind of record or for an id, or offers a known record.
    pub fn are_chosen_in(&self, field: &Field) -> bool {
        let name = Phrase::from_identifier(field.name.as_deref().unwrap_or_default());
        let mut words =
            [Phrase::new(&field.label), name].into_iter().filter_map(|it| last_word(&it));
        words.any(|word| word == "id" || self.nouns.contains(&word))
            || field.options.iter().flatten().any(|option| self.names.contains(&fold(option)))
    }
}

/// The last word, without the `s` of a plural.
fn last_word(text: &Phrase) -> Option<String> {
    text.words().last().map(|word| word.strip_suffix('s').unwrap_or(word).to_owned())
}

fn name_of(row: &Item) -> Option<String> {
    let mut texts = row.links.iter().map(|link| &link.text).chain(&row.cells).chain([&row.text]);
    texts.find(|text| !text.is_empty()).map(|text| fold(text))
}
