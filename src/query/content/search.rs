//! Finding the rows and paragraphs that hold a text, exactly or by its words.

use std::collections::{BTreeSet, HashSet};

use super::meaning::SimilarPassages;
use crate::lexicon::{Lexicon, fold, words};
use crate::model::{Collection, State, StateId};
use crate::query::posting_masks::PostingMasks;
use crate::query::terms::{
    Mask, Term, Vocabulary, lexicon_for, question_words, share, terms, weighted,
};
use crate::store::{Graph, Index, StoreError};

/// How many states are read for the exact text. The answer says when there were more.
pub const EXACT_STATES: usize = 200;

/// How many more states are read for the text's separate words.
const WORD_STATES: usize = 40;

/// A fragment that occurs in more indexed words than this is not used to narrow the search.
const MAX_VARIANTS: usize = 2000;

/// The share of a question's weight that a passage and its surroundings must hold.
const ENOUGH_WORDS: f64 = 0.6;

/// The highest score of a passage that lacks the exact text.
const LOOSE: f64 = 0.99;

/// The length of a snippet, in characters.
const SNIPPET: usize = 280;

/// A row, heading or paragraph that holds what was asked.
pub struct Passage {
    pub kind: String,
    pub snippet: String,
    pub exact: bool,
    pub score: f64,
}

pub struct Search {
    needle: String,
    pub lexicon: Lexicon,
    terms: Vec<Term>,
    holders: PostingMasks,
    similar: SimilarPassages,
    /// The states that are worth reading.
    pub states: BTreeSet<StateId>,
    /// Whether more states could hold the exact text.
    pub capped: bool,
}

/// Normalises a text for comparison.
fn plain(text: &str) -> String {
    let folded = fold(text);
    let is_odd = |c: char| c != ' ' && c.is_whitespace();
    if folded.trim().len() == folded.len() && !folded.contains("  ") && !folded.contains(is_odd) {
        return folded;
    }
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Search {
    pub fn new(graph: &Graph, text: &str) -> Result<Self, StoreError> {
        let (needle, lexicon) = (plain(text), lexicon_for(graph, text)?);
        let list = graph.word_list(Index::Content)?;
        let vocabulary = Vocabulary::new(&list);
        let exact =
            if needle.is_empty() { Vec::new() } else { may_hold(graph, &needle, &vocabulary.0)? };

        let asked = question_words(&lexicon, text);
        let mut terms = terms(&lexicon, &asked, &vocabulary);
        // The answer to "which weekday…" says Tuesday, and need not say "weekday".
        let kind = if terms.len() > 1 { lexicon.asked_kind(&asked) } else { None };
        terms.iter_mut().for_each(|term| term.filler |= Some(&term.word) == kind);
        let (mut holders, mut titled) = (PostingMasks::default(), PostingMasks::default());
        for (position, term) in terms.iter_mut().enumerate() {
            let found = term.postings(graph, Index::Content)?;
            term.weigh(found.len(), graph.report().counts.states);
            holders.add(1 << position, found);
            titled.add(1 << position, term.postings(graph, Index::States)?);
        }
        let rough_score = |id: &str, mask: Mask| match share(&terms, mask) {
            held if held >= ENOUGH_WORDS => held + 0.2 * share(&terms, titled.mask(id)),
            _ => 0.0,
        };
        let by_words = holders.best(WORD_STATES, rough_score).into_iter().map(str::to_owned);
        let capped = exact.len() > EXACT_STATES;
        let states = exact.into_iter().take(EXACT_STATES).chain(by_words).map(StateId).collect();
        Ok(Self {
            needle,
            lexicon,
            terms,
            holders,
            similar: SimilarPassages::default(),
            states,
            capped,
        })
    }

    /// Also finds these passages, which are similar to the text in meaning.
    pub fn add_similar(&mut self, similar: SimilarPassages) {
        self.states.extend(similar.states.iter().cloned());
        self.similar = similar;
    }

    /// A state's passages that hold the exact text, in order, else the best by words and by meaning.
    pub fn passages(&self, state: &State) -> Vec<Passage> {
        let exact = passages_of(state, |kind, text, _| self.exact(kind, text));
        if !exact.is_empty() {
            return exact;
        }
        let around = self.mask([&state.title].into_iter().chain(state.headings.first()));
        let head = |one: &Collection| self.mask(one.columns.iter().chain([&one.title]));
        let heads: Vec<_> = state.collections.iter().map(head).collect();
        let on_page = self.holders.mask(&state.id.0);
        let mut found = passages_of(state, |kind, text, place| {
            let around = match place {
                Position::Row(collection) => around | heads[collection],
                Position::Columns => 0,
                Position::Page => around,
            };
            let by_words = self.by_words(kind, text, around, on_page);
            let shares_word = || {
                let own = self.lexicon.words(text);
                self.terms.iter().any(|term| !term.filler && term.best(&own).is_some())
            };
            let similarity =
                self.similar.similarity(text, shares_word).filter(|_| self.has_numbers(text));
            let Some(similarity) = similarity else { return by_words };
            let by_meaning = || Passage {
                kind: kind.to_owned(),
                snippet: snippet(text, ""),
                exact: false,
                score: 0.0,
            };
            let passage = by_words.unwrap_or_else(by_meaning);
            Some(Passage { score: passage.score.max(similarity.min(LOOSE)), ..passage })
        });
        if found.is_empty() {
            let title = self.exact("title", &state.title);
            found.extend(title.or_else(|| self.by_words("title", &state.title, 0, on_page)));
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        found
    }

    /// Whether a text has each number of the question. To the encoder, one invoice is like another.
    fn has_numbers(&self, text: &str) -> bool {
        let own = self.lexicon.words(text);
        let mut numbers = self.terms.iter().filter(|term| term.word.contains(char::is_numeric));
        numbers.all(|term| term.best(&own).is_some())
    }

    fn mask<'t>(&self, texts: impl IntoIterator<Item = &'t String>) -> Mask {
        let all: Vec<String> = texts.into_iter().flat_map(|text| words(text)).collect();
        let held = self.terms.iter().enumerate().filter(|(_, term)| term.best(&all).is_some());
        held.map(|(position, _)| 1 << position).sum()
    }

    fn exact(&self, kind: &str, text: &str) -> Option<Passage> {
        (!self.needle.is_empty() && plain(text).contains(&self.needle)).then(|| Passage {
            kind: kind.to_owned(),
            snippet: snippet(text, &self.needle),
            exact: true,
            score: 1.0,
        })
    }

    /// `around` has the terms in the page's title and the table's head, `on_page` those anywhere.
    fn by_words(&self, kind: &str, text: &str, around: Mask, on_page: Mask) -> Option<Passage> {
        let own = self.lexicon.words(text);
        let hits: Vec<_> = self.terms.iter().map(|term| term.best(&own)).collect();
        let held = hits
            .iter()
            .zip(&self.terms)
            .filter_map(|(hit, term)| Some((term.weight, hit.as_ref()?.1)));
        let (_, rarest) = held.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let has = |mask: Mask, at: usize| mask >> at & 1 == 1;
        let value = |found: &dyn Fn(f64) -> f64, near, far| {
            weighted(&self.terms, |at, _| match hits[at] {
                Some((fit, _)) => found(fit.value()),
                None if has(around, at) => near,
                None if has(on_page, at) => far,
                None => 0.0,
            })
        };
        if value(&|_| 1.0, 1.0, 0.4) < ENOUGH_WORDS || value(&|_| 1.0, 0.0, 0.0) < 0.3 {
            return None;
        }
        // A short passage is more about its words than a long one, and a heading most.
        let density = (hits.iter().flatten().count() as f64 / own.len() as f64).min(1.0).sqrt();
        let focus =
            0.82 + 0.08 * density + if matches!(kind, "heading" | "title") { 0.05 } else { 0.0 };
        let score = value(&|fit| fit, 0.8, 0.3) * focus + 0.04 * share(&self.terms, around);
        Some(Passage { kind: kind.to_owned(), snippet: snippet(text, rarest), exact: false, score })
    }
}

/// Where in its state a text is.
enum Position {
    /// In the collection at this position.
    Row(usize),
    Columns,
    Page,
}

/// The passages that `judge` accepts in a state's texts. Duplicates are dropped, except for rows.
fn passages_of(
    state: &State,
    judge: impl Fn(&str, &str, Position) -> Option<Passage>,
) -> Vec<Passage> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut consider = |kind: &str, text: &str, place: Position| {
        let is_row = matches!(place, Position::Row(_));
        let passage = judge(kind, text, place);
        found.extend(passage.filter(|passage| seen.insert(passage.snippet.clone()) || is_row));
    };
    for (at, Collection { kind, columns, items, .. }) in state.collections.iter().enumerate() {
        items.iter().for_each(|item| consider(kind, &item.line(), Position::Row(at)));
        consider("columns", &columns.join(" "), Position::Columns);
    }
    state.headings.iter().for_each(|text| consider("heading", text, Position::Page));
    state.text.iter().for_each(|text| consider("text", text, Position::Page));
    found
}

/// The states that may contain a text, according to the word index. The text may begin and end
/// inside a word.
fn may_hold(graph: &Graph, needle: &str, vocabulary: &[&str]) -> Result<Vec<String>, StoreError> {
    let fragments = words(needle);
    let mut states: Option<Vec<String>> = None;
    for (position, fragment) in fragments.iter().enumerate().take(12) {
        let fits = |word: &&str| match (position == 0, position + 1 == fragments.len()) {
            (true, true) => word.contains(fragment),
            (true, false) => word.ends_with(fragment),
            (false, true) => word.starts_with(fragment),
            (false, false) => word == fragment,
        };
        let variants: Vec<&str> = vocabulary.iter().copied().filter(fits).collect();
        if variants.len() <= MAX_VARIANTS {
            let mut holders = graph.postings(Index::Content, variants)?;
            if let Some(before) = states.map(HashSet::<String>::from_iter) {
                holders.retain(|state| before.contains(state));
            }
            states = Some(holders);
        }
    }
    states.map_or_else(|| Ok(graph.state_ids()?.into_iter().map(|id| id.0).collect()), Ok)
}

/// A text, or the part of a long one around a folded word.
fn snippet(text: &str, word: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    if chars.len() <= SNIPPET {
        return text.to_owned();
    }
    let offset = fold(text).find(word).unwrap_or(0);
    let mut folded = 0;
    let before = chars.iter().take_while(|c| {
        folded += fold(c.encode_utf8(&mut [0; 4])).len();
        folded <= offset
    });
    let start = before.count().saturating_sub(SNIPPET / 3).min(chars.len() - SNIPPET);
    let part: String = chars[start..start + SNIPPET].iter().collect();
    let mark = |cut| if cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), part.trim(), mark(start + SNIPPET < chars.len()))
}
