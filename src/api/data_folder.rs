//! The data folder, as a program sees it.

use std::path::PathBuf;
use std::{panic, thread};

use tokio_util::sync::CancellationToken;

use super::{Crawl, Error, Graph};
use crate::crawl::crawl;
use crate::store::Home;
use crate::tools::block_on;

/// The folder where crawled sites are stored. Several programs and the `pwg` command can share one.
#[derive(Clone, Debug)]
pub struct DataFolder(Home);

impl DataFolder {
    /// The folder that the `pwg` command uses: the one that `PWG_HOME` names, else the platform's.
    ///
    /// # Errors
    ///
    /// If there is neither.
    pub fn locate() -> Result<Self, Error> {
        Home::locate().map(Self).map_err(Error::of)
    }

    /// The folder at a path. It is made when something is first stored.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(Home::at(path.into()))
    }

    /// Crawls a site in a browser, stores it, and gives its graph. This blocks until the crawl ends;
    /// [`Graph::report`] then says whether a limit cut it short.
    ///
    /// # Errors
    ///
    /// If the browser does not start, the site cannot be reached or signed in to, another crawl has
    /// the site, or the folder cannot be written. An earlier crawl of the site then stays as it was.
    pub fn crawl(&self, Crawl(settings): &Crawl) -> Result<Graph, Error> {
        let run = || block_on(crawl(&self.0, settings, &CancellationToken::new(), |_| ()));
        // On a thread of its own, because one async runtime cannot be started inside another.
        let ended = thread::scope(|scope| scope.spawn(run).join());
        let crawled = ended.unwrap_or_else(|cause| panic::resume_unwind(cause));
        let graph = crawled.map_err(Error::of)?.map_err(Error::of)?.graph;
        Ok(Graph(self.0.with_phrases_of(&crate::model::SiteKey::of(&settings.site.start), graph)))
    }

    /// The stored sites, sorted. Each is a host, with the port if that is not the default.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read.
    pub fn sites(&self) -> Result<Vec<String>, Error> {
        Ok(self.0.sites().map_err(Error::of)?.iter().map(ToString::to_string).collect())
    }

    /// Opens the latest graph of a site, named by its host or by any of its URLs.
    ///
    /// # Errors
    ///
    /// If no site or several have that host, or what is stored cannot be read.
    pub fn open(&self, site: &str) -> Result<Graph, Error> {
        self.0.open(site).map(Graph).map_err(Error::of)
    }
}
