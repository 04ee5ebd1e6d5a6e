//! A site's records, as a file that only grows: one line of JSON for each.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use crate::model::Record;
use crate::store::StoreError;
use crate::store::error::At;
use crate::store::site_dir::SiteDir;

pub struct Log(PathBuf);

impl Log {
    pub fn of(dir: &SiteDir) -> Self {
        Self(dir.path.join("recorded.jsonl"))
    }

    /// Returns once the record is on the disk.
    pub fn append(&self, record: &Record) -> Result<(), StoreError> {
        let append = || -> io::Result<()> {
            let mut line = serde_json::to_vec(record)?;
            line.push(b'\n');
            let mut file = OpenOptions::new().create(true).read(true).append(true).open(&self.0)?;
            file.lock()?;
            // A crash or a full disk can have left half a line, which must not spoil this one.
            let mut last = [b'\n'];
            if file.metadata()?.len() > 0 {
                file.seek(SeekFrom::End(-1))?;
                file.read_exact(&mut last)?;
            }
            if last != [b'\n'] {
                line.insert(0, b'\n');
            }
            file.write_all(&line)?;
            file.sync_data()
        };
        append().at(&self.0)
    }

    /// How many bytes it has. That tells one version of it from another.
    pub fn length(&self) -> Result<u64, StoreError> {
        match self.0.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(0),
            found => Ok(found.at(&self.0)?.len()),
        }
    }

    /// The records in its first bytes. A line that was cut short is none.
    pub fn read(&self, length: u64) -> Result<Vec<Record>, StoreError> {
        let file = match File::open(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            file => file.at(&self.0)?,
        };
        let mut records = Vec::new();
        for line in BufReader::new(file.take(length)).split(b'\n') {
            records.extend(serde_json::from_slice(&line.at(&self.0)?).ok());
        }
        Ok(records)
    }
}
