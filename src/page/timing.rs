//! Adding up the time that windows spend on each kind of work.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::browser::lock;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Work {
    /// A whole job of a crawl, which includes the other kinds except `Storing`.
    Job,
    Opening,
    Loading,
    Clicking,
    Reading,
    Pausing,
    Storing,
}

/// The time spent so far. Clones add to the same totals.
#[derive(Clone, Default)]
pub struct TimeLog(Arc<Mutex<HashMap<Work, Duration>>>);

/// Adds the time until it is dropped.
pub struct Stopwatch {
    log: TimeLog,
    work: Work,
    began: Instant,
}

impl TimeLog {
    #[must_use]
    pub fn start(&self, work: Work) -> Stopwatch {
        Stopwatch { log: self.clone(), work, began: Instant::now() }
    }

    pub fn seconds(&self, work: Work) -> f64 {
        lock(&self.0).get(&work).map_or(0.0, Duration::as_secs_f64)
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        *lock(&self.log.0).entry(self.work).or_default() += self.began.elapsed();
    }
}
