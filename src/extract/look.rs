//! Telling whether two observations show a page in the same condition.

use super::combine;
use crate::model::digest;
use crate::page::{Observation, mask_volatile};

/// Two pages with the same main form share a template if this share of their features is common to
/// both. Equality would give each article its own, by the tags that its prose happens to use.
pub const SAME_TEMPLATE: f64 = 0.7;

/// Hashes of all that a page shows, its navigation included. Clocks and relative times do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// Its URL, title and headings, and each of its controls, fields and layers.
    pub layout: u64,
    pub text: u64,
}

impl Look {
    pub fn of(seen: &Observation) -> Self {
        let texts = seen.blocks.iter().map(|block| block.text.clone()).chain(seen.rows());
        let text = digest([mask_volatile(&texts.collect::<Vec<_>>().join("\n"))]);
        Self { layout: layout_of(seen), text }
    }
}

/// The [`Look::layout`] of a page.
pub fn layout_of(seen: &Observation) -> u64 {
    let mut names = vec![seen.title.as_str()];
    names.extend(seen.headings.iter().map(String::as_str));
    let mut marks = vec![seen.layers.len() as u64, seen.gesture_targets.len() as u64];
    let mut urls = vec![seen.url.as_str()];
    for one in &seen.controls {
        names.extend([one.control.role.as_str(), &one.control.name]);
        urls.extend(one.control.href.as_deref());
        marks.push(u64::from(one.selected) * 2 + u64::from(one.disabled));
    }
    for field in seen.fields().map(|one| &one.field) {
        names.extend([field.label.as_str(), field.value.as_deref().unwrap_or_default()]);
    }
    combine(marks.into_iter().chain([digest(urls), digest([mask_volatile(&names.join("\n"))])]))
}

/// The share of two sorted sets that is in both.
pub fn similarity(a: &[u64], b: &[u64]) -> f64 {
    let common = a.iter().filter(|feature| b.binary_search(feature).is_ok()).count();
    match a.len() + b.len() - common {
        0 => 1.0,
        all => common as f64 / all as f64,
    }
}
