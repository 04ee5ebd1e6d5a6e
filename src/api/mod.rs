//! What other Rust programs may use: a thin layer, so that all below it stays free to change.

mod crawl;
mod data_folder;
mod error;
mod graph;

pub use self::crawl::Crawl;
pub use self::data_folder::DataFolder;
pub use self::error::Error;
pub use self::graph::Graph;
