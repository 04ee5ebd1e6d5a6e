//! The word indexes in the derived graph.
//!
//! A quad for each word of each state would cost more than the state. So words are gathered in
//! memory and written in segments: one literal of ids for each word, and one of the words that are
//! new. Words are only folded, never stemmed; a query finds their variants in the word lists. An
//! index therefore outlives any change to the lexicons. An index from an earlier release can hold
//! Hebrew and Arabic words with their vowel signs, which are folded as they are read.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use oxigraph::model::{Literal, Quad};

use super::encode::quad;
use super::vocab::{self as v, Names, Node};
use super::{Graph, StoreError, query_file};
use crate::lexicon::{fold, is_accent, url_words, words};
use crate::model::{Control, State};

/// Gathered ids take at most this many bytes before they are written.
const SEGMENT_BYTES: usize = 4 << 20;

/// The number of the first segment that is added after a crawl.
const ADDED_SEGMENT: usize = 900_000;

/// What an index covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Index {
    /// Controls, by name, hint, context and URL.
    Controls,
    /// States, by their titles, headings, URLs and forms.
    States,
    /// States, by all that they show.
    Content,
}

impl Index {
    fn name(self) -> &'static str {
        match self {
            Self::Controls => "controls",
            Self::States => "screens",
            Self::Content => "content",
        }
    }

    fn entry(self, word: &str) -> String {
        format!("{}.{word}", self.name())
    }
}

/// The words that are not written yet.
#[derive(Default)]
pub struct Postings {
    pending: HashMap<(Index, String), String>,
    bytes: usize,
    segments: usize,
    /// Hashes of the words in the written lists.
    listed: HashSet<u64>,
    hasher: RandomState,
}

impl Postings {
    /// Postings that continue the indexes of a sealed graph.
    pub fn after(graph: &Graph) -> Result<Self, StoreError> {
        let mut postings = Self { segments: ADDED_SEGMENT, ..Self::default() };
        for index in [Index::Controls, Index::States, Index::Content] {
            let list = graph.word_list(index)?;
            postings
                .listed
                .extend(list.lines().map(|word| postings.hasher.hash_one((index, word))));
        }
        Ok(postings)
    }

    pub fn add_control(&mut self, id: &str, control: &Control) {
        let texts = [&control.name].into_iter().chain(&control.hint).chain(&control.context);
        let found = texts.flat_map(|text| words(text));
        self.add(
            Index::Controls,
            id,
            found.chain(control.href.iter().flat_map(|url| url_words(url))),
        );
    }

    pub fn add_state(&mut self, state: &State) {
        let mut names = vec![&state.title, &state.label];
        names.extend(&state.headings);
        for form in &state.forms {
            names.push(&form.title);
            names.extend(&form.submit_buttons);
            for field in &form.fields {
                names.extend([&field.label, &field.placeholder]);
                names.extend(field.options.iter().flatten());
            }
        }
        let found = names.into_iter().flat_map(|text| words(text));
        self.add(Index::States, &state.id.0, found.chain(url_words(&state.url)));

        let mut shown = vec![&state.title];
        shown.extend(state.headings.iter().chain(&state.text));
        for collection in &state.collections {
            shown.push(&collection.title);
            shown.extend(&collection.columns);
            for item in &collection.items {
                shown.push(&item.text);
                shown.extend(&item.cells);
            }
        }
        self.add(Index::Content, &state.id.0, shown.into_iter().flat_map(|text| words(text)));
    }

    fn add(&mut self, index: Index, id: &str, words: impl Iterator<Item = String>) {
        let id = v::escape(id);
        for word in words.collect::<HashSet<_>>() {
            self.bytes += id.len() + word.len();
            let ids = self.pending.entry((index, word)).or_default();
            ids.push(' ');
            ids.push_str(&id);
        }
    }

    pub fn is_full(&self) -> bool {
        self.bytes > SEGMENT_BYTES
    }

    /// Drains the gathered postings into the quads of a new segment.
    pub fn segment(&mut self, names: &Names) -> Vec<Quad> {
        let mut quads = Vec::new();
        let mut lists = HashMap::<Index, BTreeSet<String>>::new();
        for (key, ids) in std::mem::take(&mut self.pending) {
            let node = names.node(Node::Index, &key.0.entry(&key.1));
            let literal = Literal::from(format!("{:06}{ids}", self.segments));
            quads.push(quad(v::DERIVED, &node, v::POSTINGS, literal));
            if self.listed.insert(self.hasher.hash_one(&key)) {
                lists.entry(key.0).or_default().insert(key.1);
            }
        }
        for (index, list) in lists {
            let list = Literal::from(Vec::from_iter(list).join("\n"));
            quads.push(quad(v::DERIVED, &names.node(Node::Index, index.name()), v::WORDS, list));
        }
        self.segments += 1;
        self.bytes = 0;
        quads
    }
}

impl Graph {
    /// Every word in an index, one to a line.
    pub fn word_list(&self, index: Index) -> Result<String, StoreError> {
        let list = self.stored_words(index)?;
        if list.is_ascii() || !list.contains(is_accent) {
            return Ok(list);
        }
        Ok(list.lines().map(fold).filter(|word| !word.is_empty()).map(|word| word + "\n").collect())
    }

    fn stored_words(&self, index: Index) -> Result<String, StoreError> {
        let binds = [self.bind("index", Node::Index, [index.name()])];
        let rows = self.select(query_file!("word_list"), &binds)?;
        Ok(rows.iter().map(|row| row.text("words") + "\n").collect())
    }

    /// The stored spellings of these words that have vowel signs.
    fn vowelled(&self, index: Index, words: &[&str]) -> Result<Vec<String>, StoreError> {
        let is_hebrew_or_arabic = |c: char| ('\u{590}'..='\u{6ff}').contains(&c);
        if !words.iter().any(|word| word.contains(is_hebrew_or_arabic)) {
            return Ok(Vec::new());
        }
        let fits = |word: &&str| word.contains(is_accent) && words.contains(&fold(word).as_str());
        Ok(self.stored_words(index)?.lines().filter(fits).map(str::to_owned).collect())
    }

    /// The ids of the controls or states that contain any of these words, each once, roughly in
    /// crawl order. The id of a control that was later replaced can be among them.
    pub fn postings<'a>(
        &self,
        index: Index,
        words: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<String>, StoreError> {
        let words = Vec::from_iter(words);
        let vowelled = self.vowelled(index, &words)?;
        let spellings = words.iter().copied().chain(vowelled.iter().map(String::as_str));
        let entries = spellings.map(|word| index.entry(word));
        let rows =
            self.select(query_file!("postings"), &[self.bind("entry", Node::Index, entries)])?;
        let mut segments: Vec<_> = rows.iter().map(|row| row.text("ids")).collect();
        segments.sort();
        let ids: Vec<_> = segments.iter().flat_map(|segment| segment.split(' ').skip(1)).collect();
        let mut seen = HashSet::with_capacity(ids.len());
        Ok(ids.into_iter().filter(|id| seen.insert(*id)).map(v::unescape).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::samples::{in_memory, page, visit};

    #[test]
    fn a_word_stored_with_its_vowel_signs_is_found_without_them() {
        for (stored, plain) in [("مُحَمَّد", "محمد"), ("שָׁלוֹם", "שלום")] {
            let graph = in_memory([visit(page("/", "Home", Vec::new()))]);
            let mut earlier = Postings::after(&graph).unwrap();
            earlier.add(Index::Content, "/", [stored.to_owned()].into_iter());
            graph.store.extend(earlier.segment(&graph.names)).unwrap();

            assert!(graph.word_list(Index::Content).unwrap().lines().any(|word| word == plain));
            assert_eq!(graph.postings(Index::Content, [plain]).unwrap(), ["/"]);
        }
    }
}
