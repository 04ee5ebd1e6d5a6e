//! The regression audit.
#![allow(dead_code)]
mod error;
mod goal;
mod score;
mod sites;
pub use error::AuditError;
pub use goal::Goal;
pub use score::{Verdict, ask, judge};
pub use sites::read_sites;
