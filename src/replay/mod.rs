//! Acting on an answer in a browser, with every step checked. `docs/replay.md` describes it.
//!
//! [`resolve`] turns a goal into a [`Plan`]. A [`Replayer`] holds a signed-in browser, in which the one
//! [`Walker`] takes the plan's clicks, and then fills, uploads, downloads or submits.

pub mod arrival;
mod ask;
mod driving;
mod dry_run;
mod emit;
mod error;
mod fields;
mod finder;
mod form_task;
mod go_back;
mod outcome;
mod performing;
mod permit;
mod plan;
mod read;
mod record;
mod replayer;
mod reroute;
mod step;
mod stepped;
mod task;
mod walker;

pub use self::ask::{Asked, CacheState, MOST_DISCOVERED, Question, ask, recipe};
pub use self::driving::check_status;
pub use self::dry_run::{dry_run, dry_run_to};
pub use self::emit::{USE_SESSION, by_selector, js_string, markdown_guide, playwright_test};
pub use self::error::ReplayError;
pub use self::fields::field_named;
pub use self::finder::find as find_control;
pub use self::outcome::{Matched, Performed, Role, StepResult, StepScreenshot, StepStatus};
pub use self::plan::{Plan, RouteStep, resolve, resolve_shown, start_url};
pub use self::read::{Data, ListData, PageSummary, Paging, RecordData};
pub use self::replayer::Replayer;
pub use self::stepped::{SteppedWalk, WalkProgress};
pub use self::task::Task;
pub use self::walker::{Checked, WalkOptions, Walker};
