//! The order of a frontier when a crawl looks for one thing.

use super::{Tier, Verdict};
use crate::lexicon::{Intent, Lexicon, TextPattern, url_words};
use crate::model::{Control, ControlKind};

/// A control with this promise is tried even if its like have brought nothing.
const STRONG: usize = 2;

const MOST_PROMISE: usize = 20;

/// A point of promise is worth this many clicks of depth.
const CLICKS: usize = 3;

/// What a crawl looks for.
pub struct Steering {
    lexicon: Lexicon,
    nouns: Vec<String>,
    intent: Option<Intent>,
    pattern: Option<TextPattern>,
}

/// How likely a control is to lead there. Without steering, all are alike.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority(Option<usize>);

impl Steering {
    /// Towards controls that say a goal's words, or whose name fits a pattern.
    pub fn new(goal: &str, pattern: Option<TextPattern>) -> Self {
        let lexicon = Lexicon::new(&[], goal);
        let mut nouns = lexicon.words(goal);
        let intent = lexicon.verb(&nouns).map(|verb| {
            nouns.drain(verb.at);
            verb.intent
        });
        nouns.retain(|word| !lexicon.is_stop(word) && !lexicon.is_filler(word));
        Self { lexicon, nouns, intent, pattern }
    }

    fn held_in(&self, words: &[String], noun: &str) -> bool {
        words.iter().any(|word| self.lexicon.same_stem(word, noun))
    }

    fn points(&self, control: &Control, page: &str) -> usize {
        if self.pattern.as_ref().is_some_and(|pattern| pattern.is_match(&control.name)) {
            return MOST_PROMISE;
        }
        let name = self.lexicon.words(&control.name);
        let texts = control.context.iter().chain(&control.hint);
        let mut around: Vec<_> = texts.flat_map(|text| self.lexicon.words(text)).collect();
        around.extend(url_words(control.href.as_deref().unwrap_or(page)));
        let worth = |noun: &String| match self.held_in(&name, noun) {
            true => 2,
            false => usize::from(self.held_in(&around, noun)),
        };
        let nouns: usize = self.nouns.iter().map(worth).sum();
        let says_verb =
            self.lexicon.verb(&name).is_some_and(|verb| Some(verb.intent) == self.intent);
        let verb = match says_verb {
            true if nouns > 0 || self.nouns.is_empty() => 3,
            // A menu says little, and may hold anything.
            _ => usize::from(
                says_verb || matches!(control.kind, ControlKind::Menu | ControlKind::Tab),
            ),
        };
        (nouns + verb).min(MOST_PROMISE)
    }
}

impl Priority {
    pub fn of(steering: Option<&Steering>, control: &Control, page: &str) -> Self {
        Self(steering.map(|steering| steering.points(control, page)))
    }

    pub fn is_strong(self) -> bool {
        self.0.is_some_and(|points| points >= STRONG)
    }

    /// The depth at which it waits in the frontier.
    pub fn depth(self, depth: usize) -> usize {
        depth + self.0.map_or(0, |points| (MOST_PROMISE - points) * CLICKS)
    }

    /// What experience says of a control, unless this outweighs it. A warning of harm stands.
    pub fn weigh(self, verdict: Verdict) -> Verdict {
        match verdict {
            Verdict::Go(_) | Verdict::Leave(crate::model::Skip::Folded) if self.is_strong() => {
                Verdict::Go(Tier::Template)
            }
            verdict => verdict,
        }
    }
}
