//! The flags of the operations that open a browser, and the settings that they give.

mod browser;
mod crawl;
pub mod values;
mod visit;

pub use self::browser::BrowserFlags;
pub use self::crawl::CrawlOptions;
pub use self::visit::VisitFlags;
