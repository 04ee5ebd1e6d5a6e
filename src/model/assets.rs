//! The scripts and style sheets that a crawl's pages loaded.

use std::collections::BTreeMap;

/// The most files that a crawl records.
pub const MOST_ASSETS: usize = 5000;

/// The hash of each file's content, or `None` if that could not be read. A file on the site's own
/// origin is named by its path and query, and any other by its URL.
pub type AssetHashes = BTreeMap<String, Option<String>>;
