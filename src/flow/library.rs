//! Saved flows and the records of past runs, in the data folder.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::artifacts::{ARTIFACTS, Scope, copy_ledger};
use super::document::{Flow, read_document};
use super::error::{FlowError, at};
use super::ids::is_same_name;
use super::record::RunRecord;
use crate::disk;
use crate::store::Home;

/// How many runs of one flow are remembered.
const KEPT_RUNS: usize = 50;

/// `flows/ID.json`, and `runs/ID/RUN.json`. `ids.rs` says which id a name has.
pub struct Library(PathBuf);

/// A flow that has runs or files and is not saved: a draft, a deleted flow, or one run from a file.
#[derive(Debug, Serialize)]
pub struct Unsaved {
    pub id: String,
    pub name: Option<String>,
}

/// A saved flow, as a list shows it.
#[derive(Debug, Serialize)]
pub struct Saved {
    pub id: String,
    pub name: Option<String>,
    pub host: Option<String>,
    pub description: Option<String>,
    /// Why it is not valid, as after a change by hand.
    pub error: Option<String>,
}

impl Library {
    pub fn new(home: &Home) -> Self {
        Self(home.path().to_owned())
    }

    /// The saved flows, by id.
    pub fn list(&self) -> Vec<Saved> {
        let saved = |(id, file): (String, PathBuf)| {
            let document = read_document(&file);
            let error = document.clone().and_then(|document| Flow::read(&document)).err();
            let document = document.unwrap_or_default();
            let [name, host, description] = ["name", "host", "description"]
                .map(|key| document[key].as_str().map(str::to_owned));
            Saved { id, name, host, description, error: error.map(|error| error.to_string()) }
        };
        json_files(&self.0.join("flows")).into_iter().map(saved).collect()
    }

    /// The flows that are not saved, and have runs or are among `ledgers`.
    pub fn unsaved(&self, ledgers: &[Scope]) -> Vec<Unsaved> {
        let folders = fs::read_dir(self.0.join("runs")).into_iter().flatten().flatten();
        let with_runs = folders.filter_map(|it| Scope::parse(it.file_name().to_str()?).ok());
        let ids: BTreeSet<_> = with_runs.chain(ledgers.iter().cloned()).collect();
        let unsaved = |id: Scope| {
            let last_run = || read_record(&json_files(&self.runs_folder(&id)).pop()?.1).ok();
            let name = self.listed_name(&id).or_else(|| last_run().map(|run| run.flow));
            Unsaved { id: id.as_str().to_owned(), name }
        };
        ids.into_iter().filter(|id| !self.is_saved(id)).map(unsaved).collect()
    }

    /// The document of a saved flow, by its name, a name that it has had, or its id.
    pub fn load(&self, flow: &str) -> Result<Value, FlowError> {
        let mut ids = self.given_id(flow).into_iter().chain(Scope::parse(flow).ok());
        let id = ids.find(|id| self.is_saved(id));
        self.document(&id.ok_or_else(|| not_saved(flow))?)
    }

    /// The document that is saved under an id.
    pub fn document(&self, id: &Scope) -> Result<Value, FlowError> {
        if !self.is_saved(id) {
            return Err(not_saved(id.as_str()));
        }
        Ok(read_document(&self.saved_file(id))?)
    }

    /// A text that changes whenever a document does.
    pub fn revision(document: &Value) -> String {
        format!("{:.16x}", Sha256::digest(document.to_string()))
    }

    /// Saves a valid document and gives its id, which is `replaces` if a flow has that. With a
    /// `revision`, it fails unless that is the [revision](Self::revision) of what it would
    /// overwrite, or is empty and nothing would be overwritten.
    pub fn save(
        &self,
        document: &Value,
        replaces: Option<Scope>,
        revision: Option<&str>,
    ) -> Result<Scope, FlowError> {
        let name = Flow::read(document)?.name;
        let _lock = self.lock()?;
        let old = replaces.as_ref().and_then(|id| self.document(id).ok());
        let old_revision = old.as_ref().map(Self::revision).unwrap_or_default();
        if revision.is_some_and(|revision| revision != old_revision) {
            return Err(FlowError::Changed);
        }
        let old_name = old.as_ref().and_then(|old| old["name"].as_str());
        let keeps_name = old_name.is_some_and(|old| is_same_name(old, &name));
        let id = match replaces.filter(|id| self.is_taken(id)) {
            Some(id) if keeps_name => id,
            _ if self.saved_id(&name).is_some() => return Err(FlowError::NameTaken(name)),
            None => self.unsaved_id(&name)?,
            Some(id) => {
                // Runs under this name come here from now on, and must not find their files new.
                copy_ledger(&self.artifacts_root(), &self.unsaved_id(&name)?, &id)?;
                id
            }
        };
        for name in old_name.into_iter().chain([name.as_str()]) {
            self.list_name(name, &id)?;
        }
        write(&self.0.join("flows"), id.as_str(), document).map(|()| id)
    }

    /// Removes a saved flow. Its runs and its files stay.
    pub fn delete(&self, id: &Scope) -> Result<(), FlowError> {
        let _lock = self.lock()?;
        if !self.is_saved(id) {
            return Err(not_saved(id.as_str()));
        }
        if let Some(name) = self.document(id).unwrap_or_default()["name"].as_str() {
            self.list_name(name, id)?;
        }
        let file = self.saved_file(id);
        fs::remove_file(&file).map_err(at(&file))
    }

    /// A flow's runs, newest first, without their events, files and rows.
    pub fn runs(&self, id: &Scope) -> Vec<RunRecord> {
        let read = |(_, file): (String, PathBuf)| {
            let (steps, artifacts, collected) = Default::default();
            Some(RunRecord { steps, artifacts, collected, ..read_record(&file).ok()? })
        };
        json_files(&self.runs_folder(id)).into_iter().rev().filter_map(read).collect()
    }

    /// The whole record of a run.
    pub fn run(&self, id: &str) -> Result<RunRecord, FlowError> {
        let file = self.run_file(id)?;
        read_record(&file).map_err(at(&file))
    }

    /// Gives a record its id and saves it. Beyond `KEPT_RUNS`, the flow's oldest run is removed.
    pub(super) fn remember(&self, flow: &Scope, record: &mut RunRecord) -> Result<(), FlowError> {
        // Ids come from the clock, so the lock also keeps those of two threads apart.
        let _lock = self.lock()?;
        let id = disk::new_name('r');
        record.id = Some(id.clone());
        let folder = self.runs_folder(flow);
        write(&folder, &id, record).inspect_err(|_| record.id = None)?;
        for (_, old) in json_files(&folder).into_iter().rev().skip(KEPT_RUNS) {
            let _ = fs::remove_file(old); // The next run tries again.
        }
        Ok(())
    }

    /// Keeps other writers of flows and runs out until the result is dropped.
    pub(super) fn lock(&self) -> Result<File, FlowError> {
        let path = self.0.join("flows.lock");
        disk::create_private(&self.0).and_then(|()| disk::lock(&path)).map_err(at(&path))
    }

    pub(super) fn folder(&self) -> &Path {
        &self.0
    }

    pub(super) fn artifacts_root(&self) -> PathBuf {
        self.0.join(ARTIFACTS)
    }

    pub(super) fn runs_folder(&self, id: &Scope) -> PathBuf {
        self.0.join("runs").join(id.as_str())
    }

    pub(super) fn is_saved(&self, id: &Scope) -> bool {
        self.saved_file(id).is_file()
    }

    /// The id of the saved flow that has a name.
    pub(super) fn saved_id(&self, name: &str) -> Option<Scope> {
        let has_name = |(_, file): &(String, PathBuf)| {
            let document = read_document(file).unwrap_or_default();
            document["name"].as_str().is_some_and(|own| is_same_name(own, name))
        };
        let named = json_files(&self.0.join("flows")).into_iter().filter(has_name);
        named.map(|(id, _)| Scope::parse(&id)).find_map(Result::ok)
    }

    fn saved_file(&self, id: &Scope) -> PathBuf {
        self.0.join("flows").join(format!("{}.json", id.as_str()))
    }

    fn run_file(&self, id: &str) -> Result<PathBuf, FlowError> {
        let folders = fs::read_dir(self.0.join("runs")).into_iter().flatten().flatten();
        let mut files = folders.flat_map(|folder| json_files(&folder.path()));
        let unknown = || FlowError::Unknown { kind: "run", name: id.to_owned() };
        files.find(|(name, _)| name == id).map(|(_, file)| file).ok_or_else(unknown)
    }
}

fn not_saved(flow: &str) -> FlowError {
    FlowError::Unknown { kind: "saved flow", name: flow.to_owned() }
}

/// A folder's JSON files with their stems, sorted.
pub(super) fn json_files(folder: &Path) -> Vec<(String, PathBuf)> {
    let named = |file: fs::DirEntry| {
        Some((file.file_name().to_str()?.strip_suffix(".json")?.to_owned(), file.path()))
    };
    let mut files: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(named).collect();
    files.sort();
    files
}

pub(super) fn read_record(file: &Path) -> io::Result<RunRecord> {
    let mut record: RunRecord = serde_json::from_slice(&fs::read(file)?)?;
    record.warn_of_unread_pages(); // An older record lacks that warning.
    Ok(record)
}

/// Writes `STEM.json` whole or not at all.
pub(super) fn write(folder: &Path, stem: &str, value: &impl Serialize) -> Result<(), FlowError> {
    disk::create_private(folder).map_err(at(folder))?;
    let path = folder.join(format!("{stem}.json"));
    let write = || disk::replace(&path, (serde_json::to_string_pretty(value)? + "\n").as_bytes());
    write().map_err(at(&path))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_saved_flow_replaces_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let library = Library(folder.path().to_owned());
        let flow =
            |name, message| json!({"name": name, "steps": [{"op": "log", "message": message}]});
        let id = library.save(&flow("../Tax returns", "old"), None, None).unwrap();
        assert_eq!(id.as_str(), "Tax-returns");
        library.save(&flow("../Tax returns", "new"), Some(id.clone()), None).unwrap();
        let other = library.save(&flow("Tax/returns", "other"), None, None).unwrap();
        assert_eq!(other.as_str(), "Tax-returns-2");
        assert_eq!(library.load("Tax-returns").unwrap(), flow("../Tax returns", "new"));
        library.delete(&id).unwrap();
        assert_eq!(library.list().len(), 1);
    }

    #[test]
    fn of_concurrent_writers_one_gets_a_name_and_each_keeps_its_run() {
        let folder = tempfile::tempdir().unwrap();
        let library = &Library(folder.path().to_owned());
        let flow =
            |number: usize| json!({"name": "a", "steps": [{"op": "log", "message": number}]});
        let write = |number| {
            let saved = library.save(&flow(number), None, None).ok().map(|_| number);
            let mut record = RunRecord { flow: "a".into(), ..RunRecord::default() };
            library.remember(&library.reserve("a", None).unwrap(), &mut record).unwrap();
            saved
        };
        let saved: Vec<_> = std::thread::scope(|scope| {
            let writers: Vec<_> =
                (0..16).map(|number| scope.spawn(move || write(number))).collect();
            writers.into_iter().filter_map(|writer| writer.join().unwrap()).collect()
        });
        assert_eq!(saved.len(), 1);
        assert_eq!(library.load("a").unwrap(), flow(saved[0]));
        assert_eq!(library.runs(&library.find("a")).len(), 16);
    }

    #[test]
    fn only_the_latest_runs_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let library = Library(folder.path().to_owned());
        let mut record = RunRecord { flow: "請求書".into(), ..RunRecord::default() };
        let id = library.reserve(&record.flow, None).unwrap();
        (0..=KEPT_RUNS).for_each(|_| library.remember(&id, &mut record).unwrap());
        let runs = library.runs(&library.find("請求書"));
        assert_eq!((runs.len(), &runs[0].id), (KEPT_RUNS, &record.id));
        assert!(library.runs(&library.find("領収書")).is_empty());
    }
}
