//! What pages looked like when they were loaded, and whether the app's router has shown them the same.

use std::collections::HashMap;

use url::Url;

use crate::crawl::url_parts::UrlParts;
use crate::extract::{Hashes, Look, SAME_TEMPLATE, leaves_route, similarity};
use crate::model::{Address, digest};
use crate::page::Observation;

/// The most looks that are kept for a page that differs from load to load.
const MOST_LOOKS: usize = 4;

/// A page is no longer reached by the router after this many more failures than successes.
const MOST_PAGE_FAILURES: i32 = 2;

/// The same for the whole site, where a success makes up for two failures.
const MOST_SITE_FAILURES: i32 = 4;

struct KnownPage {
    /// The first is that of its visit.
    looks: Vec<Look>,
    /// The writes that it tried by itself.
    background: Vec<String>,
    size: usize,
    failures: i32,
    /// Whether its visit has shown that going there does nothing else.
    is_plain: bool,
}

/// Pages whose URLs differ only in their last segment, their ids or their parameters' values.
enum Siblings {
    /// Only this one has been loaded.
    Untested(Url),
    /// The router has gone from one to another, which had these features, and shown it as a load does.
    Routed(Vec<u64>),
    Loaded,
}

#[derive(Default)]
pub(in crate::crawl) struct KnownPages {
    pages: HashMap<String, KnownPage>,
    siblings: HashMap<u64, Siblings>,
    failures: i32,
}

/// A hash that is equal for siblings.
pub(super) fn sibling_key(url: &Url) -> u64 {
    let parts = Address::parse(url.as_str()).map(|it| UrlParts::of(&it)).unwrap_or_default();
    let mut shape = parts.shape();
    // The extension stays, so that a PDF is no sibling of a page.
    if let Some(last) = shape.last_mut().filter(|_| parts.query.is_empty()) {
        *last = last.rsplit_once('.').map_or("", |(_, extension)| extension);
    }
    digest(shape.into_iter().chain(parts.query.iter().map(|(name, _)| name.as_str())))
}

impl KnownPages {
    /// Notes a page as a load has shown it.
    pub(super) fn note(&mut self, url: &str, look: Look, size: usize, background: Vec<String>) {
        let first =
            || KnownPage { looks: Vec::new(), background, size, failures: 0, is_plain: false };
        let page = self.pages.entry(url.to_owned()).or_insert_with(first);
        if !page.looks.contains(&look) && page.looks.len() < MOST_LOOKS {
            page.looks.push(look);
        }
    }

    /// Notes that a URL is no action and no redirect, so that it may serve as a detour.
    pub(super) fn note_plain(&mut self, url: &str) {
        self.pages.get_mut(url).into_iter().for_each(|page| page.is_plain = true);
    }

    /// The layout of a page at its visit.
    pub fn layout(&self, url: &str) -> Option<u64> {
        Some(self.pages.get(url)?.looks.first()?.layout)
    }

    pub(super) fn background(&self, url: &Url) -> Vec<String> {
        self.pages.get(url.as_str()).map(|page| page.background.clone()).unwrap_or_default()
    }

    pub(super) fn has_looked(&self, url: &Url, look: Look) -> bool {
        self.pages.get(url.as_str()).is_some_and(|page| page.looks.contains(&look))
    }

    /// Whether it is worth asking the router for a page that has been loaded before.
    pub(super) fn is_worth_moving_to(&self, url: &Url) -> bool {
        self.failures < MOST_SITE_FAILURES
            && self.pages.get(url.as_str()).is_some_and(|page| page.failures < MOST_PAGE_FAILURES)
    }

    pub(super) fn note_move(&mut self, url: &Url, worked: bool) {
        self.failures += if worked { -2 } else { 1 };
        if let Some(page) = self.pages.get_mut(url.as_str()) {
            page.failures += if worked { -1 } else { 1 };
        }
    }

    /// Another page to pass through, so that the app draws this one anew. It is the smallest of
    /// those that the router has shown best.
    pub(super) fn detour(&self, url: &Url) -> Option<Url> {
        let origin = format!("{}/", url.origin().ascii_serialization());
        let others = self.pages.iter().filter(|(other, page)| {
            page.is_plain
                && page.failures <= 0
                && other.starts_with(&origin)
                && leaves_route(url.as_str(), other)
        });
        let best = others.min_by_key(|(other, page)| (page.failures == 0, page.size, *other))?;
        Url::parse(best.0).ok()
    }

    /// Whether the router is known to go from one sibling of this page to another.
    pub(super) fn routes_siblings(&self, url: &Url) -> bool {
        matches!(self.siblings.get(&sibling_key(url)), Some(Siblings::Routed(_)))
    }

    /// Whether a page is built like the sibling on which the router was tested.
    pub(super) fn is_like_sample(&self, url: &Url, seen: &Observation) -> bool {
        matches!(
            self.siblings.get(&sibling_key(url)),
            Some(Siblings::Routed(sample)) if similarity(sample, &Hashes::features_of(seen)) >= SAME_TEMPLATE
        )
    }

    /// Notes that a page was visited, and gives an earlier sibling if the router has yet to be tested.
    pub(super) fn sibling_to_test(&mut self, url: &Url) -> Option<Url> {
        let first = || Siblings::Untested(url.clone());
        match self.siblings.entry(sibling_key(url)).or_insert_with(first) {
            Siblings::Untested(other) if other != url => Some(other.clone()),
            _ => None,
        }
    }

    /// Notes the result of that test: the page that the router showed, if it was right.
    pub(super) fn note_test(&mut self, url: &Url, shown: Option<&Observation>) {
        let result = shown.map(Hashes::features_of).map_or(Siblings::Loaded, Siblings::Routed);
        self.siblings.insert(sibling_key(url), result);
    }
}
