//! Sessions and the other files of a site's logins, readable by their user alone.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::AuthError;
use crate::browser::{Cookie, lock};
use crate::model::SiteKey;
use crate::page::{Session, SessionStore, SharedSession, Stored};
use crate::store::{Home, StoreError};
use crate::{disk, text_file};

const FOLDER: &str = "sessions";

/// Several times what browsers let a site keep in cookies and web storage.
pub(super) const SESSION_MIB: u64 = 128;

pub(super) fn path(home: &Home, site: &SiteKey) -> PathBuf {
    home.profile_path()
        .join(FOLDER)
        .join(format!("{}.json", site.as_str().trim_start_matches("www.").replace(':', "_")))
}

/// The ways to sign in that can be saved for a site. Each has one file.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LoginKind {
    /// A login that pwg stores, with its password.
    Password,
    Session,
    /// A link to the login config of the last crawl.
    Config,
}

impl LoginKind {
    pub(super) const ALL: [Self; 3] = [Self::Password, Self::Session, Self::Config];

    fn extension(self) -> &'static str {
        match self {
            Self::Password => "login",
            Self::Session => "json",
            Self::Config => "config",
        }
    }

    pub(super) fn path(self, home: &Home, site: &SiteKey) -> PathBuf {
        path(home, site).with_extension(self.extension())
    }

    pub(super) fn saved_at(self, home: &Home, site: &SiteKey) -> Option<SystemTime> {
        self.path(home, site).symlink_metadata().and_then(|file| file.modified()).ok()
    }

    /// Whether a site has this kind, and has not had `other` saved since.
    pub(super) fn is_newer_than(self, other: Self, home: &Home, site: &SiteKey) -> bool {
        self.saved_at(home, site) > other.saved_at(home, site)
    }

    /// The kind that a replay of a site signs in by.
    pub(super) fn in_use(home: &Home, site: &SiteKey) -> Option<Self> {
        if last_config(home, site).is_some() {
            Some(Self::Config)
        } else if Self::Password.is_newer_than(Self::Session, home, site) {
            Some(Self::Password)
        } else {
            path(home, site).exists().then_some(Self::Session)
        }
    }
}

/// The sites that have a login of any kind, some more than once.
pub(super) fn sites(home: &Home) -> Result<Vec<SiteKey>, StoreError> {
    let site = |name: &String| {
        let (stem, extension) = name.rsplit_once('.')?;
        LoginKind::ALL.iter().find(|kind| kind.extension() == extension)?;
        // A host name may have an underscore of its own.
        SiteKey::parse(&match stem.rsplit_once('_') {
            _ if stem.starts_with('[') => stem.replace('_', ":"),
            Some((host, port)) if port.parse::<u16>().is_ok() => format!("{host}:{port}"),
            _ => stem.to_owned(),
        })
    };
    Ok(home.profile_files(FOLDER)?.iter().filter_map(site).collect())
}

/// Creates the folder, and makes others who change a login wait until the result is dropped.
pub(super) fn lock_folder(home: &Home) -> Result<File, StoreError> {
    let path = home.private_profile_dir(FOLDER)?.join("lock");
    disk::lock(&path).map_err(|cause| StoreError::Io { path, cause })
}

pub(super) fn save(home: &Home, site: &SiteKey, session: &Session) -> Result<PathBuf, AuthError> {
    home.private_profile_dir(FOLDER)?;
    let path = path(home, site);
    let mut session = session.clone();
    session.storage.iter_mut().for_each(Stored::keep_login);
    let write = || disk::replace(&path, &serde_json::to_vec(&session)?);
    write().map_err(|cause| StoreError::Io { path: path.clone(), cause })?;
    Ok(path)
}

fn read(path: &Path) -> std::io::Result<String> {
    File::open(path).and_then(|file| text_file::read_up_to(file, SESSION_MIB))
}

/// Whether a saved session has one of these cookies, with whatever value.
pub(super) fn has_any_of(path: &Path, cookies: &[Cookie]) -> bool {
    let is_given = |saved: &Cookie| cookies.iter().any(|given| given.name == saved.name);
    !cookies.is_empty()
        && SessionFile::open(path).is_ok_and(|file| file.session().cookies.iter().any(is_given))
}

/// A saved session that is in use, to which renewed credentials are written back.
pub(super) struct SessionFile {
    path: PathBuf,
    /// The file's text and its session, as last read or written.
    content: Mutex<(String, Session)>,
    warning: Mutex<Option<String>>,
}

impl SessionFile {
    pub fn open(path: &Path) -> Result<Self, AuthError> {
        let unusable =
            |cause: &str| AuthError::Session { path: path.to_owned(), cause: cause.to_owned() };
        let text = read(path).map_err(|error| unusable(&format!("cannot be read ({error})")))?;
        // The parser's own message could quote a cookie.
        let session = serde_json::from_str(&text).map_err(|_| unusable("is damaged"))?;
        Ok(Self { path: path.to_owned(), content: (text, session).into(), warning: None.into() })
    }

    pub fn session(&self) -> Session {
        lock(&self.content).1.clone()
    }

    /// The session for windows to share, whose renewals are saved in this file.
    pub fn share(self) -> Arc<SharedSession> {
        SharedSession::new(self.session(), Some(Arc::new(self)))
    }

    fn write_back(&self, later: &Session) -> std::io::Result<()> {
        let mut content = lock(&self.content);
        let Some(renewed) = content.1.renewed(later) else { return Ok(()) };
        // The user may have signed in anew, or deleted the file to forget the login.
        if read(&self.path).is_ok_and(|text| text == content.0) {
            let text = serde_json::to_string(&renewed)?;
            disk::replace(&self.path, text.as_bytes())?;
            *content = (text, renewed);
        }
        Ok(())
    }
}

impl SessionStore for SessionFile {
    fn save_renewed(&self, session: &Session) {
        let warning = self.write_back(session).err().map(|error| {
            let path = self.path.display();
            format!("The renewed login could not be saved in {path} ({error}), so you may have to sign in again.")
        });
        if let Some(warning) = &warning {
            tracing::warn!("{warning}");
        }
        *lock(&self.warning) = warning;
    }

    fn warning(&self) -> Option<String> {
        lock(&self.warning).clone()
    }
}

/// Keeps a link to a site's login config, which holds no secret, or removes it.
pub(super) fn note_config(
    home: &Home,
    site: &SiteKey,
    config: Option<&Path>,
) -> Result<(), AuthError> {
    let link = LoginKind::Config.path(home, site);
    let _ = std::fs::remove_file(&link); // Mostly there is none.
    let Some(config) = config else { return Ok(()) };
    home.private_profile_dir(FOLDER)?;
    let linked = config.canonicalize().and_then(|config| std::os::unix::fs::symlink(config, &link));
    Ok(linked.map_err(|cause| StoreError::Io { path: link, cause })?)
}

pub(super) fn expired(path: &Path) -> AuthError {
    AuthError::Session { path: path.to_owned(), cause: "has expired".to_owned() }
}

/// Runs the user's command for saving a new session, and says whether it succeeded.
pub(super) async fn run_relogin(command: &str) -> bool {
    let mut shell = tokio::process::Command::new("/bin/sh");
    shell.args(["-c", command]).stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true);
    shell.status().await.is_ok_and(|status| status.success())
}

/// The login config of a site's last crawl, unless a saved session or a later stored login stands in
/// for it.
pub fn last_config(home: &Home, site: &SiteKey) -> Option<PathBuf> {
    let is_replaced = path(home, site).exists()
        || LoginKind::Password.is_newer_than(LoginKind::Config, home, site);
    if is_replaced { None } else { LoginKind::Config.path(home, site).canonicalize().ok() }
}
