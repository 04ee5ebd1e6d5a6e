//! The store's errors as failures, with the statuses and keys that the original gives them.

use super::{Failure, Status};
use crate::store::StoreError;

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        let failure = |status| Self::from_advice(status, &error);
        match &error {
            StoreError::InvalidHost { host } => failure(Status::InvalidHost).with("host", &**host),
            StoreError::UnknownHost { host, caches_dir, .. } => failure(Status::NoCacheForHost)
                .with("host", &**host)
                .with("caches_dir", caches_dir.display().to_string()),
            StoreError::AmbiguousHost { host, sites } => {
                failure(Status::AmbiguousHost).with("host", &**host).with("sites", sites.clone())
            }
            StoreError::UnknownSnapshot { known, .. } => {
                failure(Status::UnknownSnapshot).with("snapshots", known.clone())
            }
            StoreError::InvalidGraph { path, .. } => {
                failure(Status::InvalidGraph).with("path", path.display().to_string())
            }
            StoreError::Busy(site) => {
                failure(Status::AlreadyCrawling).with("host", site.key.as_str())
            }
            StoreError::NothingToResume(_) => failure(Status::NothingToResume),
            StoreError::NoHome | StoreError::InvalidKeep(_) => failure(Status::InvalidSetting),
            StoreError::Io { .. } => failure(Status::IoError),
            _ => failure(Status::StoreError),
        }
    }
}
