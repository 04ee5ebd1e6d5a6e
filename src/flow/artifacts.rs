//! Downloaded files, stored under their hashes, and the ledger of those that have been seen.
//!
//! A scope's folder holds `ledger.jsonl`, `files/` and `staging/`. A file is on the disk before its
//! line is, and both are written under the ledger's lock. So neither a crash nor a second run leaves
//! a line without its file, or calls one file new twice.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::error::{FlowError, at};
use super::record::Status;
use crate::disk;
use crate::page::{Downloaded, split_extension};
use crate::store::Home;

/// The folder of all scopes, in the data folder.
pub(super) const ARTIFACTS: &str = "artifacts";

const LEDGER: &str = "ledger.jsonl";

/// The name prefix of a run's staging folder.
const STAGING: &str = "run-";

/// The longest name of a scope, in bytes.
const LONGEST_SCOPE: usize = 200;

/// A name that is safe for a folder or a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scope(String);

impl Scope {
    /// Takes a name as it is, if it is made of `A-Za-z0-9._-` and not of dots alone.
    pub fn parse(name: &str) -> Result<Self, FlowError> {
        let fits = name.chars().all(is_plain) && name.len() <= LONGEST_SCOPE;
        let scope = (fits && name.contains(|c| c != '.')).then(|| Self(name.to_owned()));
        scope.ok_or_else(|| FlowError::BadName(name.to_owned()))
    }

    /// A flow's name as a scope, which other names may also give. A name with nothing usable is hashed.
    pub fn of_flow(name: &str) -> Self {
        let plain = name.replace(|c| !is_plain(c), "-");
        Self::parse(plain.trim_matches(['-', '.']))
            .unwrap_or_else(|_| Self(format!("flow-{:.12x}", Sha256::digest(name))))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "._-".contains(c)
}

/// A line of a ledger.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct LedgerEntry {
    /// The hash of the file's content.
    pub sha256: String,
    /// Its name.
    pub name: Option<String>,
    /// Where it is stored.
    pub path: Option<PathBuf>,
    /// The file's size in bytes.
    pub size: Option<u64>,
    /// The URL that it came from.
    pub source: Option<String>,
    /// When it came, in UTC.
    pub seen_at: Option<String>,
}

/// A file that a run downloaded.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Artifact {
    /// Either new or dupe.
    pub status: Status,
    #[serde(flatten)]
    pub entry: LedgerEntry,
    /// When the same content first came, for a duplicate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_seen: Option<String>,
}

/// The folder of all scopes, unless a run names another.
pub(super) fn default_root(home: &Home) -> PathBuf {
    home.path().join(ARTIFACTS)
}

/// The scopes in the data folder that have a ledger, sorted.
pub fn scopes(home: &Home) -> Vec<Scope> {
    let folders = fs::read_dir(default_root(home)).into_iter().flatten().flatten();
    let folders = folders.filter(|folder| folder.path().join(LEDGER).exists());
    let mut scopes: Vec<_> =
        folders.filter_map(|folder| Scope::parse(folder.file_name().to_str()?).ok()).collect();
    scopes.sort();
    scopes
}

/// The readable lines of a scope's ledger in the data folder, oldest first.
pub fn ledger(home: &Home, scope: &Scope) -> Result<Vec<LedgerEntry>, FlowError> {
    read_ledger(&default_root(home).join(&scope.0))
}

fn read_ledger(folder: &Path) -> Result<Vec<LedgerEntry>, FlowError> {
    let path = folder.join(LEDGER);
    match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        read => Ok(entries(&read.map_err(at(&path))?).collect()),
    }
}

/// Where the file with this hash is, if a scope's ledger has it. It is always in the scope's folder.
pub fn stored_file(home: &Home, scope: &Scope, sha256: &str) -> Result<Option<PathBuf>, FlowError> {
    let folder = default_root(home).join(&scope.0);
    let entry = ledger(home, scope)?.into_iter().rfind(|entry| entry.sha256 == sha256);
    Ok(entry.and_then(|entry| stored_at(&folder, &entry)))
}

/// Where an entry's file is in the folder of its scope, even if the data folder has been moved.
pub(super) fn stored_at(folder: &Path, entry: &LedgerEntry) -> Option<PathBuf> {
    Some(folder.join("files").join(entry.path.as_ref()?.file_name()?))
}

/// Gives one scope the files and ledger lines of another that it lacks.
pub(super) fn copy_ledger(root: &Path, from: &Scope, to: &Scope) -> Result<(), FlowError> {
    let source = root.join(&from.0);
    let copied = read_ledger(&source)?;
    if from == to || copied.is_empty() {
        return Ok(());
    }
    let target = std::path::absolute(root.join(&to.0)).map_err(at(root))?;
    disk::create_private(&target.join("files")).map_err(at(&target))?;
    let mut ledger = lock_ledger(&target)?;
    let copy = || -> io::Result<()> {
        let lines = fs::read(target.join(LEDGER))?;
        let known: HashSet<_> = entries(&lines).map(|entry| entry.sha256).collect();
        let mut torn = lines.last().is_some_and(|byte| *byte != b'\n');
        for entry in copied.into_iter().filter(|entry| !known.contains(&entry.sha256)) {
            let (old, path) = (stored_at(&source, &entry), stored_at(&target, &entry));
            if let (Some(old), Some(new)) = (&old, &path)
                && old.is_file()
                && !new.exists()
            {
                fs::hard_link(old, new).or_else(|_| fs::copy(old, new).map(drop))?;
            }
            append(&mut ledger, &LedgerEntry { path, ..entry }, std::mem::take(&mut torn))?;
        }
        Ok(())
    };
    copy().map_err(at(&target))
}

fn entries(lines: &[u8]) -> impl Iterator<Item = LedgerEntry> {
    let lines = lines.strip_prefix(b"\xef\xbb\xbf").unwrap_or(lines).split(|byte| *byte == b'\n');
    lines.filter_map(|line| serde_json::from_slice(line).ok())
}

/// The present time, as ledgers and records give it.
pub(super) fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

/// One run's handle to a scope of the artifact store.
pub(super) struct Artifacts {
    folder: PathBuf,
    staging: TempDir,
    /// Tells other runs that the staging folder is in use.
    _in_use: File,
    /// The first entry for each hash, in the first `read` bytes of the ledger.
    known: HashMap<String, LedgerEntry>,
    read: u64,
}

impl Artifacts {
    /// Opens a scope, and clears what runs that have died left in its staging folder.
    pub fn open(root: &Path, scope: &Scope) -> Result<Self, FlowError> {
        let folder = std::path::absolute(root.join(&scope.0)).map_err(at(root))?;
        let parent = folder.join("staging");
        for made in [&parent, &folder.join("files")] {
            disk::create_private(made).map_err(at(made))?;
        }
        let _ledger = lock_ledger(&folder)?;
        for left in fs::read_dir(&parent).map_err(at(&parent))?.flatten() {
            let ours = left.file_name().to_string_lossy().starts_with(STAGING);
            if ours && File::open(left.path()).is_ok_and(|held| held.try_lock().is_ok()) {
                let _ = fs::remove_dir_all(left.path()); // The next run tries again.
            }
        }
        let staging = TempDir::with_prefix_in(STAGING, &parent).map_err(at(&parent))?;
        let in_use = File::open(staging.path()).and_then(|held| held.lock().map(|()| held));
        let _in_use = in_use.map_err(at(staging.path()))?;
        Ok(Self { folder, staging, _in_use, known: HashMap::new(), read: 0 })
    }

    /// Where this run's downloads go first.
    pub fn staging(&self) -> &Path {
        self.staging.path()
    }

    /// Moves a file into the store. With `dedupe`, a file whose content is already known gets no
    /// ledger line, and adds a stored copy only if the earlier one has gone.
    pub fn store(&mut self, file: &Downloaded, dedupe: bool) -> Result<Artifact, FlowError> {
        let sha256 = hash_and_sync(&file.path).map_err(at(&file.path))?;
        let ledger_path = self.folder.join(LEDGER);
        let mut ledger = lock_ledger(&self.folder)?;
        let torn = self.catch_up(&mut ledger).map_err(at(&ledger_path))?;
        let first = self.known.get(&sha256);
        let files = self.folder.join("files");
        let earlier = first.and_then(|first| stored_at(&self.folder, first));
        let path = earlier.filter(|path| path.is_file()).unwrap_or_else(|| {
            files.join(format!("{sha256}{}", split_extension(&file.name).1.to_ascii_lowercase()))
        });
        // The move overwrites any earlier copy, which repairs it if it was damaged.
        let moved = fs::rename(&file.path, &path).and_then(|()| File::open(&files)?.sync_all());
        moved.map_err(at(&path))?;
        let entry = LedgerEntry {
            sha256,
            name: Some(file.name.clone()),
            path: Some(path.to_string_lossy().into_owned().into()),
            size: Some(file.size),
            source: Some(file.url.clone()),
            seen_at: Some(now()),
        };
        if let Some(first) = first.filter(|_| dedupe) {
            return Ok(Artifact { status: Status::Dupe, entry, first_seen: first.seen_at.clone() });
        }
        append(&mut ledger, &entry, torn).map_err(at(&ledger_path))?;
        Ok(Artifact { status: Status::New, entry, first_seen: None })
    }

    /// Reads the ledger's new lines, and returns whether the last one lacks its newline.
    fn catch_up(&mut self, ledger: &mut File) -> io::Result<bool> {
        if ledger.metadata()?.len() < self.read {
            (self.read, self.known) = Default::default();
        }
        let mut added = Vec::new();
        ledger.seek(SeekFrom::Start(self.read))?;
        ledger.read_to_end(&mut added)?;
        for entry in entries(&added) {
            self.known.entry(entry.sha256.clone()).or_insert(entry);
        }
        let whole = added.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        self.read += whole as u64;
        Ok(whole < added.len())
    }
}

/// The ledger, locked until it is dropped.
fn lock_ledger(folder: &Path) -> Result<File, FlowError> {
    let path = folder.join(LEDGER);
    let ledger = File::options().read(true).append(true).create(true).open(&path);
    ledger.and_then(|ledger| ledger.lock().map(|()| ledger)).map_err(at(&path))
}

fn append(ledger: &mut File, entry: &LedgerEntry, after_torn_line: bool) -> io::Result<()> {
    let start = if after_torn_line { "\n" } else { "" };
    ledger.write_all(format!("{start}{}\n", serde_json::to_string(entry)?).as_bytes())?;
    ledger.sync_data()
}

fn hash_and_sync(path: &Path) -> io::Result<String> {
    let (file, mut hash) = (File::open(path)?, Sha256::new());
    io::copy(&mut io::BufReader::with_capacity(1 << 20, &file), &mut hash)?;
    file.sync_all()?;
    Ok(format!("{:x}", hash.finalize()))
}
