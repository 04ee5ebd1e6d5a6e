//! What can be wrong with a flow before it runs, or with the files that flows keep.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::text_file::spelling::{self, nearest};

/// A fault in a document or in the values of its inputs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{error}", if path.is_empty() { String::new() } else { format!("{path}: ") })]
pub struct Invalid {
    /// Where it is, as `steps[1].body[0]`. Empty for the whole document.
    pub path: String,
    pub error: String,
}

impl Invalid {
    pub(super) fn at(path: impl Display, error: impl Display) -> Self {
        Self { path: path.to_string(), error: error.to_string() }
    }
}

/// Why a flow was not run, saved or found. What goes wrong during a run is in its record.
#[derive(Debug, thiserror::Error)]
pub enum FlowError {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("\"{0}\" cannot name a folder")]
    BadName(String),
    #[error("a flow is already saved as “{0}”")]
    NameTaken(String),
    #[error("the flow has been saved or deleted elsewhere since it was opened")]
    Changed,
    #[error("there is no {kind} called \"{name}\"")]
    Unknown { kind: &'static str, name: String },
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Store(#[from] crate::store::StoreError),
}

/// Turns a failure of the file system into one that names its path.
pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> FlowError {
    let path = path.to_owned();
    move |cause| FlowError::Io { path, cause }
}

/// A hint that suggests the nearest known name, or else lists all known names.
pub(super) fn offer(name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(near) => format!("did you mean \"{near}\"?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("there are: {}", known.join(", ")),
    }
}

/// A warning for each unknown key that is nearly a known one. Unknown keys are ignored.
pub(super) fn misspelt(given: &Map<String, Value>, known: &[&str]) -> Vec<String> {
    let warning = |(key, near)| format!("\"{key}\" is ignored; did you mean \"{near}\"?");
    spelling::misspelt(given, known).map(warning).collect()
}
