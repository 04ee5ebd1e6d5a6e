//! Adding what browsing finds to a site's graph: events in, changes out.
//!
//! Whoever watches a tab keeps a [`Position`] for it, and feeds its [`Event`]s to a [`Recorder`].
//! Nothing here uses a browser.

mod error;
mod graph_cache;
mod position;
mod recorder;
mod step;

#[cfg(test)]
mod tests;

pub use self::error::RecordError;
pub use self::position::{EFFECT_TIME, Position, StateRef, classify_control};
pub use self::recorder::{Event, Recorder};
