//! The URLs that a crawl's browser may not request in any way: not by a redirect, a frame, a picture
//! or a script.

use std::fmt;
use std::sync::Arc;

use url::Url;

use super::action_links::ActionLinks;
use super::robots::Robots;
use crate::browser::UrlFilter;
use crate::extract::UrlPattern;
use crate::model::Skip;

pub(super) struct CrawlFilter {
    pub exclude: Vec<UrlPattern>,
    /// The robots.txt rules, if they are obeyed.
    pub robots: Option<Arc<Robots>>,
    pub actions: Arc<ActionLinks>,
}

impl UrlFilter for CrawlFilter {
    fn refusal(&self, url: &Url, is_part: bool) -> Option<Skip> {
        // robots.txt does not apply to the scripts, styles and data that a page needs.
        let robots = self.robots.as_ref().filter(|_| !is_part);
        if self.exclude.iter().any(|pattern| pattern.matches(url)) {
            Some(Skip::Excluded)
        } else if robots.is_some_and(|robots| robots.is_known_to_forbid(url)) {
            Some(Skip::Robots)
        } else {
            self.actions.leaves_alone(url).then_some(Skip::Action)
        }
    }
}

impl fmt::Debug for CrawlFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CrawlFilter").field("exclude", &self.exclude).finish_non_exhaustive()
    }
}
