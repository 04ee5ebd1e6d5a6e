//! Saving a page's files as a folder or a ZIP file. Nothing that exists is overwritten.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::files::Kind;
use super::source::Source;
use crate::live::{Fault, LiveError};
use crate::page::{safe_file_name, split_extension};

/// The most folders of a URL that a saved file's path keeps, and the most bytes.
const DEEPEST: usize = 10;
const LONGEST_PATH: usize = 400;

/// Saves each text once, with an `index.json` that lists every file. Gives facts about what it saved.
pub fn save(path: &Path, sources: &[&Source]) -> Result<Value, LiveError> {
    let (mut names, mut stored) = (Names::default(), HashMap::new());
    let (mut index, mut files) = (Vec::new(), Vec::new());
    for source in sources {
        let mut entry = json!(source);
        if let Ok(text) = &source.text {
            let name = stored.entry(&source.id).or_insert_with(|| {
                let name = names.take(source);
                files.push((name.clone(), text.as_str()));
                name
            });
            entry["path"] = name.as_str().into();
        }
        index.push(entry);
    }
    let bytes: usize = files.iter().map(|(_, text)| text.len()).sum();
    let facts = json!({ "saved": path.to_string_lossy(), "files": files.len(), "bytes": bytes });
    let index = format!("{:#}\n", Value::Array(index));
    files.push(("index.json".to_owned(), index.as_str()));

    let is_zip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    let is_empty_folder = path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    if path.symlink_metadata().is_ok() && (is_zip || !is_empty_folder) {
        return Err(Fault::Usage
            .because(format!("{} exists already", path.display()))
            .hint("Name a new ZIP file, or a folder that is new or empty."));
    }
    let written = if is_zip { write_zip(path, &files) } else { write_folder(path, &files) };
    written
        .map_err(|cause| Fault::Io.because(format!("cannot write {}: {cause}", path.display())))?;
    Ok(facts)
}

fn write_zip(path: &Path, files: &[(String, &str)]) -> io::Result<()> {
    let mut zip = ZipWriter::new(tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?);
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    zip.finish()?.persist_noclobber(path)?;
    Ok(())
}

fn write_folder(folder: &Path, files: &[(String, &str)]) -> io::Result<()> {
    for (name, text) in files {
        let path = folder.join(name);
        crate::disk::create_private(path.parent().unwrap_or(folder))?;
        File::create_new(path)?.write_all(text.as_bytes())?;
    }
    Ok(())
}

/// The paths that are in use, in lower case, since a file system may ignore case.
#[derive(Default)]
struct Names {
    files: HashSet<String>,
    folders: HashSet<String>,
}

impl Names {
    /// A relative path like the file's URL. If that is in use, the name is made from the file's id.
    fn take(&mut self, source: &Source) -> String {
        let (top, extension) = match source.kind {
            Kind::Script => ("scripts", ".js"),
            Kind::Style => ("styles", ".css"),
            Kind::Answer => ("answers", ".txt"),
            Kind::Original => ("originals", ".txt"),
        };
        let url = source.url.split(['?', '#']).next().unwrap_or_default();
        let parts = url.split_once("://").map_or(url, |(_, rest)| rest).split('/');
        let mut parts: Vec<_> = parts
            .filter(|part| !matches!(*part, "" | "." | ".."))
            .map(|part| safe_file_name(&percent_decode_str(part).decode_utf8_lossy()))
            .collect();
        let last = if url.ends_with('/') { None } else { parts.pop() };
        let last = last.unwrap_or_else(|| "index".to_owned());
        let (stem, own) = split_extension(&last);
        // A script or style sheet within a page has the page's URL.
        let is_code = matches!(source.kind, Kind::Script | Kind::Style);
        let extension = if is_code || own.is_empty() { extension } else { own };
        parts.drain(..parts.len().saturating_sub(DEEPEST));
        parts.insert(0, top.to_owned());

        let folders: Vec<_> =
            (1..=parts.len()).map(|n| parts[..n].join("/").to_lowercase()).collect();
        let folder = parts.join("/");
        let is_free = |name: &String| {
            let name = name.to_lowercase();
            name.len() <= LONGEST_PATH
                && !self.files.contains(&name)
                && !self.folders.contains(&name)
                && !folders.iter().any(|folder| self.files.contains(folder))
        };
        let id = &source.id;
        let choices = [format!("{folder}/{stem}{extension}"), format!("{folder}/{id}{extension}")];
        let Some(name) = choices.into_iter().find(is_free) else {
            return format!("other/{id}{extension}");
        };
        self.files.insert(name.to_lowercase());
        self.folders.extend(folders);
        name
    }
}
