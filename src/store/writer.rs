//! Writing a crawl to a site's working store, and publishing snapshots of it.

use std::fs::File;
use std::path::PathBuf;

use oxigraph::model::Literal;
use oxigraph::store::Store;

use super::actions::store_actions;
use super::builder::{BULK, Builder, bulk_load};
use super::encode::quad;
use super::journal::Journal;
use super::site_dir::SiteDir;
use super::vocab::{self as v, Names};
use super::{Graph, Home, StoreError, batch};
use crate::model::{AssetHashes, Change, Counts, CrawlReport, CrawlSetup, SiteKey, Stop};
use crate::secrets::Redactor;

struct Working {
    builder: Builder,
    journal: Journal,
}

fn removals_file(dir: &SiteDir) -> PathBuf {
    dir.working().join("removals.nq")
}

/// Writes one crawl of one site. Until its first commit it changes nothing that is stored.
pub struct Writer {
    site: SiteKey,
    dir: SiteDir,
    keep: usize,
    /// Masks secrets in everything that is stored.
    pub redactor: Redactor,
    /// The hashes that the next snapshot is to have.
    pub assets: Option<AssetHashes>,
    /// The crawl's settings, until the first commit has stored them.
    pub setup: Option<CrawlSetup>,
    working: Option<Working>,
    /// After a failed write, the working store can be resumed but this writer cannot go on.
    has_failed: bool,
    /// The crawl lock. Declared last, so that the store closes first.
    _lock: File,
}

impl Writer {
    /// Takes the site's crawl lock, to crawl it afresh or to go on with an interrupted crawl.
    pub fn begin(home: &Home, site: &SiteKey, resume: bool) -> Result<Self, StoreError> {
        let (dir, keep) = (home.site_dir(site), home.keep()?);
        dir.check_format()?;
        let _lock = home.lock(site)?;
        let working = if resume { Some(Self::reopen(&dir, site)?) } else { None };
        let redactor = home.redactor()?;
        Ok(Self {
            site: site.clone(),
            dir,
            keep,
            redactor,
            assets: None,
            setup: None,
            working,
            has_failed: false,
            _lock,
        })
    }

    fn reopen(dir: &SiteDir, site: &SiteKey) -> Result<Working, StoreError> {
        let path = dir.working().join("store");
        let store = path.exists().then(|| Store::open(&path)).transpose()?;
        let store = match store {
            Some(store) if !store.is_empty()? => store,
            _ => return Err(StoreError::NothingToResume(site.clone())),
        };
        batch::finish(&store, &Names::of(site.as_str()), &removals_file(dir))?;
        let graph = Graph::over(store, &path, None)?;
        let length = graph.site_fact(v::DERIVED, v::JOURNAL_LENGTH)?.and_then(|n| n.parse().ok());
        let journal = Journal::open(dir.working().join("journal"), length.unwrap_or(0))?;
        let earlier = graph.known_actions()?;
        let mut builder = Builder::rebuild(&graph, site.as_str())?;
        builder.keep_action_ids(&earlier)?;
        builder.removals_file = Some(removals_file(dir));
        Ok(Working { builder, journal })
    }

    /// Gives each committed [`Change::journal`] entry, in order.
    pub fn replay_journal(&self, each: impl FnMut(&str)) -> Result<(), StoreError> {
        self.working.as_ref().map_or(Ok(()), |working| working.journal.replay(each))
    }

    /// The size of the graph so far.
    pub fn counts(&self) -> Counts {
        self.working.as_ref().map(|working| working.builder.counts()).unwrap_or_default()
    }

    /// Runs a write on the working store, which is made now if this is the first.
    fn write(
        &mut self,
        write: impl FnOnce(&mut Working) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        if self.has_failed {
            return Err(StoreError::Database("an earlier write failed".into()));
        }
        let working = match &mut self.working {
            Some(working) => working,
            vacant => {
                self.dir.start_working()?;
                let store = Store::open(self.dir.working().join("store"))?;
                let journal = Journal::open(self.dir.working().join("journal"), 0)?;
                let mut builder = Builder::new(store, self.site.as_str());
                builder.removals_file = Some(removals_file(&self.dir));
                vacant.insert(Working { builder, journal })
            }
        };
        write(working).inspect_err(|_| self.has_failed = true)
    }

    /// Stores a change and its journal entry, whole or not at all. A large one, and those after it, reach
    /// the disk with the next [`Self::publish`].
    pub fn commit(&mut self, change: &Change) -> Result<(), StoreError> {
        let change = &*self.redactor.change(change)?;
        self.write(|Working { builder, journal }| {
            if let Some(entry) = &change.journal {
                let site = &builder.names.site;
                let fact =
                    |length| quad(v::DERIVED, site, v::JOURNAL_LENGTH, Literal::from(length));
                builder.edit.remove([fact(journal.length())]);
                journal.append(entry)?;
                builder.edit.insert([fact(journal.length())]);
            }
            builder.commit(change)
        })?;
        if let Some(mut setup) = self.setup.take() {
            self.redactor.clean(&mut setup)?;
            self.dir.save_setup(&setup)?;
        }
        Ok(())
    }

    /// Lets readers see the crawl so far, unless the site has a finished snapshot.
    pub fn publish(&mut self, report: &CrawlReport) -> Result<(), StoreError> {
        if self.counts().states > 0 {
            self.snapshot(report, None)?;
        }
        Ok(())
    }

    /// Publishes the graph. `stop` is `None` while the crawl goes on.
    fn snapshot(&mut self, report: &CrawlReport, stop: Option<Stop>) -> Result<String, StoreError> {
        let finished = stop.is_some_and(|stop| stop.is_finished());
        let mut report = report.clone();
        self.redactor.clean(&mut report)?;
        let masked = |(url, hash): (String, _)| (self.redactor.url(&url), hash);
        let assets: Option<AssetHashes> =
            self.assets.take().map(|assets| assets.into_iter().map(masked).collect());
        self.write(|Working { builder, .. }| {
            if let Some(assets) = &assets {
                builder.set_assets(assets)?;
            }
            if finished {
                builder.add_adjacency()?;
            }
            builder.seal(&report)
        })?;
        let working = self.working.as_ref().ok_or_else(|| StoreError::Empty(self.site.clone()))?;
        let store = &working.builder.store;
        if stop.is_some()
            && let Err(error) = store_actions(store, &self.dir.earlier_actions())
        {
            // The crawl is worth more than its actions, which the first reader derives again.
            tracing::warn!("the actions were not stored: {error}");
        }
        let name = if finished {
            self.publish_packed(&working.builder)?
        } else {
            self.dir.publish(store, false)?
        };
        self.dir.clean(self.keep)?;
        Ok(name)
    }

    /// Publishes a finished crawl as compactly as possible. A small store is copied by one bulk
    /// load, which more than halves its size, and a large one is compacted in place. If the disk is
    /// too full for either, the store is published as it is.
    fn publish_packed(
        &self,
        Builder { store, written, .. }: &Builder,
    ) -> Result<String, StoreError> {
        // Reading the quads is slow, and in vain after so many writes that too many must be left.
        if *written <= 2 * BULK {
            let quads = store.iter().take(BULK + 1).collect::<Result<Vec<_>, _>>()?;
            if quads.len() <= BULK
                && let Ok(name) = self.dir.publish_new(|copy| bulk_load(copy, quads))
            {
                return Ok(name);
            }
        }
        store.flush()?;
        store.optimize().ok();
        self.dir.publish(store, true)
    }

    /// Publishes the crawl and opens that snapshot. A finished crawl joins the site's history; any
    /// other can be resumed.
    pub fn finish(mut self, report: &CrawlReport, stop: Stop) -> Result<Graph, StoreError> {
        if self.counts().states == 0 {
            return Err(StoreError::Empty(self.site));
        }
        let finished = stop.is_finished();
        let name = self.snapshot(report, Some(stop))?;
        self.working = None;
        if finished {
            self.dir.drop_working()?;
        }
        self.dir.open(&name)?.ok_or_else(|| StoreError::Damaged(format!("snapshot {name} is gone")))
    }
}
