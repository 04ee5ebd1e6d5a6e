//! The store's errors as failures, with the statuses and keys that the original gives them.

use super::Failure;
use crate::store::StoreError;

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        let failure = |status| Self::from_advice(status, &error);
        match &error {
            StoreError::InvalidHost { host } => failure("invalid_host").with("host", &**host),
            StoreError::UnknownHost { host, caches_dir } => failure("no_cache_for_host")
                .with("host", &**host)
                .with("caches_dir", caches_dir.display().to_string()),
            StoreError::AmbiguousHost { host, sites } => {
                failure("ambiguous_host").with("host", &**host).with("sites", sites.clone())
            }
            StoreError::UnknownSnapshot { known, .. } => {
                failure("unknown_snapshot").with("snapshots", known.clone())
            }
            StoreError::InvalidGraph { path, .. } => {
                failure("invalid_graph").with("path", path.display().to_string())
            }
            StoreError::Busy(site) => failure("already_crawling").with("host", site.as_str()),
            StoreError::NothingToResume(_) => failure("nothing_to_resume"),
            StoreError::NoHome | StoreError::InvalidKeep(_) => failure("invalid_setting"),
            StoreError::Io { .. } => failure("io_error"),
            _ => failure("store_error"),
        }
    }
}
