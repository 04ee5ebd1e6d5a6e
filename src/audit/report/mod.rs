//! An audit's and a self-test's results as tables, Markdown, JUnit XML and HTML.

mod html;
mod junit;
mod markdown;
mod tables;

pub use html::{audit_page, trial_page};
pub use junit::junit;
pub use markdown::summary;
pub use tables::{PHRASING_HEADINGS, SITE_HEADINGS, phrasing_rows, replayed, site_rows};
