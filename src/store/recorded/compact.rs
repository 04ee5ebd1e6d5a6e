//! Leaving out of a log what later records have replaced.
//!
//! Records with one origin and one snapshot number get the same precedence against any crawl. So
//! among them, only the last version of a state decides its content.

use std::collections::HashMap;

use crate::model::{RecordedChange, State, variant_name};

/// Gives records that make the same graph as these with any snapshot.
pub fn compact(mut records: Vec<RecordedChange>) -> Vec<RecordedChange> {
    let group = |record: &RecordedChange| (variant_name(record.by), record.snapshot);
    let content = |it: &State| (it.text.clone(), it.collections.clone(), it.forms.clone());
    let mut last_content = HashMap::new();
    for record in records.iter_mut().rev() {
        let own = group(record);
        for state in record.change.states.iter_mut().rev() {
            let key = (own.clone(), state.id.clone());
            // A version with the last one's content stays, as it says who saw that first.
            if *last_content.entry(key).or_insert_with(|| content(state)) != content(state) {
                (state.text, state.collections, state.forms) = Default::default();
            }
        }
    }
    // A version that only repeats the one before it changes nothing, unless a probe came in between.
    let mut previous = HashMap::new();
    for record in &mut records {
        let own = group(record);
        record.change.states.retain(|state| {
            let version = (own.clone(), state.clone());
            previous.insert(state.id.clone(), version.clone()) != Some(version)
        });
        for probed in &record.change.probed {
            previous.remove(&probed.state);
        }
    }
    records.retain(|record| !record.change.is_empty());
    records
}
