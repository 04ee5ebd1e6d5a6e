//! A site's graph and the questions that a program may ask it.

use std::path::Path;

use super::Error;
use crate::model::CrawlReport;
use crate::query::{FindParams, Found, HowTo, HowToParams, find_content, howto};
use crate::store;
use crate::tools::catalogue::find_content::default_limit;

/// What is known of one site. It needs no browser, and a later crawl does not change it.
///
/// Until it is dropped, `pwg cache clear` waits to remove its site.
#[derive(Clone, Debug)]
pub struct Graph(pub(super) store::Graph);

impl Graph {
    /// Reads a file of `pwg export` in RDF or JSON, or one of pinchtab-webgraph, into memory.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or holds no graph.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let graph = store::Graph::from_file(path.as_ref()).map_err(Error::of)?;
        graph.require_graph().map_err(Error::of)?;
        Ok(Self(graph))
    }

    /// How the crawl went.
    pub fn report(&self) -> &CrawlReport {
        self.0.report()
    }

    /// Finds the clicks that do something, such as "add a customer", and the form that they open.
    /// A goal that the site cannot do is no error: see [`HowTo::status`].
    ///
    /// # Errors
    ///
    /// If what is stored cannot be read.
    pub fn howto(&self, goal: &str) -> Result<HowTo, Error> {
        let params = HowToParams { goal: Some(goal.to_owned()), ..HowToParams::default() };
        howto(&self.0, &params).map_err(Error::of)
    }

    /// Finds the views that hold a text, or else its words, and the clicks that lead to each.
    ///
    /// # Errors
    ///
    /// If what is stored cannot be read.
    pub fn find(&self, text: &str) -> Result<Found, Error> {
        let params = FindParams { text: text.to_owned(), start: None, limit: default_limit() };
        find_content(&self.0, &params).map_err(Error::of)
    }
}
