//! What each family of links has brought so far, and so how urgent its next member is.

use std::collections::{HashMap, HashSet};

use super::class::{LinkClass, Relation};
use super::{Tier, Verdict};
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
struct Record {
    visits: u32,
    templates: u32,
    /// How many visits in a row brought nothing.
    barren: u32,
}

#[derive(Default)]
pub(super) struct Families {
    records: HashMap<u64, Record>,
    /// For each path pattern, how many visits in a row had known templates.
    patterns: HashMap<u64, u32>,
    /// The families of links that turned out to be actions.
    actions: HashSet<u64>,
}

impl Families {
    pub fn judge(&self, class: &LinkClass) -> Verdict {
        let family = self.records.get(&class.family).copied().unwrap_or_default();
        let namesakes = self.records.get(&class.namesakes).copied();
        let slot = class.slot.and_then(|slot| self.records.get(&slot)).copied().unwrap_or_default();
        let sample = if class.relation == Relation::Elsewhere { 3 } else { 2 };
        // Where the label picks the screen, as with `?do=…`, one label says little about the next.
        let varied =
            family.templates >= 2 || (class.relation == Relation::Elsewhere && !class.dated);
        let (record, most_barren) = match namesakes {
            Some(record) => (record, sample),
            None => (family, if varied { 8 } else { sample }),
        };
        if (self.actions.contains(&class.family) && family.templates < 2)
            || self.actions.contains(&class.namesakes)
        {
            return Verdict::Leave(Skip::Action);
        }
        if class.circular
            || record.barren >= most_barren
            || slot.barren >= 2 * sample
            || (class.dated && class.relation != Relation::Elsewhere && family.visits >= MOST_DATES)
        {
            return Verdict::Leave(Skip::Folded);
        }
        let saturated = class
            .patterns
            .iter()
            .any(|pattern| self.patterns.get(pattern).is_some_and(|known| *known >= SATURATED));
        let promising = match class.relation {
            Relation::Elsewhere => family.visits == 0 && slot.visits == 0 && !saturated,
            _ => namesakes.is_none() && family.templates >= 2,
        };
        Verdict::Go(match class.relation {
            _ if promising && !class.dated => Tier::Template,
            _ if record.barren > 0 || slot.barren > 1 || class.dated => Tier::Variant,
            Relation::Stacked | Relation::Growing => Tier::Variant,
            _ if family.visits.max(slot.visits) < SAMPLE && !saturated => Tier::Sample,
            _ => Tier::Content,
        })
    }

    /// Whether the last of a link's family was worth its visit, so that others can be started early.
    pub fn is_fruitful(&self, class: &LinkClass) -> bool {
        self.records.get(&class.family).is_some_and(|record| record.barren == 0)
    }

    pub fn learn(&mut self, class: &LinkClass, found: Yield) {
        // The first two are one for a link that is told only by its family.
        for key in
            [class.family, class.namesakes].into_iter().chain(class.slot).collect::<HashSet<_>>()
        {
            let record = self.records.entry(key).or_default();
            record.visits += 1;
            record.templates += u32::from(found == Yield::Template);
            record.barren = if found == Yield::Nothing { record.barren + 1 } else { 0 };
        }
        for pattern in class.patterns.iter().filter(|_| !class.same_path) {
            let known = self.patterns.entry(*pattern).or_default();
            *known = if found == Yield::Template { 0 } else { *known + 1 };
        }
    }

    /// Notes that a link turned out to be an action.
    pub fn acted(&mut self, class: &LinkClass) {
        self.actions.extend([class.family, class.namesakes]);
    }
}
