//! A graph in memory that can be queried while it grows.

use std::path::Path;

use oxigraph::store::Store;

use super::builder::Builder;
use super::{Graph, StoreError};
use crate::model::{Change, Counts, CrawlReport, SiteKey};

/// The in-memory graph that a small crawl has found so far.
pub struct Draft(Builder);

impl Draft {
    pub fn new(site: &SiteKey) -> Result<Self, StoreError> {
        Ok(Self(Builder::new(Store::new()?, site.as_str())))
    }

    pub fn commit(&mut self, change: &Change) -> Result<(), StoreError> {
        self.0.commit(change)
    }

    pub fn counts(&self) -> Counts {
        self.0.counts()
    }

    /// The graph so far. It is valid until the next commit.
    pub fn graph(&mut self, report: &CrawlReport) -> Result<Graph, StoreError> {
        self.0.seal(report)?;
        Graph::over(self.0.store.clone(), Path::new(""), None)
    }
}
