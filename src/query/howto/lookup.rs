//! Reading a goal with a site's words, and looking its terms up in the site's indexes.

use crate::lexicon::{Intent, site_names};
use crate::query::posting_masks::PostingMasks;
use crate::query::rank::ParsedGoal;
use crate::query::terms::{Mask, Vocabulary, lexicon_for, share};
use crate::store::{Graph, Index, StoreError, query_file};

/// The bit in a mask that says that a control or state has a word for the goal's verb.
const VERB: Mask = 1 << 31;

/// The words of a site's controls and states, for a [`Vocabulary`].
pub fn site_words(graph: &Graph) -> Result<String, StoreError> {
    Ok(graph.word_list(Index::Controls)? + &graph.word_list(Index::States)?)
}

/// Parses a goal for a site.
pub fn read_goal(graph: &Graph, text: &str) -> Result<ParsedGoal, StoreError> {
    let lists = site_words(graph)?;
    let goal = ParsedGoal::read(text, lexicon_for(graph, text)?.into(), &Vocabulary::new(&lists));
    let titles = graph.select(query_file!("page_titles"), &[])?;
    let titles: Vec<_> = titles.iter().map(|row| row.text("title")).collect();
    Ok(ParsedGoal { site_names: site_names(titles.iter().map(String::as_str)), ..goal })
}

/// The controls and states that contain each term of a goal.
pub struct Lookup<'g> {
    goal: &'g ParsedGoal,
    pub controls: PostingMasks,
    pub states: PostingMasks,
}

impl<'g> Lookup<'g> {
    /// This also weighs each term by its rarity.
    pub fn of(graph: &Graph, goal: &'g mut ParsedGoal) -> Result<Self, StoreError> {
        let (mut controls, mut states) = (PostingMasks::default(), PostingMasks::default());
        for (position, term) in goal.terms.iter_mut().enumerate() {
            let holders = term.postings(graph, Index::States)?;
            term.weigh(holders.len(), graph.report().counts.states);
            states.add(1 << position, holders);
            controls.add(1 << position, term.postings(graph, Index::Controls)?);
        }
        if let Some(intent) = goal.intent.filter(|&intent| intent != Intent::View) {
            let words = || goal.lexicon.verb_words(intent);
            controls.add(VERB, graph.postings(Index::Controls, words())?);
            states.add(VERB, graph.postings(Index::States, words())?);
        }
        if goal.intent == Some(Intent::Download) || goal.wants_file() {
            let rows = graph.select(query_file!("downloads"), &[])?;
            controls.add(VERB, rows.iter().map(|row| row.text("control")).collect());
        }
        Ok(Self { goal, controls, states })
    }

    /// Whether these words include one for the goal's verb.
    pub fn has_verb(&self, mask: Mask) -> bool {
        mask & VERB != 0
    }

    /// A rough score for a control or state with these terms, which decides whether it is read at
    /// all.
    pub fn rough_score(&self, mask: Mask) -> f64 {
        let words = share(&self.goal.terms, mask);
        let needs_no_word = self.goal.is_bare() || self.goal.intent == Some(Intent::Upload);
        let verb = self.has_verb(mask) && (words > 0.0 || needs_no_word);
        words + if verb { 0.4 } else { 0.0 }
    }
}
