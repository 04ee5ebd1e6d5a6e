//! Waiting until a page has done what it is going to do.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{OpenFrame, Tab};
use crate::browser::{BrowserError, Phase};

/// How much longer than a timer a request is waited for: a slow server is likelier than a long poll.
const REQUEST_FACTOR: u32 = 3;

/// How much longer than a timer the whole wait may take.
const TOTAL_FACTOR: u32 = 7;

/// A timer up to this long may only be holding back a request. `js/hooks.js` has the same value.
const DEBOUNCE: Duration = Duration::from_millis(400);

/// The most documents that are searched for closed shadow roots in one wait.
const MOST_SEARCHED: usize = 50;

/// The site's long timers and spinners, and how often each was waited for in vain. Learning this
/// avoids waiting for a clock or a poll on every page.
#[derive(Default)]
pub(super) struct Waits(HashMap<String, Option<u32>>);

#[derive(Deserialize)]
struct TimerStats {
    idle: Vec<String>,
    useful: Vec<String>,
    /// How many documents may have closed shadow roots that the scripts do not know.
    unsearched: usize,
    /// Whether the wait took all its time, real or skipped.
    is_late: bool,
    /// How many requests had begun, and ended, before the last skip.
    #[serde(skip)]
    requests_seen: Option<u64>,
}

impl Waits {
    fn idle(&self) -> Vec<&str> {
        let idle = self.0.iter().filter(|(_, times)| times.is_some_and(|times| times >= 2));
        idle.map(|(key, _)| key.as_str()).collect()
    }

    fn learn(&mut self, stats: TimerStats) {
        for key in stats.idle {
            if let Some(times) = self.0.entry(key).or_insert(Some(0)) {
                *times += 1;
            }
        }
        self.0.extend(stats.useful.into_iter().map(|key| (key, None)));
    }
}

impl Tab {
    /// Keeps the page's timers that are too slow to be waited for from running at all. What they
    /// bring, such as a carousel's next tip, would pass for the effect of whichever click came last.
    pub async fn drop_slow_timers(&self) -> Result<(), BrowserError> {
        let longest = self.timeouts.render.as_millis() as u64;
        match self.call_everywhere("dropTimers", &longest, |(), ()| ()).await {
            Err(BrowserError::Replaced) => Ok(()),
            done => done,
        }
    }

    /// Only CDP reports a request before the answer to a later call, which skipping relies on.
    fn may_skip_time(&self) -> bool {
        let is_safe = !matches!(self.activity().phase(), Phase::SigningIn { .. } | Phase::ByHand);
        self.skips_time && is_safe && self.devtools().is_some()
    }

    /// Lets the page see that some time has passed, at once if it can.
    pub async fn pass_time(&self, time: Duration) -> Result<(), BrowserError> {
        if !self.may_skip_time() {
            tokio::time::sleep(time).await;
            return Ok(());
        }
        let ms = time.as_millis() as u64;
        let skip = json!({ "ms": ms, "longest": self.timeouts.render.as_millis() as u64 });
        match self.call_everywhere("skipTime", &skip, |(), ()| ()).await {
            Err(BrowserError::Replaced) => Ok(()),
            done => done,
        }
    }

    /// Waits a moment, and then until the page is still again, for what has yet to appear.
    pub async fn wait_for_idle(&mut self) -> Result<(), BrowserError> {
        tokio::time::sleep(Duration::from_millis(100)).await;
        self.settle(self.timeouts.render).await
    }

    /// Waits until requests have ended and the DOM is quiet. `longest_timer` is the longest timer that
    /// is waited for; every other bound follows from it.
    pub async fn settle(&mut self, longest_timer: Duration) -> Result<(), BrowserError> {
        let start = Instant::now();
        let requests = self.timeouts.render * REQUEST_FACTOR;
        let mut left = longest_timer;
        loop {
            self.activity().idle(requests).await;
            let (mut begun, patience) = (self.activity().requests_begun(), left.as_millis() as u64);
            let options = json!({ "patience": patience, "idle": self.waits.idle(), "skips": self.may_skip_time() });
            let mut results = vec![self.quiet(None, &options).await];
            if let Ok(stats) = &results[0] {
                let frames = self.open_frames().await;
                begun = stats.requests_seen.unwrap_or(begun);
                let waits: Vec<_> =
                    frames.iter().map(|it| self.quiet(Some(it), &options)).collect();
                // A frame whose scripts fail cannot be waited for, and does not fail its page.
                let answers = join_all(waits).await.into_iter();
                results.extend(answers.filter(|it| !matches!(it, Err(BrowserError::Script(_)))));
            }
            let mut replaced = false;
            for result in results {
                match result {
                    Ok(stats) => {
                        // A page that never settles gets the full wait once, not once for each request.
                        if stats.is_late {
                            left = left.min(DEBOUNCE);
                        }
                        self.waits.learn(stats);
                    }
                    Err(BrowserError::Replaced) => replaced = true,
                    Err(error) => return Err(error),
                }
            }
            let more =
                replaced || self.activity().requests_begun() != begun || self.activity().is_busy();
            if !more || start.elapsed() > requests.max(longest_timer * TOTAL_FACTOR) {
                self.share_renewal().await;
                return Ok(());
            }
        }
    }

    /// Waits until a document is still, then hands its scripts the closed shadow roots that it declares.
    async fn quiet(
        &self,
        frame: Option<&OpenFrame>,
        options: &Value,
    ) -> Result<TimerStats, BrowserError> {
        let (mut options, mut requests_seen) = (options.clone(), None);
        let stats: TimerStats = loop {
            let begun = self.activity().requests_begun();
            if let Some(stats) = self.call_in(frame, "quiet", &options).await? {
                break stats;
            }
            // Only timers are left. While a request runs, one of them may be its timeout.
            let activity = self.activity();
            let is_still =
                activity.requests_begun() == begun && !activity.is_busy() && !activity.is_polling();
            requests_seen = is_still.then_some(begun).or(requests_seen);
            options["step"] = if is_still { "skip" } else { "resume" }.into();
        };
        let handle = self.handle(frame);
        let adopt = "function () { globalThis.__pwg?.adoptRoot(this); }";
        for _ in 0..stats.unsearched.min(MOST_SEARCHED) {
            match self.watched(handle.on_closed_shadow_roots("__pwg.takeUnsearched()", adopt)).await
            {
                // The document or one of its nodes has gone meanwhile.
                Ok(()) | Err(BrowserError::Refused { .. } | BrowserError::Script(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(TimerStats { requests_seen, ..stats })
    }
}
