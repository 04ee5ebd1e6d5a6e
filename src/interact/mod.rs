//! Acting on a page, and reporting what happened.
//!
//! The crawl, replay, flows, live sessions and login all act through this module. They keep only their
//! policy: what to do next, and what to do on failure.

mod back;
mod click;
mod download;
mod filled;
mod known_list;
mod list;
mod load;
mod matcher;
mod overlay;
mod pager;
mod submit;
mod wait;
mod writes;

pub use self::back::{WayBack, is_close_button};
pub use self::click::{Click, OnCover};
pub use self::download::{is_download, url_writes};
pub use self::filled::{FilledFields, LostValue};
pub use self::known_list::{KnownList, repeated_rows};
pub use self::list::{
    ListError, Search, has_next_page, next_page, says_search, search, search_box,
};
pub use self::load::{load, observe};
pub use self::matcher::{Candidate, TextQuery};
pub use self::overlay::dismiss_overlays;
pub use self::pager::{NextPage, fingerprint};
pub use self::submit::{SubmitEvidence, SubmitOutcome, confirming_buttons};
pub use self::wait::{Condition, POLL};
pub use self::writes::{WriteFault, Writes};
