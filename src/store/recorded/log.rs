//! A site's records, as a file that only grows: one line of JSON for each.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::model::RecordedChange;
use crate::store::StoreError;
use crate::store::error::At;
use crate::store::site_dir::SiteDir;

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
            let mut file = OpenOptions::new().create(true).read(true).append(true).open(&self.0)?;
            file.lock()?;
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

    /// The log's size in bytes, which also serves as its version.
    pub fn length(&self) -> Result<u64, StoreError> {
        match self.0.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(0),
            found => Ok(found.at(&self.0)?.len()),
        }
    }

    pub fn read(&self) -> Result<Contents, StoreError> {
        let file = match File::open(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Contents::default()),
            file => file.at(&self.0)?,
        };
        // Without the lock, a line that is being appended would look damaged.
        file.lock_shared().at(&self.0)?;
        let length = file.metadata().at(&self.0)?.len();
        file.unlock().at(&self.0)?;
        let mut contents = Contents { length, ..Contents::default() };
        for (index, line) in BufReader::new(file.take(length)).split(b'\n').enumerate() {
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
