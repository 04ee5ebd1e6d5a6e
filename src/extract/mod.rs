//! From an observation of a page to a state: which controls may be used, and what a click opened.
//!
//! Nothing here does I/O, so it is tested with no browser.

mod changes;
mod extracted;
mod frames;
mod links;
mod live_page;
mod look;
mod overlay;
mod pickers;
mod scope;
mod state;
mod trials;
mod url_pattern;

pub use self::changes::{Baseline, enabled_since, leaves_page, leaves_route};
pub use self::extracted::{Button, ExtractedState, Hashes, combine, timeless};
pub use self::frames::FrameOutcome;
pub use self::links::{clean_links, is_file, judge_link};
pub use self::live_page::{kind_of, read_page, read_view, revealed, title_of, view_id};
pub use self::look::{Look, SAME_TEMPLATE, layout_of, similarity};
pub use self::overlay::{asks_consent, closes, way_out};
pub use self::pickers::fold_date_picker;
pub use self::scope::{CrawlScope, SiteScope};
pub use self::state::{extract_state, forbidden, submit_buttons};
pub use self::trials::Trial;
pub use self::url_pattern::UrlPattern;

#[cfg(test)]
mod tests;
