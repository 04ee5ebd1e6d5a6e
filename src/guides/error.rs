//! Why a help centre could not be written or checked.

use std::path::{Path, PathBuf};

use crate::advice::{advice, advise};
use crate::browser::BrowserError;
use crate::replay::ReplayError;
use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum GuideError {
    List {
        path: PathBuf,
        cause: String,
    },
    /// A file of the help centre's folder cannot be read.
    Folder {
        path: PathBuf,
        cause: String,
    },
    /// A Markdown file lacks the comments between which pwg writes.
    Unmarked(PathBuf),
    /// A static site is there that pwg did not write.
    Foreign(PathBuf),
    Replay(#[from] ReplayError),
}

advise!(GuideError {
    Self::List { path, cause } => advice!(
        "cannot use the list of guides {}: {cause}", path.display();
        "see docs/guides.md for its format"
    ),
    Self::Folder { path, cause } => advice!(
        "cannot read {}: {cause}", path.display();
        "`pwg guides FILE --out DIR` writes it"
    ),
    Self::Unmarked(path) => advice!(
        "{} lacks the two comments between which pwg writes, and so was left alone", path.display();
        "put them back, move the file away, or give the article another slug"
    ),
    Self::Foreign(path) => advice!(
        "{} is not from a help centre, and so was left alone", path.display();
        "choose another folder"
    ),
    Self::Replay(error) => error.advice(),
});

impl GuideError {
    pub(super) fn folder(path: &Path, cause: impl ToString) -> Self {
        Self::Folder { path: path.to_owned(), cause: cause.to_string() }
    }
}

impl From<StoreError> for GuideError {
    fn from(error: StoreError) -> Self {
        Self::Replay(error.into())
    }
}

impl From<BrowserError> for GuideError {
    fn from(error: BrowserError) -> Self {
        Self::Replay(error.into())
    }
}
