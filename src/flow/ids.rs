//! Which id a flow's name stands for. The id names the folders of the flow's runs and files.
//!
//! An id is made from the flow's first name and never changes. `flow-names.json` lists each name
//! that was given one. A data folder may also hold flows from before that list, whose ids were made
//! from their names alone, so that two names could share one.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::artifacts::{Scope, copy_ledger};
use super::error::{FlowError, at};
use super::library::{Library, json_files, read_record, write};
use crate::{disk, text_file};

/// The stem of the list's file.
const NAMES: &str = "flow-names";

/// An entry of the list. Later entries override earlier ones.
#[derive(PartialEq, Serialize, Deserialize)]
struct Named {
    name: String,
    id: String,
}

pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    one.trim().nfc().eq(other.trim().nfc())
}

impl Library {
    /// The id that a text is, if a flow has it, or else the id of that name.
    pub fn find(&self, id_or_name: &str) -> Scope {
        let id = Scope::parse(id_or_name).ok().filter(|id| self.is_taken(id));
        id.unwrap_or_else(|| self.id_of(id_or_name))
    }

    /// The id that a name has, or would be given.
    pub(super) fn id_of(&self, name: &str) -> Scope {
        self.given_id(name).unwrap_or_else(|| self.first_id(name))
    }

    /// Reserves the id of a name, for a run whose files go under `root`.
    pub(super) fn reserve(&self, name: &str, root: Option<&Path>) -> Result<Scope, FlowError> {
        let _lock = self.lock()?;
        if let Some(id) = self.given_id(name) {
            return Ok(id);
        }
        let id = self.separate(name, root)?;
        self.list_name(name, &id).map(|()| id)
    }

    /// Reserves an id for a flow that is not saved yet. It is never that of a saved flow.
    pub fn reserve_for_draft(&self, name: &str) -> Result<Scope, FlowError> {
        let _lock = self.lock()?;
        let id = self.unsaved_id(name)?;
        self.list_name(name, &id).map(|()| id)
    }

    /// The id of the flow that has this name now and is not saved, or else an unused id.
    pub(super) fn unsaved_id(&self, name: &str) -> Result<Scope, FlowError> {
        let Some(id) = self.given_id(name) else { return self.separate(name, None) };
        let has_name = self.listed_name(&id).is_some_and(|last| is_same_name(&last, name));
        if has_name && !self.is_saved(&id) {
            return Ok(id);
        }
        Ok(first_that(name, |id| !self.is_taken(id)))
    }

    /// The last name that was listed for an id.
    pub(super) fn listed_name(&self, id: &Scope) -> Option<String> {
        self.names().into_iter().rfind(|named| named.id == id.as_str()).map(|named| named.name)
    }

    /// Lists a name for an id. The caller holds the lock.
    pub(super) fn list_name(&self, name: &str, id: &Scope) -> Result<(), FlowError> {
        let named = Named { name: name.trim().to_owned(), id: id.as_str().to_owned() };
        let mut names = self.names();
        names.retain(|other| *other != named);
        names.push(named);
        write(self.folder(), NAMES, &names)
    }

    /// A list that cannot be read counts as empty: saved flows and run records also hold names.
    fn names(&self) -> Vec<Named> {
        text_file::json::read(&self.folder().join(format!("{NAMES}.json"))).unwrap_or_default()
    }

    pub(super) fn given_id(&self, name: &str) -> Option<Scope> {
        self.saved_id(name).or_else(|| {
            let named = self.names().into_iter().rfind(|named| is_same_name(&named.name, name))?;
            Scope::parse(&named.id).ok()
        })
    }

    pub(super) fn is_taken(&self, id: &Scope) -> bool {
        let folders = [self.runs_folder(id), self.artifacts_root().join(id.as_str())];
        self.is_saved(id) || self.listed_name(id).is_some() || folders.iter().any(|it| it.exists())
    }

    /// The id for a name that has none: the first that no other name has.
    fn first_id(&self, name: &str) -> Scope {
        let plain = Scope::of_flow(name);
        first_that(name, |id| {
            if self.is_saved(id) || self.listed_name(id).is_some() {
                return false;
            }
            let runs = json_files(&self.runs_folder(id));
            if runs.is_empty() {
                return *id == plain || !self.is_taken(id);
            }
            runs.iter().any(|(_, file)| is_run_of(file, name))
        })
    }

    /// The [first id](Self::first_id) of a name. If the name has shared the folders of another, its
    /// runs move to its own, and it gets a copy of their ledger.
    fn separate(&self, name: &str, root: Option<&Path>) -> Result<Scope, FlowError> {
        let (id, shared) = (self.first_id(name), Scope::of_flow(name));
        if id == shared {
            return Ok(id);
        }
        let mut runs = json_files(&self.runs_folder(&shared));
        runs.retain(|(_, file)| is_run_of(file, name));
        if !runs.is_empty() {
            copy_ledger(root.unwrap_or(&self.artifacts_root()), &shared, &id)?;
        }
        let folder = self.runs_folder(&id);
        for (run, file) in runs {
            disk::create_private(&folder).map_err(at(&folder))?;
            fs::rename(&file, folder.join(format!("{run}.json"))).map_err(at(&file))?;
        }
        Ok(id)
    }
}

/// The first that fits of the ids `NAME`, `NAME-2`, `NAME-3` and so on.
fn first_that(name: &str, fits: impl Fn(&Scope) -> bool) -> Scope {
    let plain = Scope::of_flow(name);
    let numbered = (2..u32::MAX).map(|at| Scope::of_flow(&format!("{}-{at}", plain.as_str())));
    let found = std::iter::once(plain.clone()).chain(numbered).find(fits);
    found.unwrap_or(plain)
}

fn is_run_of(file: &Path, name: &str) -> bool {
    read_record(file).is_ok_and(|record| is_same_name(&record.flow, name))
}
