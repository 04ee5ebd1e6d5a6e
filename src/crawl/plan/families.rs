//! What the visited links of each family have added, which decides how urgent the next one is.

use std::collections::{HashMap, HashSet};

use super::link_class::{LinkClass, Relation};
use super::tier::{Decision, Tier};
use crate::model::Skip;

/// The most dates of one family that are visited, even if each shows something new.
const MOST_DATES: u32 = 12;

/// After this many siblings in a row with known templates, the rest are taken for content.
const SATURATED: u32 = 3;

/// How many records of a family are visited before the budget goes to the rest of any.
const SAMPLE: u32 = 3;

/// What a visit added to the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Yield {
    Template,
    Content,
    Nothing,
}

#[derive(Clone, Copy, Default)]
struct FamilyHistory {
    visits: u32,
    templates: u32,
    /// How many visits in a row brought nothing.
    fruitless: u32,
}

#[derive(Default)]
pub(super) struct Families {
    histories: HashMap<u64, FamilyHistory>,
    /// For each path pattern, how many visits in a row had known templates.
    patterns: HashMap<u64, u32>,
    /// The families of links that turned out to be actions.
    actions: HashSet<u64>,
}

impl Families {
    pub fn judge(&self, class: &LinkClass) -> Decision {
        let family = self.histories.get(&class.family).copied().unwrap_or_default();
        let same_label = self.histories.get(&class.same_label).copied();
        let same_position = class
            .same_position
            .and_then(|same_position| self.histories.get(&same_position))
            .copied()
            .unwrap_or_default();
        let sample = if class.relation == Relation::Elsewhere { 3 } else { 2 };
        // Where the label picks the page, as with `?do=…`, one label says little about the next.
        let varied =
            family.templates >= 2 || (class.relation == Relation::Elsewhere && !class.dated);
        let (history, most_fruitless) = match same_label {
            Some(history) => (history, sample),
            None => (family, if varied { 8 } else { sample }),
        };
        if (self.actions.contains(&class.family) && family.templates < 2)
            || self.actions.contains(&class.same_label)
        {
            return Decision::Leave(Skip::Action);
        }
        if class.circular
            || history.fruitless >= most_fruitless
            || same_position.fruitless >= 2 * sample
            || (class.dated && class.relation != Relation::Elsewhere && family.visits >= MOST_DATES)
        {
            return Decision::Leave(Skip::Folded);
        }
        let saturated = class
            .patterns
            .iter()
            .any(|pattern| self.patterns.get(pattern).is_some_and(|known| *known >= SATURATED));
        let promising = match class.relation {
            Relation::Elsewhere => family.visits == 0 && same_position.visits == 0 && !saturated,
            _ => same_label.is_none() && family.templates >= 2,
        };
        Decision::Go(match class.relation {
            _ if promising && !class.dated => Tier::Template,
            _ if history.fruitless > 0 || same_position.fruitless > 1 || class.dated => {
                Tier::Variant
            }
            Relation::Stacked | Relation::Growing => Tier::Variant,
            _ if family.visits.max(same_position.visits) < SAMPLE && !saturated => Tier::Sample,
            _ => Tier::Content,
        })
    }

    /// Whether the last visit in a link's family added something, so that others can start early.
    pub fn is_fruitful(&self, class: &LinkClass) -> bool {
        self.histories.get(&class.family).is_some_and(|history| history.fruitless == 0)
    }

    pub fn learn(&mut self, class: &LinkClass, found: Yield) {
        // The first two hashes are equal for a link whose label does not count.
        for key in [class.family, class.same_label]
            .into_iter()
            .chain(class.same_position)
            .collect::<HashSet<_>>()
        {
            let history = self.histories.entry(key).or_default();
            history.visits += 1;
            history.templates += u32::from(found == Yield::Template);
            history.fruitless = if found == Yield::Nothing { history.fruitless + 1 } else { 0 };
        }
        for pattern in class.patterns.iter().filter(|_| !class.same_path) {
            let known = self.patterns.entry(*pattern).or_default();
            *known = if found == Yield::Template { 0 } else { *known + 1 };
        }
    }

    /// Notes that a link turned out to be an action.
    pub fn acted(&mut self, class: &LinkClass) {
        self.actions.extend([class.family, class.same_label]);
    }
}
