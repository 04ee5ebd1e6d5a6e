//! The order of a frontier when a crawl looks for one thing.

use super::tier::{Decision, Tier};
use crate::lexicon::{Intent, Lexicon, TextPattern, url_words};
use crate::model::{Control, ControlKind};

/// A control with this many points is tried even if similar ones have added nothing.
const STRONG: usize = 2;

const MOST_POINTS: usize = 20;

/// One point is worth this many clicks of depth.
const CLICKS: usize = 3;

/// What a crawl looks for.
pub struct Steering {
    lexicon: Lexicon,
    nouns: Vec<String>,
    intent: Option<Intent>,
    pattern: Option<TextPattern>,
}

/// How likely a control is to lead to the goal, in points. Without steering, all have the same.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority(Option<usize>);

impl Steering {
    /// Steers towards controls whose name has the goal's words or matches a pattern.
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
            return MOST_POINTS;
        }
        let name = self.lexicon.words(&control.name);
        let texts = control.context.iter().chain(&control.hint);
        let mut around: Vec<_> = texts.flat_map(|text| self.lexicon.words(text)).collect();
        around.extend(url_words(control.href.as_deref().unwrap_or(page)));
        let worth = |noun: &String| {
            if self.held_in(&name, noun) { 2 } else { usize::from(self.held_in(&around, noun)) }
        };
        let nouns: usize = self.nouns.iter().map(worth).sum();
        let says_verb =
            self.lexicon.verb(&name).is_some_and(|verb| Some(verb.intent) == self.intent);
        let verb = if says_verb && (nouns > 0 || self.nouns.is_empty()) {
            3
        } else {
            // A menu's name says little about its items.
            usize::from(says_verb || matches!(control.kind, ControlKind::Menu | ControlKind::Tab))
        };
        (nouns + verb).min(MOST_POINTS)
    }
}

impl Priority {
    pub fn of(steering: Option<&Steering>, control: &Control, page: &str) -> Self {
        Self(steering.map(|steering| steering.points(control, page)))
    }

    pub fn is_strong(self) -> bool {
        self.0.is_some_and(|points| points >= STRONG)
    }

    /// The depth at which a control is queued in the frontier: deeper for fewer points.
    pub fn depth(self, depth: usize) -> usize {
        depth + self.0.map_or(0, |points| (MOST_POINTS - points) * CLICKS)
    }

    /// Overrides the planner's decision for a control with a strong priority, unless it is unsafe.
    pub fn weigh(self, decision: Decision) -> Decision {
        match decision {
            Decision::Go(_) | Decision::Leave(crate::model::Skip::Folded) if self.is_strong() => {
                Decision::Go(Tier::Template)
            }
            decision => decision,
        }
    }
}
