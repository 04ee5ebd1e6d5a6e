//! The texts and source maps that a tab has read, each kept once under a hash.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use sourcemap::SourceMap;

use crate::browser::lock;

/// The most bytes that a tab keeps of texts, and also of source maps.
pub(super) const MOST_BYTES: usize = 64 << 20;

/// What is counted for an entry besides its content, so that empty ones are limited too.
const ENTRY_BYTES: usize = 4096;

#[derive(Default)]
pub struct SourceCache {
    pub(super) texts: Cache<Arc<str>>,
    /// Each map, or why it could not be read.
    pub(super) maps: Cache<Result<Arc<SourceMap>, String>>,
}

/// Values with their hashes and sizes. When it is full, the least recently used go first.
pub(super) struct Cache<T>(Mutex<VecDeque<(u64, T, usize)>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Cache<T> {
    pub fn get(&self, hash: u64) -> Option<T> {
        let mut entries = lock(&self.0);
        let at = entries.iter().position(|entry| entry.0 == hash)?;
        let entry = entries.remove(at)?;
        entries.push_back(entry.clone());
        Some(entry.1)
    }

    pub fn insert(&self, hash: u64, value: T, bytes: usize) {
        let mut entries = lock(&self.0);
        entries.retain(|entry| entry.0 != hash);
        entries.push_back((hash, value, bytes + ENTRY_BYTES));
        let mut total: usize = entries.iter().map(|entry| entry.2).sum();
        while total > MOST_BYTES
            && let Some((_, _, bytes)) = entries.pop_front()
        {
            total -= bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_drops_what_was_used_least_recently() {
        let cache = Cache::default();
        cache.insert(1, "first", MOST_BYTES / 3);
        cache.insert(2, "second", MOST_BYTES / 3);
        cache.get(1);
        cache.insert(3, "third", MOST_BYTES / 3);
        assert_eq!([1, 2, 3].map(|hash| cache.get(hash)), [Some("first"), None, Some("third")]);
    }
}
