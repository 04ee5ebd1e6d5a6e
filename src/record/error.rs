//! Why a step could not be recorded.

use crate::secrets::SecretError;
use crate::store::StoreError;

/// A failure to read or extend a site's graph, or to mask what goes into it.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Secret(#[from] SecretError),
}
