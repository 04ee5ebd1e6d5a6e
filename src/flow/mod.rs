//! Flows: JSON documents of steps that are run in a signed-in, guarded browser.
//!
//! [`Flow::read`] checks a document, and [`FlowSummary`] adds what a graph says of its goals. [`run`]
//! runs it, and the files that it downloads go into a content-addressed store with a [`ledger`].
//! [`Library`] keeps saved flows and the records of past runs.

mod action;
mod archive;
mod artifacts;
mod document;
mod error;
mod format;
mod ids;
mod inputs;
mod library;
mod ops;
mod record;
mod run;
mod size;
mod steps;
mod summary;
mod variables;

pub use self::archive::archive;
pub use self::artifacts::{Scope, ledger, scopes, stored_file};
pub use self::document::{Capabilities, Flow, read_document};
pub use self::error::{FlowError, Invalid};
pub use self::format::{Format, format};
pub use self::library::Library;
pub use self::record::{Event, RunRecord, RunStatus, Status};
pub use self::run::{SettingsFor, Setup, run};
pub use self::summary::FlowSummary;
