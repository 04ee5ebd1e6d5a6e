//! The timeline of a session: its actions, and what followed each. `docs/recordings.md` describes it.
//!
//! The session gives each [`Step`] to its [`TimelineRecorder`]. [`replay`] and [`export`] run in the
//! caller's process. A replay sends the session one step at a time, so no call's time limit bounds
//! its length, and `compare` judges what followed.

mod compare;
mod element;
mod export;
mod network;
mod outline;
mod recorder;
mod replay;
mod report;
mod step;

pub use self::compare::{Progress, ReplayStep, ReplayedStep};
pub use self::element::{Found, StoredElement};
pub use self::export::{Format, export};
pub use self::network::NetworkLog;
pub use self::outline::{OutlineChange, parts};
pub use self::recorder::TimelineRecorder;
pub use self::replay::{ReplayOptions, replay};
pub use self::report::TimelineReport;
pub use self::step::{Outcome, Step, Timeline, can_be_loaded, input_variable, recorded_url};
