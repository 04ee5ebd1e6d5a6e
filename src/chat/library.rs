//! The chats of one site and profile, as private files in the site's folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::conversation::{Chat, Ending, Summary, Turn};
use crate::disk;
use crate::store::Home;
use crate::tools::{Failure, Status};

pub const NAME_CHARS: usize = 80;

/// How long a question waits for a reply that was just stopped to be saved.
const CLAIM_TIME: Duration = Duration::from_secs(5);

/// `chats/ID.json`, as one caller may see them. `ID.lock` is held while a reply is written.
pub struct Chats {
    home: Home,
    host: String,
    folder: PathBuf,
    has_token: bool,
}

impl Chats {
    pub fn of(home: &Home, host: &str, has_token: bool) -> Result<Self, Failure> {
        let site = home.find(host)?;
        let folder = home.site_path(&site).join("chats");
        Ok(Self { home: home.clone(), host: site.to_string(), folder, has_token })
    }

    pub(super) fn host(&self) -> &str {
        &self.host
    }

    /// The name of the site's latest snapshot.
    pub(super) fn snapshot(&self) -> Result<Option<String>, Failure> {
        Ok(self.home.history(&self.host)?.into_iter().next().map(|snapshot| snapshot.name))
    }

    /// The chats, the latest first, and how many more the token would show.
    pub fn list(&self) -> Result<Value, Failure> {
        let entries = match fs::read_dir(&self.folder) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            entries => entries.map_err(failed("read", &self.folder))?.flatten().collect(),
        };
        let (mut chats, mut hidden) = (Vec::new(), 0);
        for name in entries.iter().map(fs::DirEntry::file_name) {
            let Some(id) = name.to_str().and_then(|name| name.strip_suffix(".json")) else {
                continue;
            };
            match self.read::<Summary>(id) {
                Ok(Summary { name, updated, is_private }) if self.has_token || !is_private => {
                    chats.push(json!({"id": id, "name": name, "updated": updated}));
                }
                Err(failure) if failure.status == Status::NotFound => {}
                Err(_) if self.has_token => chats.push(json!({"id": id, "is_damaged": true})),
                _ => hidden += 1,
            }
        }
        chats.sort_by(|a, b| b["updated"].as_str().cmp(&a["updated"].as_str()));
        Ok(json!({"chats": chats, "hidden": hidden}))
    }

    /// Makes an empty chat, and gives its id.
    pub fn create(&self) -> Result<String, Failure> {
        disk::create_private(&self.folder).map_err(failed("make", &self.folder))?;
        // Ids come from the clock, so the lock also keeps those of two threads apart.
        let _lock = self.lock()?;
        let id = disk::new_name('c');
        let summary = Summary { name: None, updated: now(), is_private: false };
        self.write(&id, &Chat { summary, turns: Vec::new() })?;
        Ok(id)
    }

    /// A whole chat for the web app, with the name of the site's latest snapshot.
    pub fn show(&self, id: &str) -> Result<Value, Failure> {
        let mut chat = self.load(id)?;
        if chat.turns.iter().any(|turn| turn.ending == Ending::Running)
            && let Some(_claim) = self.try_claim(id)?
        {
            chat = self.load(id)?; // The reply may have been saved since.
            chat.mark_abandoned();
        }
        let turns: Vec<_> = chat.turns.iter().map(Turn::shown).collect();
        let (name, snapshot) = (chat.summary.name, self.snapshot()?);
        Ok(json!({"id": id, "name": name, "turns": turns, "snapshot": snapshot}))
    }

    pub fn rename(&self, id: &str, name: &str) -> Result<(), Failure> {
        let name = one_line(&self.home.redactor()?.text(name));
        if !(1..=NAME_CHARS).contains(&name.chars().count()) {
            return Err(Failure::usage(format!("a name must have 1 to {NAME_CHARS} characters")));
        }
        self.update(id, |chat| {
            chat.summary.name = Some(name);
            Ok(())
        })
        .map(drop)
    }

    /// Removes a chat. A damaged one may be private, so it needs the token.
    pub fn delete(&self, id: &str) -> Result<(), Failure> {
        let file = self.require(id)?;
        let _lock = self.lock()?;
        self.admit(self.read::<Summary>(id).ok().is_none_or(|summary| summary.is_private))?;
        fs::remove_file(&file).map_err(failed("remove", &file))?;
        let _ = fs::remove_file(self.path(id, "lock")?); // An empty chat has none.
        Ok(())
    }

    /// Changes a stored chat, and gives it as it then is.
    pub(super) fn update(
        &self,
        id: &str,
        change: impl FnOnce(&mut Chat) -> Result<(), Failure>,
    ) -> Result<Chat, Failure> {
        self.require(id)?;
        let _lock = self.lock()?;
        let mut chat = self.load(id)?;
        change(&mut chat)?;
        self.write(id, &chat).map(|()| chat)
    }

    /// Keeps other replies out of a chat until the result is dropped.
    pub(super) fn claim(&self, id: &str) -> Result<File, Failure> {
        self.admit(self.read::<Summary>(id)?.is_private)?;
        let began = Instant::now();
        while began.elapsed() < CLAIM_TIME {
            if let Some(claim) = self.try_claim(id)? {
                return Ok(claim);
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        Err(Failure::new(Status::Failed, "this chat is still writing another reply")
            .hint("Wait for it, or stop it in the tab that asked."))
    }

    /// Refuses what is private to a caller without the token.
    pub(super) fn admit(&self, is_private: bool) -> Result<(), Failure> {
        if is_private && !self.has_token {
            let message = "a chat with a model needs the server's token";
            return Err(Failure::new(Status::Unauthorized, message)
                .hint("Open the URL that `pwg serve` printed."));
        }
        Ok(())
    }

    fn try_claim(&self, id: &str) -> Result<Option<File>, Failure> {
        let file = self.path(id, "lock")?;
        disk::try_lock(&file).map_err(failed("lock", &file))
    }

    /// Keeps other writers of this site's chats out until the result is dropped.
    fn lock(&self) -> Result<File, Failure> {
        let file = self.folder.with_extension("lock");
        disk::lock(&file).map_err(failed("lock", &file))
    }

    fn load(&self, id: &str) -> Result<Chat, Failure> {
        let chat: Chat = self.read(id)?;
        self.admit(chat.summary.is_private).map(|()| chat)
    }

    fn read<T: DeserializeOwned>(&self, id: &str) -> Result<T, Failure> {
        let file = self.require(id)?;
        let bytes = fs::read(&file).map_err(failed("read", &file))?;
        // Serde's message may quote the file, which the caller may have no right to read.
        serde_json::from_slice(&bytes).map_err(|_| {
            Failure::new(Status::StoreError, format!("{} is damaged", file.display()))
                .hint("Delete the chat.")
        })
    }

    fn write(&self, id: &str, chat: &Chat) -> Result<(), Failure> {
        let file = self.path(id, "json")?;
        disk::replace(&file, json!(chat).to_string().as_bytes()).map_err(failed("write", &file))
    }

    /// The file of a chat that exists.
    fn require(&self, id: &str) -> Result<PathBuf, Failure> {
        Some(self.path(id, "json")?).filter(|file| file.exists()).ok_or_else(unknown)
    }

    fn path(&self, id: &str, extension: &str) -> Result<PathBuf, Failure> {
        let is_id = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        is_id.then(|| self.folder.join(format!("{id}.{extension}"))).ok_or_else(unknown)
    }
}

pub fn now() -> String {
    humantime::format_rfc3339_micros(SystemTime::now()).to_string()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn unknown() -> Failure {
    Failure::new(Status::NotFound, "this site has no such chat")
        .hint("It may have been deleted, or belong to another site or profile.")
}

fn failed(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Failure {
    move |cause| Failure::file(verb, path, &cause)
}
