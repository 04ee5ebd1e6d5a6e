//! A site's latest crawl: how it was set up, and whether it has finished.

use super::error::At;
use super::site_dir::{SiteDir, Snapshot};
use super::{Home, StoreError};
use crate::disk;
use crate::model::{CrawlSetup, SiteKey};
use crate::text_file::json;

const SETUP: &str = "setup.json";

impl SiteDir {
    pub(super) fn save_setup(&self, setup: &CrawlSetup) -> Result<(), StoreError> {
        let path = self.path.join(SETUP);
        let save = || disk::replace(&path, &serde_json::to_vec_pretty(setup)?);
        save().at(&path)
    }
}

impl Home {
    /// The settings of the latest crawl that stored anything, if they were kept and can be read.
    pub fn last_setup(&self, site: &SiteKey) -> Option<CrawlSetup> {
        json::read(&self.site_path(site).join(SETUP)).ok()
    }

    /// The snapshot that queries read.
    pub fn snapshot_in_use(&self, site: &SiteKey) -> Result<Option<Snapshot>, StoreError> {
        self.site_dir(site).current()
    }

    /// Whether a process holds the site's crawl lock. It takes the lock for an instant to find out.
    pub fn is_being_crawled(&self, site: &SiteKey) -> bool {
        matches!(self.lock(site), Err(StoreError::Busy(_)))
    }
}
