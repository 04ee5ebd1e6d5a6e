//! What can go wrong with stored data.

use std::io;
use std::path::{Path, PathBuf};

use oxigraph::sparql::{QueryEvaluationError, SparqlSyntaxError};
use oxigraph::store::StorageError;

use crate::model::{Profile, Site, SiteKey};

/// A failure to find, read or write a graph. Each message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The platform names no folder for a user's data.
    #[error("there is no data folder for this user; set PWG_HOME to a folder")]
    NoHome,
    /// The secrets that must be kept out of the store cannot be read.
    #[error(transparent)]
    Secret(#[from] crate::secrets::SecretError),
    /// `PWG_KEEP` holds this text, which is no count.
    #[error("PWG_KEEP is {0:?}; set it to the number of snapshots to keep, 1 or more")]
    InvalidKeep(String),
    /// The text cannot name a site.
    #[error("{host:?} is not a host; give one like example.com or 127.0.0.1:8000")]
    InvalidHost {
        /// What was given.
        host: String,
    },
    /// No graph is stored for the host.
    #[error(
        "no graph is stored for {host}{}; {}",
        in_profile(profile),
        unknown_host_hint(profile, other_profiles)
    )]
    UnknownHost {
        /// What was given.
        host: String,
        /// The profile that was searched.
        profile: Profile,
        /// The profiles that do have the site.
        other_profiles: Vec<Profile>,
        /// Where a graph of pinchtab-webgraph would have been taken from.
        caches_dir: PathBuf,
    },
    /// Several sites share the host.
    #[error("several sites are on {host}; name one of {}", sites.join(", "))]
    AmbiguousHost {
        /// What was given.
        host: String,
        /// The sites' keys.
        sites: Vec<String>,
    },
    /// The site has no snapshot of this name.
    #[error("{site} has no snapshot {name:?}; name one of {}", known.join(", "))]
    UnknownSnapshot {
        /// The site's key.
        site: String,
        /// What was given.
        name: String,
        /// The snapshots that it has.
        known: Vec<String>,
    },
    /// A graph file is missing, damaged or something else.
    #[error("cannot read the graph in {}: {cause}; give a file that `export`, `crawl --out` or `linkcrawl` wrote", path.display())]
    InvalidGraph {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Another process holds the site's crawl lock.
    #[error("{0} is being crawled by another process; wait for that crawl to end, or stop it")]
    Busy(Site),
    /// No interrupted crawl of the site is stored.
    #[error("{0} has no interrupted crawl to resume; crawl it without --resume")]
    NothingToResume(SiteKey),
    /// A crawl ended before it stored a state.
    #[error("the crawl of {0} stored no page; check that the start URL opens in a browser")]
    Empty(SiteKey),
    /// A later release wrote the data.
    #[error("{} is in store format {found}, and this pwg reads format {supported}; upgrade pwg", path.display())]
    NewerFormat {
        /// The site's folder.
        path: PathBuf,
        /// Its format.
        found: u32,
        /// The newest format that this release reads.
        supported: u32,
    },
    /// This build links an older RocksDB than the one that wrote the data.
    #[error(
        "a newer RocksDB than this build's wrote the stored graph ({0}); install pwg without the feature system-rocksdb, or upgrade RocksDB"
    )]
    NewerTables(String),
    /// A file could not be read or written.
    #[error("cannot use {}: {cause}; check its permissions and the free space on its disk", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        #[source]
        cause: io::Error,
    },
    /// The database could not be read or written.
    #[error(
        "the graph store failed: {0}; check the data folder's permissions and free space, then try again"
    )]
    Database(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// Stored data is not as pwg left it.
    #[error("the stored graph is damaged: {0}; crawl the site again")]
    Damaged(String),
    /// One file or folder of a site is not as pwg left it.
    #[error("{} is damaged: {cause}; {repair}", path.display())]
    DamagedPath {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
        /// What the user can do about it.
        repair: &'static str,
    },
    /// Some lines of a site's log hold no record.
    #[error("{} has no valid record on {}, which queries skip; correct or delete what is there", path.display(), name_lines(lines))]
    BadLines {
        /// The log.
        path: PathBuf,
        /// The lines' numbers, counted from 1.
        lines: Vec<usize>,
    },
}

fn in_profile(profile: &Profile) -> String {
    if profile.is_default() { String::new() } else { format!(" in the profile {profile}") }
}

fn unknown_host_hint(profile: &Profile, others: &[Profile]) -> String {
    let flag = if profile.is_default() { String::new() } else { format!(" --profile {profile}") };
    let names: Vec<_> = others.iter().map(Profile::as_str).collect();
    if names.is_empty() {
        format!("run `pwg crawl URL{flag}`, or `pwg cache list` to see the sites")
    } else {
        format!("name a profile that has it ({}), or run `pwg crawl URL{flag}`", names.join(", "))
    }
}

/// As in "line 3" or "lines 3, 8". Only the first ten are listed.
fn name_lines(lines: &[usize]) -> String {
    let listed: Vec<_> = lines.iter().take(10).map(ToString::to_string).collect();
    match (lines.len(), listed.join(", ")) {
        (1, line) => format!("line {line}"),
        (..=10, all) => format!("lines {all}"),
        (count, first) => format!("lines {first} and {} more", count - listed.len()),
    }
}

impl StoreError {
    /// Why stored tables cannot be read. RocksDB calls a format that it does not know corruption.
    pub(super) fn unreadable(cause: String) -> Self {
        let format = cause.split_once("unsupported format_version: ").map(|(_, rest)| rest);
        match format.and_then(|rest| rest.split_whitespace().next()) {
            Some(format) => Self::NewerTables(format!("table format {format}")),
            None => Self::Damaged(cause),
        }
    }

    /// Names the file or folder that holds the damage, and how to repair it.
    pub(super) fn in_path(self, path: &Path, repair: &'static str) -> Self {
        match self {
            Self::Damaged(cause) => Self::DamagedPath { path: path.to_owned(), cause, repair },
            other => other,
        }
    }
}

/// Adds the path to an I/O error.
pub(super) trait At<T> {
    fn at(self, path: &Path) -> Result<T, StoreError>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, StoreError> {
        self.map_err(|cause| StoreError::Io { path: path.to_owned(), cause })
    }
}

impl From<StorageError> for StoreError {
    fn from(error: StorageError) -> Self {
        match error {
            StorageError::Corruption(cause) => Self::unreadable(cause.to_string()),
            other => Self::Database(other.into()),
        }
    }
}

impl From<QueryEvaluationError> for StoreError {
    fn from(error: QueryEvaluationError) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<SparqlSyntaxError> for StoreError {
    fn from(error: SparqlSyntaxError) -> Self {
        Self::Database(error.into())
    }
}

#[cfg(test)]
mod tests {
    use super::StoreError;

    #[test]
    fn tables_of_a_newer_rocksdb_are_not_called_damaged() {
        let said = |cause: &str| StoreError::unreadable(cause.to_owned()).to_string();
        let newer = said("Corruption: Corrupt or unsupported format_version: 7 in 000026.sst");
        assert!(newer.contains("(table format 7)") && !newer.contains("damaged"), "{newer}");
        assert!(said("Corruption: block checksum mismatch").contains("is damaged"));
    }
}
