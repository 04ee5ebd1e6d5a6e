//! What can go wrong with stored data.

use std::io;
use std::path::{Path, PathBuf};

use oxigraph::sparql::{QueryEvaluationError, SparqlSyntaxError};
use oxigraph::store::StorageError;

use crate::advice::{advice, advise, spell_flags};
use crate::model::{Profile, Site, SiteKey};

/// A failure to find, read or write a graph.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The platform names no folder for a user's data.
    NoHome,
    /// The secrets that must be kept out of the store cannot be read.
    Secret(#[from] crate::secrets::SecretError),
    /// `PWG_KEEP` holds this text, which is no count.
    InvalidKeep(String),
    /// The text cannot name a site.
    InvalidHost { host: String },
    /// No graph is stored for the host.
    UnknownHost {
        host: String,
        profile: Profile,
        other_profiles: Vec<Profile>,
        caches_dir: PathBuf,
    },
    /// Several sites share the host.
    AmbiguousHost { host: String, sites: Vec<String> },
    /// The site has no snapshot of this name.
    UnknownSnapshot { site: String, name: String, known: Vec<String> },
    /// A graph file is missing, damaged or something else.
    InvalidGraph { path: PathBuf, cause: String },
    /// Another process holds the site's crawl lock.
    Busy(Site),
    /// No interrupted crawl of the site is stored.
    NothingToResume(SiteKey),
    /// A crawl ended before it stored a state.
    Empty(SiteKey),
    /// A later release wrote the data.
    NewerFormat { path: PathBuf, found: u32, supported: u32 },
    /// This build links an older RocksDB than the one that wrote the data.
    NewerTables(String),
    /// A file could not be read or written.
    Io {
        path: PathBuf,
        #[source]
        cause: io::Error,
    },
    /// The database could not be read or written.
    Database(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// Stored data is damaged.
    Damaged(String),
    /// One file or folder of a site is damaged.
    DamagedPath { path: PathBuf, cause: String, repair: &'static str },
    /// Some lines of a site's log hold no record.
    BadLines { path: PathBuf, lines: Vec<usize> },
}

advise!(StoreError {
    Self::NoHome => advice!("there is no data folder for this user"; "set PWG_HOME to a folder"),
    Self::Secret(error) => error.advice(),
    Self::InvalidKeep(text) => advice!(
        "PWG_KEEP is {text:?}";
        "set it to the number of snapshots to keep, 1 or more"
    ),
    Self::InvalidHost { host } => advice!(
        "{host:?} is not a host";
        "give one like example.com or 127.0.0.1:8000"
    ),
    Self::UnknownHost { host, profile, other_profiles, .. } => advice!(
        "no graph is stored for {host}{}", in_profile(profile);
        "{}", unknown_host_hint(profile, other_profiles)
    ),
    Self::AmbiguousHost { host, sites } => advice!(
        "several sites are on {host}";
        "name one of {}", sites.join(", ")
    ),
    Self::UnknownSnapshot { site, name, known } => advice!(
        "{site} has no snapshot {name:?}";
        "name one of {}", known.join(", ")
    ),
    Self::InvalidGraph { path, cause } => advice!(
        "cannot read the graph in {}: {cause}", path.display();
        "give a file that `export`, `crawl --out` or `linkcrawl` wrote"
    ),
    Self::Busy(site) => advice!(
        "{site} is being crawled by another process";
        "wait for that crawl to end, or stop it"
    ),
    Self::NothingToResume(site) => advice!(
        "{site} has no interrupted crawl to resume";
        "crawl it without {}", spell_flags("--resume")
    ),
    Self::Empty(site) => advice!(
        "the crawl of {site} stored no page";
        "check that the start URL opens in a browser"
    ),
    Self::NewerFormat { path, found, supported } => advice!(
        "{} is in store format {found}, and this pwg reads format {supported}", path.display();
        "upgrade pwg"
    ),
    Self::NewerTables(text) => advice!(
        "a newer RocksDB than this build's wrote the stored graph ({text})";
        "install pwg without the feature system-rocksdb, or upgrade RocksDB"
    ),
    Self::Io { path, cause } => advice!(
        "cannot use {}: {cause}", path.display();
        "check its permissions and the free space on its disk"
    ),
    Self::Database(error) => advice!(
        "the graph store failed: {error}";
        "check the data folder's permissions and free space, then try again"
    ),
    Self::Damaged(text) => advice!("the stored graph is damaged: {text}"; "crawl the site again"),
    Self::DamagedPath { path, cause, repair } => advice!(
        "{} is damaged: {cause}", path.display();
        "{repair}"
    ),
    Self::BadLines { path, lines } => advice!(
        "{} has no valid record on {}, which queries skip", path.display(), name_lines(lines);
        "correct or delete what is there"
    ),
});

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
    /// The error for unreadable tables. RocksDB reports an unknown format as corruption.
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
