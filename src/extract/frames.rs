//! What became of a page's frames from other origins.

use serde::{Deserialize, Serialize};
use url::Url;

use super::SiteScope;
use crate::model::{Skip, digest};
use crate::page::SeenFrame;

#[derive(Serialize, Deserialize)]
pub enum FrameOutcome {
    /// Its content, from this origin, is a part of the state.
    Read(String),
    LeftOut {
        /// A hash that is equal for one frame on many pages.
        key: u64,
        /// Its origin, if only the crawl's scope keeps it out.
        foreign: Option<String>,
    },
}

impl FrameOutcome {
    pub(super) fn of(frame: &SeenFrame, scope: &SiteScope) -> Self {
        let origin = |url: &Url| url.origin().ascii_serialization();
        if let Some(url) = &frame.read_at {
            return Self::Read(origin(url));
        }
        let is_foreign = |url: &Url| url.has_host() && scope.refusal(url) == Some(Skip::External);
        let foreign = Url::parse(&frame.url).ok().filter(is_foreign).as_ref().map(origin);
        Self::LeftOut { key: digest(frame.url.split('?').take(1)), foreign }
    }
}
