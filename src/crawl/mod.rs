//! The crawler.
//!
//! [`crawl`] signs in, then runs a loop of three parts: the planner (`plan`) says which job is
//! next, a worker (`work`) does it in a browser, and the planner turns what was found into a change
//! to the store. The planner does no I/O and takes findings strictly in its own order, so the graph
//! does not depend on the number of workers, and a crawl is resumed by playing its findings again.

mod action_links;
mod action_signs;
mod assets;
mod authenticated_browser;
mod driver;
mod error;
mod fetch;
mod job;
mod journal;
mod plan;
mod pool;
mod prepare;
mod refresh;
mod robots;
mod settings;
mod setup;
mod sitemap;
mod url_filter;
mod url_parts;
mod work;

pub use self::authenticated_browser::{AuthenticatedBrowser, FocusedCrawl, FocusedCrawlResult};
pub use self::driver::{Crawled, Progress, crawl};
pub use self::error::CrawlError;
pub use self::plan::Steering;
pub use self::settings::{Limits, Settings};
