//! Which states or controls contain which terms of a question.

use std::collections::HashMap;

use super::terms::Mask;

/// For each state or control, the set of a question's terms that it contains.
#[derive(Default)]
pub struct PostingMasks {
    /// By id: the terms, and the id's earliest position in a posting list.
    masks: HashMap<String, (Mask, usize)>,
}

impl PostingMasks {
    pub fn add(&mut self, mask: Mask, ids: Vec<String>) {
        self.masks.reserve(ids.len());
        for (position, id) in ids.into_iter().enumerate() {
            let entry = self.masks.entry(id).or_insert((0, position));
            *entry = (entry.0 | mask, entry.1.min(position));
        }
    }

    pub fn mask(&self, id: &str) -> Mask {
        self.masks.get(id).map_or(0, |entry| entry.0)
    }

    /// The `count` ids with the highest positive value. Ties go to those crawled first.
    pub fn best(&self, count: usize, value: impl Fn(&str, Mask) -> f64) -> Vec<&str> {
        let valued = self
            .masks
            .iter()
            .map(|(id, &(mask, position))| (value(id, mask), position, id.as_str()));
        let mut all: Vec<_> = valued.filter(|entry| entry.0 > 0.0).collect();
        let order = |a: &(f64, usize, &str), b: &(f64, usize, &str)| {
            b.0.total_cmp(&a.0).then_with(|| (a.1, a.2).cmp(&(b.1, b.2)))
        };
        if all.len() > count {
            all.select_nth_unstable_by(count, order);
            all.truncate(count);
        }
        all.sort_by(order);
        all.into_iter().map(|entry| entry.2).collect()
    }
}
