//! Remarks for the caller that wait for the next reply.

use std::sync::{Arc, Mutex};

use crate::browser::lock;

/// A session's pending notes. Clones add to the same list.
#[derive(Clone, Default)]
pub struct Notes(Arc<Mutex<Vec<String>>>);

impl Notes {
    pub fn push(&self, note: impl Into<String>) {
        lock(&self.0).push(note.into());
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.0))
    }
}
