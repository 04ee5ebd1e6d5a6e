//! Reading a goal: its verb, its other words, and what in the graph holds them.

use crate::lexicon::{FoundVerb, Intent, Lexicon};
use crate::query::terms::{Holders, Mask, Term, lexicon_for, share, terms};
use crate::store::{Graph, Index, StoreError};

/// The bit of a control that has a word for the goal's verb.
const VERB: Mask = 1 << 31;

pub struct Goal {
    pub lexicon: Lexicon,
    pub intent: Option<Intent>,
    /// The verb as it was written.
    pub verb: Vec<String>,
    pub terms: Vec<Term>,
    pub controls: Holders,
    pub screens: Holders,
}

impl Goal {
    pub fn read(graph: &Graph, text: &str) -> Result<Self, StoreError> {
        let lexicon = lexicon_for(graph, text)?;
        let lists = graph.word_list(Index::Controls)? + &graph.word_list(Index::Screens)?;
        let vocabulary: Vec<&str> = lists.lines().collect();
        let all = lexicon.words(text);
        let found = find_verb(&lexicon, &all, &vocabulary);
        let mut intent = found.as_ref().map(|verb| verb.intent);
        let mut words = all.clone();
        let verb: Vec<_> = found.map(|verb| words.drain(verb.at).collect()).unwrap_or_default();
        let echoes = |word: &String| {
            let other = lexicon.verb(std::slice::from_ref(word));
            other.is_some_and(|other| other.weak && Some(other.intent) == intent)
        };
        words.retain(|word| !lexicon.is_stop(word) && !echoes(word));
        if words.is_empty() && intent.is_none_or(|intent| intent == Intent::View) {
            (words, intent) = (all, None); // Such as "about": the name of a page, if anything.
        }

        let mut terms = terms(&lexicon, &words, &vocabulary);
        let (mut controls, mut screens) = (Holders::default(), Holders::default());
        for (position, term) in terms.iter_mut().enumerate() {
            let holders = term.postings(graph, Index::Screens)?;
            term.weigh(holders.len(), graph.report().counts.states);
            screens.add(1 << position, holders);
            controls.add(1 << position, term.postings(graph, Index::Controls)?);
        }
        match intent {
            Some(Intent::View) => {}
            Some(intent) => {
                controls.add(VERB, graph.postings(Index::Controls, lexicon.verb_words(intent))?);
                screens.add(VERB, graph.postings(Index::Screens, lexicon.verb_words(intent))?);
            }
            // The first word is then likely a verb that the lexicon lacks, and what is asked for.
            None => terms.iter_mut().take(1).for_each(|term| term.weight *= 1.4),
        }
        Ok(Self { lexicon, intent, verb, terms, controls, screens })
    }

    /// Whether the goal is only a verb, as in "sign in" or "upload a file".
    pub fn is_bare(&self) -> bool {
        self.intent.is_some_and(|intent| intent != Intent::View)
            && self.terms.iter().all(|term| term.filler)
    }

    /// Whether these words include one for the goal's verb.
    pub fn has_verb(&self, mask: Mask) -> bool {
        mask & VERB != 0
    }

    /// How promising something is that holds these words, before it is read.
    pub fn promise(&self, mask: Mask) -> f64 {
        let words = share(&self.terms, mask);
        let verb = self.has_verb(mask) && (words > 0.0 || self.is_bare());
        words + if verb { 0.4 } else { 0.0 }
    }
}

fn find_verb(lexicon: &Lexicon, words: &[String], vocabulary: &[&str]) -> Option<FoundVerb> {
    let first = words.iter().position(|word| !lexicon.is_stop(word))?;
    let found = lexicon.verb(words);
    // "Adding a user" has a verb, but "settings" or "updates" is the site's own word for a page.
    let inflected = || {
        let word = words[first].as_str();
        let foreign =
            !vocabulary.contains(&word) && !lexicon.knows(word) && first + 1 < words.len();
        let intent = lexicon.inflected_verb(word).filter(|_| foreign)?;
        Some(FoundVerb { intent, at: first..first + 1, weak: false })
    };
    found.clone().filter(|verb| verb.at.start <= first).or_else(inflected).or(found)
}
