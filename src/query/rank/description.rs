//! Scoring controls and states that are at hand, and not looked up in a graph.

use std::sync::Arc;

use super::candidate::Candidate;
use super::goal::ParsedGoal;
use super::judge::{Judgement, by_goal};
use crate::lexicon::{Lexicon, url_words};
use crate::model::{Control, State};
use crate::query::terms::Vocabulary;

/// A few words that describe what is looked for.
pub struct Description {
    text: String,
    lexicon: Arc<Lexicon>,
}

/// How well something fits a description.
#[derive(Clone, Copy)]
pub struct Relevance {
    /// From 0 to 1, as the score of an answer of `howto`.
    pub score: f64,
    /// Whether it has one of the description's words, or the verb of a description that has no other.
    pub is_related: bool,
    /// The share of the description that it holds.
    pub coverage: f64,
    /// Whether its name has one of those words.
    pub is_named: bool,
    /// Whether it says that it does what the description's verb asks.
    pub has_verb: bool,
}

impl Description {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), lexicon: Arc::new(Lexicon::new(&[], text)) }
    }

    /// The relevance of each of some controls of a page, each with the state that it opens.
    pub fn rate(&self, page: &State, controls: &[(&Control, Option<&State>)]) -> Vec<Relevance> {
        let mut words = url_words(&page.url);
        for (control, opens) in controls {
            let texts = [&control.name].into_iter().chain(&control.hint).chain(&control.context);
            let texts = texts.chain(opens.iter().copied().flat_map(texts_of));
            words.extend(texts.flat_map(|text| self.lexicon.words(text)));
            let urls = control.href.iter().chain(opens.map(|state| &state.url));
            words.extend(urls.flat_map(|url| url_words(url)));
        }
        let words = words.join("\n");
        let goal = ParsedGoal::read(&self.text, self.lexicon.clone(), &Vocabulary::new(&words));
        let rate = |&(control, opens): &(&Control, Option<&State>)| {
            let Judgement { score, is_related, coverage, is_named, has_verb, .. } =
                by_goal(&goal, &Candidate::new(Some(control), page, opens), None);
            Relevance { score, is_related, coverage, is_named, has_verb }
        };
        controls.iter().map(rate).collect()
    }
}

fn texts_of(state: &State) -> impl Iterator<Item = &String> {
    let forms = state.forms.iter().flat_map(|form| {
        let labels = form.fields.iter().map(|field| &field.label);
        [&form.title].into_iter().chain(&form.submit_buttons).chain(labels)
    });
    [&state.title].into_iter().chain(&state.headings).chain(forms)
}
