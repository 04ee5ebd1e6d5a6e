//! Counting what a crawl left alone and what the guard stopped.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::advice::spell_flags;
use crate::browser::{Allowance, Blocked};
use crate::crawl::Settings;
use crate::crawl::url_parts::UrlParts;
use crate::extract::FrameOutcome;
use crate::model::{BlockedRequest, Control, CrawlReport, Skip, digest};

/// The most kinds of blocked request that a report lists.
const MOST_BLOCKED: usize = 100;

/// The most states that a report names as cut by a limit.
const MOST_CUT: usize = 5;

#[derive(Default)]
pub(super) struct Tally {
    /// The controls left alone. One that many states share counts once.
    controls: HashSet<(Skip, u64)>,
    blocked: BTreeMap<String, Attempts>,
    /// How many pages each path has.
    paths: HashMap<String, usize>,
    /// How many controls were not read, because their page had too many.
    pub unread: usize,
    pub failed: usize,
    /// How many lists had more rows to load than were loaded.
    pub unfinished_lists: usize,
    /// How many of the failed pages were refused with 429.
    pub rate_limited: usize,
    /// A warning for each state of which only a part was kept.
    cut: Vec<String>,
    /// The origins of the frames that were read, and of those that are out of scope.
    frame_origins: BTreeSet<String>,
    foreign_frames: BTreeSet<String>,
}

/// What is known of one blocked request.
#[derive(Default)]
struct Attempts {
    count: usize,
    /// The URL of a state that stayed empty without the request.
    emptied: Option<String>,
    /// The permission that would have filled every such state.
    allowance: Option<Allowance>,
}

impl Tally {
    pub fn skipped(&mut self, control: &Control) {
        if let Some(reason) = control.outcome.skipped {
            let parts = [&control.name, control.href.as_ref().unwrap_or(&control.locator.css)];
            self.controls.insert((reason, digest(parts)));
        }
    }

    pub fn blocked(&mut self, sends: &[String], missed: &[Blocked], view: &str) {
        let requests: HashSet<_> =
            missed.iter().map(|one| one.request.to_string()).chain(sends.iter().cloned()).collect();
        for request in requests {
            self.blocked.entry(request).or_default().count += 1;
        }
        for one in missed {
            let attempts = self.blocked.entry(one.request.to_string()).or_default();
            attempts.emptied.get_or_insert_with(|| view.to_owned());
            if let Some(needed) = &one.allowance {
                attempts.allowance.get_or_insert_with(|| needed.clone()).widen(needed);
            }
        }
    }

    pub fn cut(&mut self, url: &str, cuts: &[String]) {
        if !cuts.is_empty() {
            self.cut.push(format!("{url} is over a limit. {}", cuts.join(" ")));
        }
    }

    pub fn frames(&mut self, frames: Vec<FrameOutcome>) {
        for frame in frames {
            match frame {
                FrameOutcome::Read(origin) => drop(self.frame_origins.insert(origin)),
                FrameOutcome::LeftOut { key, foreign } => {
                    self.controls.insert((Skip::Frame, key));
                    self.foreign_frames.extend(foreign);
                }
            }
        }
    }

    pub fn page(&mut self, place: &UrlParts) {
        let shape = place.shape();
        *self
            .paths
            .entry(format!("/{}", shape.get(1..).unwrap_or_default().join("/")))
            .or_default() += 1;
    }

    pub fn add_to(
        &self,
        report: &mut CrawlReport,
        unvisited: impl Iterator<Item = Skip>,
        settings: &Settings,
    ) {
        let mut counts =
            BTreeMap::from_iter((self.unread > 0).then_some((Skip::Folded, self.unread)));
        self.controls
            .iter()
            .map(|(reason, _)| *reason)
            .chain(unvisited)
            .for_each(|reason| *counts.entry(reason).or_default() += 1);
        if self.rate_limited > 0 {
            *counts.entry(Skip::RateLimited).or_default() += self.rate_limited;
        }
        if let Some(count) = counts.get(&Skip::RateLimited) {
            report.warnings.push(format!(
                "The site kept answering 429 (too many requests), so {count} of its pages and controls were not read. Crawl more slowly, with {} 1 and a --delay.",
                spell_flags("--workers")
            ));
        }
        report.warnings.extend(unusable_warning(&counts));
        report.skipped = counts.into_iter().map(|(reason, count)| (reason.name(), count)).collect();
        if self.unfinished_lists > 0 {
            report.skipped.insert("more_rows".to_owned(), self.unfinished_lists);
        }

        let entry = |(request, attempts): (&String, &Attempts)| BlockedRequest {
            request: request.clone(),
            count: attempts.count,
            emptied: attempts.emptied.clone(),
            allow: attempts.allowance.as_ref().map(|allowance| allowance.flag(request)),
        };
        report.blocked = self.blocked.iter().map(entry).collect();
        report
            .blocked
            .sort_by_key(|blocked| (blocked.allow.is_none(), std::cmp::Reverse(blocked.count)));
        report.blocked.truncate(MOST_BLOCKED);

        let states = report.counts.states;
        if let Some((path, &count)) = self.paths.iter().max_by_key(|(path, count)| (**count, *path))
            && count >= settings.hot_path_min
            && count as f64 >= settings.hot_path_share * states as f64
        {
            report.warnings.push(format!("{path} took {count} of the {states} states. If it is not what you are after, leave it out with {}.", spell_flags("--exclude")));
        }
        report.frame_origins = self.frame_origins.iter().cloned().collect();
        if !self.foreign_frames.is_empty() {
            let named: Vec<_> = self.foreign_frames.iter().take(MOST_CUT).cloned().collect();
            let more = if self.foreign_frames.len() > MOST_CUT { " and others" } else { "" };
            report.warnings.push(format!(
                "Frames from {}{more} were not read. If they are a part of the app, add --include-subdomains or {}.",
                named.join(", "),
                spell_flags("--cross-host")
            ));
        }
        report.warnings.extend(self.cut.iter().take(MOST_CUT).cloned());
        if self.cut.len() > MOST_CUT {
            report.warnings.push(format!(
                "In all, {} states are over a limit. The pwg:notes of each say what was left out.",
                self.cut.len()
            ));
        }
        if self.failed > 0 {
            report.warnings.push(format!(
                "{} of the pages could not be read. They are in the graph, with the cause.",
                self.failed
            ));
        }
    }
}

/// Says how many controls were seen and then could not be used.
fn unusable_warning(counts: &BTreeMap<Skip, usize>) -> Option<String> {
    let [missing, covered] = [Skip::Missing, Skip::Covered].map(|it| counts.get(&it).unwrap_or(&0));
    (missing + covered > 0).then(|| {
        format!(
            "Some controls could not be used, so what they open is not in the graph: {missing} had gone when the crawl came back, and {covered} lay under something else."
        )
    })
}
