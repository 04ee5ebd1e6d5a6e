//! Saved flows and the records of past runs, in the data folder.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::artifacts::Scope;
use super::document::{Flow, read_document};
use super::error::{FlowError, Invalid, at};
use super::record::RunRecord;
use crate::disk;
use crate::store::Home;

/// How many runs of one flow are remembered.
const KEPT_RUNS: usize = 50;

/// `flows/ID.json`, and `runs/ID/RUN.json`. A flow's id is [`Scope::of_flow`] of its name.
pub struct Library(PathBuf);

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

    /// The document of a saved flow, by its id or its name.
    pub fn load(&self, flow: &str) -> Result<Value, FlowError> {
        Ok(read_document(&self.saved_file(flow)?)?)
    }

    /// Saves a valid document and gives its id. It overwrites only the flow whose id is `replaces`.
    pub fn save(&self, document: &Value, replaces: Option<&str>) -> Result<String, FlowError> {
        let name = Flow::read(document)?.name;
        let id = Scope::of_flow(&name);
        let _lock = self.lock()?;
        if replaces != Some(id.as_str()) && self.saved_file(id.as_str()).is_ok() {
            return Err(FlowError::NameTaken(id.as_str().to_owned()));
        }
        let saved = self.load(id.as_str()).unwrap_or_default();
        if let Some(other) = saved["name"].as_str().filter(|other| other.trim() != name) {
            let error =
                format!("it is too like that of the saved flow \"{other}\"; choose another");
            return Err(Invalid::at("name", error).into());
        }
        write(&self.0.join("flows"), id.as_str(), document)?;
        Ok(id.as_str().to_owned())
    }

    /// Removes a saved flow. Its runs and its files stay.
    pub fn delete(&self, flow: &str) -> Result<(), FlowError> {
        let _lock = self.lock()?;
        let file = self.saved_file(flow)?;
        fs::remove_file(&file).map_err(at(&file))
    }

    /// The runs of one flow or of all, newest first, without their events, files and rows.
    pub fn runs(&self, flow: Option<&str>) -> Vec<RunRecord> {
        let read = |(_, file): (String, PathBuf)| {
            let (steps, artifacts, collected) = Default::default();
            Some(RunRecord { steps, artifacts, collected, ..read_record(&file).ok()? })
        };
        self.run_files(flow).into_iter().rev().filter_map(read).collect()
    }

    /// The whole record of a run.
    pub fn run(&self, id: &str) -> Result<RunRecord, FlowError> {
        let file = self.run_file(id)?;
        read_record(&file).map_err(at(&file))
    }

    /// Gives a record its id and saves it. Beyond `KEPT_RUNS`, the flow's oldest run is removed.
    pub(super) fn remember(&self, record: &mut RunRecord) -> Result<(), FlowError> {
        // Ids come from the clock, so the lock also keeps those of two threads apart.
        let _lock = self.lock()?;
        let id = disk::new_name('r');
        record.id = Some(id.clone());
        let folder = self.0.join("runs").join(Scope::of_flow(&record.flow).as_str());
        write(&folder, &id, record).inspect_err(|_| record.id = None)?;
        for (_, old) in json_files(&folder).into_iter().rev().skip(KEPT_RUNS) {
            let _ = fs::remove_file(old); // The next run tries again.
        }
        Ok(())
    }

    /// Keeps other writers of flows and runs out until the result is dropped.
    fn lock(&self) -> Result<File, FlowError> {
        let path = self.0.join("flows.lock");
        disk::create_private(&self.0).and_then(|()| disk::lock(&path)).map_err(at(&path))
    }

    fn saved_file(&self, flow: &str) -> Result<PathBuf, FlowError> {
        let id = Scope::parse(flow).unwrap_or_else(|_| Scope::of_flow(flow));
        let file = self.0.join("flows").join(format!("{}.json", id.as_str()));
        let unknown = || FlowError::Unknown { kind: "saved flow", name: flow.to_owned() };
        Some(file).filter(|file| file.is_file()).ok_or_else(unknown)
    }

    fn run_file(&self, id: &str) -> Result<PathBuf, FlowError> {
        let found = self.run_files(None).into_iter().find(|(name, _)| name == id);
        let unknown = || FlowError::Unknown { kind: "run", name: id.to_owned() };
        found.map(|(_, file)| file).ok_or_else(unknown)
    }

    /// The record files of one flow's runs or of all runs, oldest first.
    fn run_files(&self, flow: Option<&str>) -> Vec<(String, PathBuf)> {
        let only = flow.map(Scope::of_flow);
        let folders = fs::read_dir(self.0.join("runs")).into_iter().flatten().flatten();
        let folders =
            folders.filter(|one| only.as_ref().is_none_or(|id| one.file_name() == id.as_str()));
        let mut files: Vec<_> = folders.flat_map(|folder| json_files(&folder.path())).collect();
        files.sort();
        files
    }
}

/// A folder's JSON files with their stems, sorted.
fn json_files(folder: &Path) -> Vec<(String, PathBuf)> {
    let named = |file: fs::DirEntry| {
        Some((file.file_name().to_str()?.strip_suffix(".json")?.to_owned(), file.path()))
    };
    let mut files: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(named).collect();
    files.sort();
    files
}

fn read_record(file: &Path) -> io::Result<RunRecord> {
    Ok(serde_json::from_slice(&fs::read(file)?)?)
}

/// Writes `STEM.json` whole or not at all.
fn write(folder: &Path, stem: &str, value: &impl Serialize) -> Result<(), FlowError> {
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
    fn a_saved_flow_replaces_only_its_namesake() {
        let folder = tempfile::tempdir().unwrap();
        let library = Library(folder.path().to_owned());
        let flow =
            |name, message| json!({"name": name, "steps": [{"op": "log", "message": message}]});
        let save = |document| library.save(&document, Some("Tax-returns"));
        for message in ["old", "new"] {
            assert_eq!(save(flow("../Tax returns", message)).unwrap(), "Tax-returns");
        }
        assert!(matches!(save(flow("Tax/returns", "other")), Err(FlowError::Invalid(_))));
        assert_eq!(library.load("Tax-returns").unwrap(), flow("../Tax returns", "new"));
        library.delete("../Tax returns").unwrap();
        assert!(library.list().is_empty());
    }

    #[test]
    fn of_concurrent_writers_one_gets_a_name_and_each_keeps_its_run() {
        let folder = tempfile::tempdir().unwrap();
        let library = &Library(folder.path().to_owned());
        let flow =
            |number: usize| json!({"name": "a", "steps": [{"op": "log", "message": number}]});
        let write = |number| {
            let saved = library.save(&flow(number), None).ok().map(|_| number);
            library.remember(&mut RunRecord { flow: "a".into(), ..RunRecord::default() }).unwrap();
            saved
        };
        let saved: Vec<_> = std::thread::scope(|scope| {
            let writers: Vec<_> =
                (0..16).map(|number| scope.spawn(move || write(number))).collect();
            writers.into_iter().filter_map(|writer| writer.join().unwrap()).collect()
        });
        assert_eq!(saved.len(), 1);
        assert_eq!(library.load("a").unwrap(), flow(saved[0]));
        assert_eq!(library.runs(None).len(), 16);
    }

    #[test]
    fn only_the_latest_runs_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let library = Library(folder.path().to_owned());
        let mut record = RunRecord { flow: "請求書".into(), ..RunRecord::default() };
        (0..=KEPT_RUNS).for_each(|_| library.remember(&mut record).unwrap());
        let runs = library.runs(Some("請求書"));
        assert_eq!((runs.len(), &runs[0].id), (KEPT_RUNS, &record.id));
        assert!(library.runs(Some("領収書")).is_empty());
    }
}
