//! The crawler.
//!
//! [`crawl`] signs in, then runs a loop of three parts: the planner (`plan`) says which job is
//! next, a worker (`work`) does it in a browser, and the planner turns what was found into a change
//! to the store. The planner does no I/O and takes findings strictly in its own order, so the graph
//! does not depend on the number of workers, and a crawl is resumed by playing its findings again.

mod action_links;
mod action_signs;
mod driver;
mod error;
mod fetch;
mod job;
mod journal;
pub mod login;
mod pattern;
mod place;
mod plan;
mod pool;
mod prepare;
mod robots;
mod scope;
mod screen;
mod settings;
mod sitemap;
mod url_filter;
mod visitor;
mod work;

pub use self::driver::{Crawled, Progress, crawl};
pub use self::error::CrawlError;
pub use self::pattern::UrlPattern;
pub use self::plan::Steering;
pub use self::settings::{Access, Limits, Reach, Settings};
pub use self::visitor::{Quest, Sought, Visitor};
pub use self::work::{
    clear_view, closes, explain, is_file, leaves_page, leaves_route, read_page, read_view,
    revealed, submit_buttons, view_id,
};
