//! Acting on a page, and reporting what happened.
//!
//! The crawl, replay, flows, live sessions and login all act through this module. They keep only their
//! policy: what to do next, and what to do on failure.

mod back;
mod click;
mod load;
mod matcher;
mod overlay;
mod submit;
mod wait;
mod writes;

pub use self::back::{WayBack, is_close_button};
pub use self::click::{Click, OnCover};
pub use self::load::{load, observe};
pub use self::matcher::{Candidate, TextQuery};
pub use self::overlay::dismiss_overlays;
pub use self::submit::{SubmitEvidence, SubmitOutcome};
pub use self::wait::{Condition, POLL};
pub use self::writes::{WriteFault, Writes};
