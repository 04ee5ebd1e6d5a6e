//! The files that a headless session downloads: moving them into its folder, and reporting them.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::LiveError;
use super::notes::Notes;
use crate::browser::{Transfer, TransferState, Transfers};
use crate::disk;
use crate::interact::POLL;
use crate::page::{Downloaded, safe_file_name};
use crate::secrets::Redactor;
use crate::store::Home;

/// The largest file, and the most that a session's folder holds.
const FILE_MIB: u64 = 100;
const FOLDER_MIB: u64 = 1024;
const FOLDER_FILES: usize = 1000;

/// How long an action waits for the downloads that it began.
const TRANSFER_WAIT: Duration = Duration::from_secs(10);

/// How long the browser may take to report a download after it has given up loading it as a page.
const START_WAIT: Duration = Duration::from_millis(500);

/// A downloaded file.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct SavedFile {
    pub path: String,
    pub bytes: u64,
}

impl std::fmt::Display for SavedFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({} bytes)", self.path, self.bytes)
    }
}

/// The downloads of a session.
pub struct Downloads {
    transfers: Arc<Transfers>,
    folder: PathBuf,
    /// The ids of the running downloads that an action has waited for already.
    awaited: HashSet<String>,
    notes: Notes,
}

impl Downloads {
    /// Makes an empty staging folder for the session of this name.
    pub fn new(home: &Home, session: &str, notes: Notes) -> Result<Self, LiveError> {
        let root = std::path::absolute(home.private_dir("downloads")?)?;
        // No session has a dot in its name.
        let staging = root.join(format!("{session}.partial"));
        let _ = fs::remove_dir_all(&staging); // Only a session that was killed leaves one.
        disk::create_private(&staging)?;
        let transfers = Arc::new(Transfers::new(staging, FILE_MIB << 20));
        Ok(Self { transfers, folder: root.join(session), awaited: HashSet::new(), notes })
    }

    pub fn transfers(&self) -> Arc<Transfers> {
        self.transfers.clone()
    }

    fn new_transfers(&self) -> impl Iterator<Item = Transfer> {
        self.transfers.waiting().into_iter().filter(|one| !self.awaited.contains(&one.id))
    }

    /// Whether a download has begun since the last action, or does so shortly.
    pub async fn has_begun(&self) -> bool {
        let began = Instant::now();
        while self.new_transfers().next().is_none() && began.elapsed() < START_WAIT {
            tokio::time::sleep(POLL).await;
        }
        self.new_transfers().next().is_some()
    }

    /// Waits a while for new downloads, and saves all that have ended. Notes tell of the others.
    /// Also gives the number of new downloads that have not failed.
    pub async fn collect(&mut self, redactor: &Redactor) -> (Vec<SavedFile>, usize) {
        let began = Instant::now();
        let is_running = |one: Transfer| one.state == TransferState::Running;
        while self.new_transfers().any(is_running) && began.elapsed() < TRANSFER_WAIT {
            tokio::time::sleep(POLL).await;
        }
        let is_sound =
            |one: &Transfer| matches!(one.state, TransferState::Running | TransferState::Complete);
        let begun = self.new_transfers().filter(is_sound).count();
        let saved = self.save_ended(redactor);
        let running = self.transfers.waiting();
        for one in running.iter().filter(|one| !self.awaited.contains(&one.id)) {
            let name = safe_file_name(&one.name);
            self.notes.push(format!(
                "{name} is still downloading. A later action, such as wait, names the file."
            ));
        }
        self.awaited = running.into_iter().map(|one| one.id).collect();
        (saved, begun)
    }

    /// Moves the complete downloads into the session's folder.
    fn save_ended(&self, redactor: &Redactor) -> Vec<SavedFile> {
        let mut saved = Vec::new();
        for transfer in self.transfers.take_ended() {
            let path = self.transfers.folder.join(safe_file_name(&transfer.id));
            let name = safe_file_name(&redactor.text(&transfer.name));
            let file = Downloaded { path, name, url: String::new(), size: transfer.bytes };
            match self.save(&file.masked(redactor), transfer.state) {
                Ok(file) => saved.push(file),
                Err(cause) => {
                    let _ = fs::remove_file(&file.path); // The browser removes what it cancels.
                    self.notes.push(format!("{} was not saved, as {cause}.", file.name));
                }
            }
        }
        let refused = self.transfers.take_refused();
        if refused > 0 {
            self.notes.push(format!("{refused} more downloads were cancelled: too many at once."));
        }
        saved
    }

    fn save(&self, file: &Downloaded, state: TransferState) -> Result<SavedFile, String> {
        match state {
            TransferState::Complete => {}
            TransferState::TooLarge => return Err(format!("it is larger than {FILE_MIB} MiB")),
            _ => return Err("the server refused it or the transfer broke off".to_owned()),
        }
        let folder = self.folder.display();
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let sizes: Vec<_> = entries.flat_map(|one| one.metadata()).map(|one| one.len()).collect();
        if sizes.len() >= FOLDER_FILES || sizes.iter().sum::<u64>() + file.size > FOLDER_MIB << 20 {
            return Err(format!(
                "{folder} is full at {FOLDER_MIB} MiB or {FOLDER_FILES} files; remove some"
            ));
        }
        let path = disk::create_private(&self.folder)
            .and_then(|()| file.move_into(&self.folder))
            .map_err(|cause| format!("it cannot be moved to {folder}: {cause}"))?;
        Ok(SavedFile { path: path.display().to_string(), bytes: file.size })
    }

    /// Saves what is complete and removes the rest, once the browser has ended.
    pub fn finish(&self, redactor: &Redactor) {
        self.save_ended(redactor);
        let _ = fs::remove_dir_all(&self.transfers.folder); // The next start would remove it too.
    }
}
