//! Using a page for a caller, and reporting what that changed.
//!
//! Finding a control by its text, aiming at it, filling it and waiting are shared with flows and
//! replay. The policy here is to refuse and not to guess: an ambiguous text or a covered control is
//! an error.

mod action;
mod actor;
mod fields;
mod report;
mod trace;

pub use self::action::Action;
pub(super) use self::actor::{Actor, TypedPassword};
pub use self::report::Changed;
pub(super) use self::report::{Before, report};
pub(super) use self::trace::Trace;
