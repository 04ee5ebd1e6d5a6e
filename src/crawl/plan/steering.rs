//! The order of a frontier when a crawl looks for one thing.

use super::tier::{Decision, Tier};
use crate::lexicon::TextPattern;
use crate::model::{Control, ControlKind, State};
use crate::query::{Description, Relevance};

/// A control with this many points is tried even if similar ones have added nothing.
const STRONG: usize = 2;

const MOST_POINTS: usize = 20;

/// The points that a score of 1 adds to those of a control that shares a word with the goal.
const BY_SCORE: f64 = 6.0;

/// One point is worth this many clicks of depth.
const CLICKS: usize = 3;

/// What a crawl looks for.
pub struct Steering {
    goal: Description,
    pattern: Option<TextPattern>,
}

/// How likely a control is to lead to the goal, in points. Without steering, all have the same.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority(Option<usize>);

impl Steering {
    /// Steers towards controls that score well for a goal, or whose name matches a pattern.
    pub fn new(goal: &str, pattern: Option<TextPattern>) -> Self {
        Self { goal: Description::new(goal), pattern }
    }

    fn points(&self, control: &Control, page: &str) -> usize {
        if self.pattern.as_ref().is_some_and(|pattern| pattern.is_match(&control.name)) {
            return MOST_POINTS;
        }
        let page = State { url: page.to_owned(), ..State::default() };
        let Relevance { score, is_related, is_named, has_verb, .. } =
            self.goal.rate(&page, &[(control, None)])[0];
        if is_named || (is_related && has_verb) {
            STRONG + (score * BY_SCORE).round() as usize
        } else {
            // A menu's name says little about its items.
            let may_lead_on =
                has_verb || matches!(control.kind, ControlKind::Menu | ControlKind::Tab);
            usize::from(is_related) + usize::from(may_lead_on)
        }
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
