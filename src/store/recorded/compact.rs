//! Leaving out of a log what later records have replaced.
//!
//! Records with one origin and one snapshot number get the same precedence against any crawl. So
//! among them, only the last version of a state decides its content.

use std::collections::{HashMap, HashSet};

use crate::model::{Control, RecordedChange, StateId, variant_name};

/// Gives records that make the same graph as these with any snapshot.
pub fn compact(mut records: Vec<RecordedChange>) -> Vec<RecordedChange> {
    let group = |record: &RecordedChange| (variant_name(record.by), record.snapshot);
    let (mut later, mut replaced) = (HashSet::new(), HashSet::new());
    for (at, record) in records.iter().enumerate().rev() {
        for (place, state) in record.change.states.iter().enumerate().rev() {
            if !later.insert((group(record), state.id.clone())) {
                replaced.insert((at, place));
            }
        }
    }
    // For each state, the controls of its last version, unless one has been probed since.
    let mut last = HashMap::<StateId, (_, Vec<Control>)>::new();
    for (at, record) in records.iter_mut().enumerate() {
        let (own, mut places) = (group(record), 0..);
        record.change.states.retain_mut(|state| {
            let is_replaced = places.next().is_some_and(|place| replaced.contains(&(at, place)));
            let version = (own.clone(), state.controls.clone());
            let repeats = last.insert(state.id.clone(), version.clone()) == Some(version);
            if is_replaced {
                (state.text, state.collections, state.forms) = Default::default();
            }
            !(is_replaced && repeats)
        });
        for probed in &record.change.probed {
            last.remove(&probed.state);
        }
    }
    records.retain(|record| !record.change.is_empty());
    records
}
