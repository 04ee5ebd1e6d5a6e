//! A site's records, as a file with one line of JSON for each. It only grows, until it is compacted.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use super::compact::compact;
use crate::model::{RecordedChange, digest};
use crate::store::StoreError;
use crate::store::error::At;
use crate::store::site_dir::SiteDir;

/// A log is compacted only if it has this many bytes, and would lose a quarter of them.
const WORTH_COMPACTING: u64 = 256 << 10;

/// How many bytes [`Log::digest_before`] covers.
const DIGESTED: u64 = 4096;

pub struct Log(PathBuf);

/// The contents of a log at the time it was read.
#[derive(Default)]
pub struct Contents {
    /// Oldest first.
    pub records: Vec<RecordedChange>,
    /// The numbers of the lines that hold no record, counted from 1.
    pub bad_lines: Vec<usize>,
    /// The size of the file in bytes.
    pub length: u64,
}

impl Log {
    pub fn of(dir: &SiteDir) -> Self {
        Self(dir.path.join("recorded.jsonl"))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Returns once the record is on the disk.
    pub fn append(&self, record: &RecordedChange) -> Result<(), StoreError> {
        let append = || -> io::Result<()> {
            let mut line = serde_json::to_vec(record)?;
            line.push(b'\n');
            let mut file = self.open_locked()?;
            let length = file.metadata()?.len();
            // A crash may have left half a line, which must not corrupt this record.
            let mut last = [b'\n'];
            if length > 0 {
                file.seek(SeekFrom::End(-1))?;
                file.read_exact(&mut last)?;
            }
            if last != [b'\n'] {
                line.insert(0, b'\n');
            }
            if let Err(error) = file.write_all(&line) {
                // A full disk may have taken part of the line. If that stays, readers warn of it.
                file.set_len(length).ok();
                return Err(error);
            }
            file.sync_data()
        };
        append().at(&self.0)
    }

    /// Opens the file for writing. The one that was waited for may have been replaced meanwhile.
    fn open_locked(&self) -> io::Result<File> {
        loop {
            let file = OpenOptions::new().create(true).read(true).append(true).open(&self.0)?;
            file.lock()?;
            let opened = file.metadata()?.ino();
            if self.0.metadata().is_ok_and(|there| there.ino() == opened) {
                return Ok(file);
            }
        }
    }

    /// Replaces the log by a shorter one that means the same, and returns its contents. It does nothing
    /// if that saves little, if the log has bad lines or has grown since it was `read`, or unless
    /// `prepare` returns true.
    pub fn compact(&self, read: Contents, prepare: impl FnOnce() -> bool) -> Contents {
        if read.length < WORTH_COMPACTING || !read.bad_lines.is_empty() {
            return read;
        }
        let records = compact(read.records.clone());
        let draft = self.0.with_extension("jsonl.part");
        let replace = || -> io::Result<Option<u64>> {
            let mut bytes = Vec::new();
            for record in &records {
                serde_json::to_writer(&mut bytes, record)?;
                bytes.push(b'\n');
            }
            let length = bytes.len() as u64;
            if length > read.length / 4 * 3 {
                return Ok(None);
            }
            // Written first, so that a full disk ends it before `prepare` has removed anything.
            let mut new = OpenOptions::new()
                .create(true)
                .write(true)
                .truncate(true)
                .mode(0o600)
                .open(&draft)?;
            new.write_all(&bytes)?;
            new.sync_all()?;
            let old = self.open_locked()?;
            if old.metadata()?.len() != read.length || !prepare() {
                return Ok(None);
            }
            fs::rename(&draft, &self.0).map(|()| Some(length))
        };
        let replaced = replace();
        fs::remove_file(&draft).ok(); // It is gone if it has replaced the log.
        match replaced {
            Ok(Some(length)) => Contents { records, bad_lines: Vec::new(), length },
            // The log is whole as it is.
            Ok(None) | Err(_) => read,
        }
    }

    /// A hash of the bytes just before a position.
    pub fn digest_before(&self, end: u64) -> io::Result<u64> {
        let mut bytes = vec![0; end.min(DIGESTED) as usize];
        let start = end - bytes.len() as u64;
        File::open(&self.0)?.read_exact_at(&mut bytes, start)?;
        Ok(digest([String::from_utf8_lossy(&bytes)]))
    }

    /// The log's size in bytes, which also serves as its version.
    pub fn length(&self) -> Result<u64, StoreError> {
        match self.0.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(0),
            found => Ok(found.at(&self.0)?.len()),
        }
    }

    pub fn read(&self) -> Result<Contents, StoreError> {
        self.read_from(0)
    }

    /// Reads the lines after a position, and counts them from there.
    pub fn read_from(&self, start: u64) -> Result<Contents, StoreError> {
        let mut file = match File::open(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Contents::default()),
            file => file.at(&self.0)?,
        };
        // Without the lock, a line that is being appended would look damaged.
        file.lock_shared().at(&self.0)?;
        let length = file.metadata().at(&self.0)?.len();
        file.unlock().at(&self.0)?;
        let mut contents = Contents { length, ..Contents::default() };
        file.seek(SeekFrom::Start(start)).at(&self.0)?;
        for (index, line) in
            BufReader::new(file.take(length.saturating_sub(start))).split(b'\n').enumerate()
        {
            let line = line.at(&self.0)?;
            match serde_json::from_slice(&line) {
                Ok(record) => contents.records.push(record),
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(_) => contents.bad_lines.push(index + 1),
            }
        }
        Ok(contents)
    }

    /// The error that names the bad lines of what was read, if there are any.
    pub fn damage(&self, contents: &Contents) -> Option<StoreError> {
        let lines = contents.bad_lines.clone();
        (!lines.is_empty()).then(|| StoreError::BadLines { path: self.0.clone(), lines })
    }
}
