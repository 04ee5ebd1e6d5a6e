//! The secrets that the user has registered, and the patterns that are turned on.
//!
//! A file in the data folder lists them. A value is in the system keyring, or in that file where
//! there is no keyring.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{KeyringEntry, KeyringTimeout, Pattern, Redactor};
use crate::advice::{advice, advise};
use crate::disk;

const FILE: &str = "secrets.json";
const LOCK: &str = "secrets.lock";
const SERVICE: &str = "pwg-secrets";

/// The shortest secret that is accepted. A shorter one would match too much other text.
const SHORTEST: usize = 4;

/// Why a secret cannot be kept or used.
#[derive(Debug, thiserror::Error)]
pub enum SecretError {
    File { path: PathBuf, cause: String },
    Name(String),
    Short,
    Garbles,
    Unknown(String),
    Locked(String),
    Keyring(#[from] KeyringTimeout),
    Foreign { name: String, origin: String, found: String },
}

advise!(SecretError {
    Self::File { path, cause } => advice!(
        "cannot use {}: {cause}", path.display();
        "check the file, or remove it and register the secrets again"
    ),
    Self::Name(text) => advice!("\"{text}\" cannot name a secret"; "use letters, digits, - and _"),
    Self::Short => advice!(
        "a secret needs at least {SHORTEST} characters";
        "give its value on standard input"
    ),
    Self::Garbles => advice!(
        "a secret is one of pwg's own words, and cannot be masked";
        "remove it with `pwg secret remove`"
    ),
    Self::Unknown(text) => advice!(
        "no secret is called {text}";
        "see `pwg secret list`, and add one with `pwg secret set`"
    ),
    Self::Locked(text) => advice!(
        "the keyring did not give the secret {text}";
        "unlock it, or run `pwg secret remove {text}`"
    ),
    Self::Keyring(error) => advice!("{error}"; "unlock or restart it, and try again"),
    Self::Foreign { name, origin, found } => advice!(
        "the secret {name} belongs to {origin}, and this field is on {found}";
        "type it on its own site"
    ),
});

/// What is registered in one data folder. It can hold secrets, so it has no `Debug`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Vault {
    #[serde(skip)]
    path: PathBuf,
    secrets: BTreeMap<String, Secret>,
    pub patterns: Vec<Pattern>,
    /// Held by a vault that was opened to be changed.
    #[serde(skip)]
    _lock: Option<File>,
}

#[derive(Serialize, Deserialize)]
struct Secret {
    origin: String,
    /// The secret's value, unless the keyring holds it.
    value: Option<String>,
}

impl Vault {
    /// Reads the vault of a data folder, which need not have one.
    pub fn open(home: &Path) -> Result<Self, SecretError> {
        let path = home.join(FILE);
        let failed = |cause: String| SecretError::File { path: path.clone(), cause };
        let vault = match std::fs::read(&path) {
            // The parser's own message could quote a secret.
            Ok(text) => {
                serde_json::from_slice(&text).map_err(|_| failed("it is damaged".into()))?
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::default(),
            Err(error) => return Err(failed(error.to_string())),
        };
        Ok(Self { path, ..vault })
    }

    /// Reads the vault in order to change it. Other writers wait until the result is dropped.
    pub fn edit(home: &Path) -> Result<Self, SecretError> {
        let path = home.join(LOCK);
        let lock = disk::create_private(home).and_then(|()| disk::lock(&path));
        let lock = lock.map_err(|cause| SecretError::File { path, cause: cause.to_string() })?;
        Ok(Self { _lock: Some(lock), ..Self::open(home)? })
    }

    /// When the vault of a data folder last changed.
    pub fn changed(home: &Path) -> Option<SystemTime> {
        home.join(FILE).metadata().and_then(|file| file.modified()).ok()
    }

    /// Each secret's name and origin, and whether the keyring holds it.
    pub fn list(&self) -> impl Iterator<Item = (&str, &str, bool)> {
        let secrets = self.secrets.iter();
        secrets.map(|(name, secret)| (&**name, &*secret.origin, secret.value.is_none()))
    }

    /// Registers a secret for the origin of a URL, and says whether the keyring took it.
    pub fn set(&mut self, name: &str, site: &Url, value: &str) -> Result<bool, SecretError> {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return Err(SecretError::Name(name.to_owned()));
        }
        if value.trim().chars().count() < SHORTEST {
            return Err(SecretError::Short);
        }
        let kept = self.entry(name).set(value)?;
        let origin = site.origin().ascii_serialization();
        let secret = Secret { origin, value: (!kept).then(|| value.to_owned()) };
        self.secrets.insert(name.to_owned(), secret);
        self.save().map(|()| kept)
    }

    /// Forgets a secret.
    pub fn remove(&mut self, name: &str) -> Result<(), SecretError> {
        let secret = self.secrets.remove(name).ok_or_else(|| SecretError::Unknown(name.into()))?;
        if secret.value.is_none() {
            // With the keyring out of reach, the secret can still be taken off the list.
            let _ = self.entry(name).delete();
        }
        self.save()
    }

    /// A secret's value, for a field on this origin.
    pub fn value_for(&self, name: &str, found: &str) -> Result<String, SecretError> {
        let secret = self.secrets.get(name).ok_or_else(|| SecretError::Unknown(name.into()))?;
        if secret.origin != found {
            let (name, origin) = (name.to_owned(), secret.origin.clone());
            return Err(SecretError::Foreign { name, origin, found: found.to_owned() });
        }
        self.value(name, secret)
    }

    /// A redactor that replaces every secret by its name. It fails rather than leave one out.
    pub fn redactor(&self) -> Result<Redactor, SecretError> {
        let mut redactor = Redactor::new(self.patterns.clone());
        for (name, secret) in &self.secrets {
            redactor.register(name, &self.value(name, secret)?);
        }
        Ok(redactor)
    }

    /// Writes the file, which only the user can read. The vault must come from [`Self::edit`].
    pub fn save(&self) -> Result<(), SecretError> {
        let write =
            || -> io::Result<()> { disk::replace(&self.path, &serde_json::to_vec_pretty(self)?) };
        write().map_err(|cause| SecretError::File {
            path: self.path.clone(),
            cause: cause.to_string(),
        })
    }

    fn value(&self, name: &str, secret: &Secret) -> Result<String, SecretError> {
        match &secret.value {
            Some(value) => Ok(value.clone()),
            None => self.entry(name).get()?.ok_or_else(|| SecretError::Locked(name.to_owned())),
        }
    }

    /// A secret's keyring entry. Its name has the vault's path, so data folders do not share it.
    fn entry(&self, name: &str) -> KeyringEntry {
        KeyringEntry::new(SERVICE, &format!("{name} in {}", self.path.display()))
    }
}
