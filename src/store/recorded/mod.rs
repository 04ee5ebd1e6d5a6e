//! Facts that are learnt between crawls, and outlive them.
//!
//! Records are appended to a site's [`log`]. When a reader finds that the log has grown, [`merge`]
//! applies the new records to a [`base`], or all to the current snapshot. [`layer`] writes the result, and
//! [`view`] gives it its place.

mod base;
mod compact;
mod layer;
mod log;
mod merge;
mod view;

use std::time::SystemTime;

pub(super) use log::Log;

use super::{Home, StoreError};
use crate::model::{Change, Provenance, RecordedChange, SiteKey};

impl Home {
    /// Records a change permanently, whether or not the site was crawled or is being crawled.
    pub fn record(
        &self,
        site: &SiteKey,
        by: Provenance,
        change: &Change,
    ) -> Result<(), StoreError> {
        if change.is_empty() {
            return Ok(());
        }
        let dir = self.site_dir(site);
        dir.create()?;
        let snapshot = dir.current()?.map_or(0, |snapshot| snapshot.number);
        let change = self.redactor()?.change(change)?;
        let change = Change { journal: None, ..change.into_owned() };
        Log::of(&dir).append(&RecordedChange { by, at: SystemTime::now(), snapshot, change })
    }

    /// All that was recorded about a site, oldest first. The site's graph warns of damaged lines.
    pub fn recorded(&self, site: &SiteKey) -> Result<Vec<RecordedChange>, StoreError> {
        let dir = self.site_dir(site);
        dir.check_format()?;
        Ok(Log::of(&dir).read()?.records)
    }
}
