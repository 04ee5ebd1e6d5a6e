//! Following every download of a session's browser, and cancelling those over a size limit.

use std::path::PathBuf;
use std::sync::Mutex;

use serde_json::{Value, json};

use super::text;
use crate::browser::lock;

/// The most downloads that can wait to be collected. Further ones are cancelled.
const MOST_WAITING: usize = 50;

/// How far a download has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransferState {
    Running,
    Complete,
    TooLarge,
    Failed,
}

/// A download. The browser writes it to the staging folder under its id.
#[derive(Clone, Debug)]
pub struct Transfer {
    pub id: String,
    /// The name that the site suggests.
    pub name: String,
    pub bytes: u64,
    pub state: TransferState,
}

/// The downloads of one browser context.
pub struct Transfers {
    /// The staging folder, as an absolute path.
    pub folder: PathBuf,
    /// The most bytes of one file.
    limit: u64,
    waiting: Mutex<Vec<Transfer>>,
    refused: Mutex<usize>,
}

impl Transfers {
    pub fn new(folder: PathBuf, limit: u64) -> Self {
        Self { folder, limit, waiting: Mutex::default(), refused: Mutex::default() }
    }

    /// The parameters of `Browser.setDownloadBehavior` that send downloads here.
    pub(super) fn behavior(&self, context_id: &str) -> Value {
        json!({
            "behavior": "allowAndName",
            "downloadPath": self.folder.to_string_lossy(),
            "eventsEnabled": true,
            "browserContextId": context_id,
        })
    }

    /// Notes a download that begins, and says whether it must be cancelled.
    pub(super) fn begin(&self, params: &Value) -> bool {
        let mut waiting = lock(&self.waiting);
        if waiting.len() >= MOST_WAITING {
            *lock(&self.refused) += 1;
            return true;
        }
        let [id, name] = ["guid", "suggestedFilename"].map(|key| text(&params[key]).to_owned());
        waiting.push(Transfer { id, name, bytes: 0, state: TransferState::Running });
        false
    }

    /// Notes a download's progress, and says whether it must be cancelled.
    pub(super) fn progress(&self, params: &Value) -> bool {
        let mut waiting = lock(&self.waiting);
        let Some(transfer) = waiting.iter_mut().find(|one| params["guid"] == one.id) else {
            return false;
        };
        if transfer.state != TransferState::Running {
            return false;
        }
        let size = |key: &str| params[key].as_f64().unwrap_or_default() as u64;
        transfer.bytes = size("receivedBytes");
        transfer.state = match text(&params["state"]) {
            _ if transfer.bytes.max(size("totalBytes")) > self.limit => TransferState::TooLarge,
            "completed" => TransferState::Complete,
            "canceled" => TransferState::Failed,
            _ => TransferState::Running,
        };
        transfer.state == TransferState::TooLarge
    }

    /// The downloads that have not been collected, oldest first.
    pub fn waiting(&self) -> Vec<Transfer> {
        lock(&self.waiting).clone()
    }

    /// Takes the downloads that have ended.
    pub fn take_ended(&self) -> Vec<Transfer> {
        lock(&self.waiting).extract_if(.., |one| one.state != TransferState::Running).collect()
    }

    /// How many downloads were cancelled since the last call because too many were waiting.
    pub fn take_refused(&self) -> usize {
        std::mem::take(&mut lock(&self.refused))
    }

    /// Marks the running downloads as failed, after their browser has ended.
    pub fn abandon(&self) {
        let mut waiting = lock(&self.waiting);
        let running = waiting.iter_mut().filter(|one| one.state == TransferState::Running);
        running.for_each(|one| one.state = TransferState::Failed);
    }
}
