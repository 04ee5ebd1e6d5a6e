//! The crawler's record of its steps, from which it resumes.
//!
//! It is a file beside the working store, because oxigraph never frees the text of a removed quad.
//! An entry is appended first, and counts once a transaction has stored the file's new length.

use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use super::StoreError;
use super::error::At;

pub struct Journal {
    path: PathBuf,
    file: File,
    length: u64,
}

impl Journal {
    /// Opens a journal whose first `length` bytes are valid. Any later bytes will be overwritten.
    pub fn open(path: PathBuf, length: u64) -> Result<Self, StoreError> {
        let mut file =
            OpenOptions::new().create(true).truncate(false).write(true).open(&path).at(&path)?;
        if file.metadata().at(&path)?.len() < length {
            return Err(StoreError::Damaged(format!("{} is cut short", path.display())));
        }
        file.seek(SeekFrom::Start(length)).at(&path)?;
        Ok(Self { path, file, length })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn append(&mut self, entry: &str) -> Result<(), StoreError> {
        let line = format!("{}\n", serde_json::Value::from(entry));
        self.file.write_all(line.as_bytes()).at(&self.path)?;
        self.length += line.len() as u64;
        Ok(())
    }

    pub fn replay(&self, mut each: impl FnMut(&str)) -> Result<(), StoreError> {
        let file = File::open(&self.path).at(&self.path)?;
        for line in BufReader::new(file.take(self.length)).lines() {
            let entry: String = serde_json::from_str(&line.at(&self.path)?).map_err(|error| {
                StoreError::Damaged(format!("{}: {error}", self.path.display()))
            })?;
            each(&entry);
        }
        Ok(())
    }
}
