//! All the files of a ledger as one ZIP archive.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Seek};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::artifacts::{LedgerEntry, Scope, default_root, ledger, stored_at};
use super::error::{FlowError, at};
use crate::page::{safe_file_name, split_extension};
use crate::store::Home;

/// An archive in a temporary file, which goes when it is dropped.
pub struct Archive {
    pub file: File,
    /// How many of the ledger's files are no longer on the disk.
    pub missing: usize,
}

/// Packs a scope's files under their own names. Names that are equal are numbered.
pub fn archive(home: &Home, scope: &Scope) -> Result<Archive, FlowError> {
    let (entries, folder) = (ledger(home, scope)?, default_root(home).join(scope.as_str()));
    let pack = || -> io::Result<Archive> {
        let mut zip = ZipWriter::new(tempfile::tempfile()?);
        let (mut packed, mut names, mut missing) = (HashSet::new(), HashSet::new(), 0);
        for entry in entries.iter().filter(|&entry| packed.insert((&entry.sha256, &entry.name))) {
            let Some(path) = stored_at(&folder, entry).filter(|path| path.is_file()) else {
                missing += 1;
                continue;
            };
            let mut file = File::open(path)?;
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Stored)
                .large_file(file.metadata()?.len() >= u64::from(u32::MAX));
            zip.start_file(unused_name(entry, &mut names), options)?;
            io::copy(&mut file, &mut zip)?;
        }
        let mut file = zip.finish()?;
        file.rewind()?;
        Ok(Archive { file, missing })
    };
    pack().map_err(at(&folder))
}

/// `taken` holds names in lower case, since a file system may ignore case.
fn unused_name(entry: &LedgerEntry, taken: &mut HashSet<String>) -> String {
    let own = safe_file_name(entry.name.as_ref().unwrap_or(&entry.sha256));
    let (stem, extension) = split_extension(&own);
    let (mut name, mut number) = (own.clone(), 1);
    while !taken.insert(name.to_lowercase()) {
        number += 1;
        name = format!("{stem} ({number}){extension}");
    }
    name
}
