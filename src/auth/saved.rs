//! Sessions on disk, readable by their user alone.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use super::AuthError;
use crate::model::SiteKey;
use crate::page::Session;
use crate::store::{Home, StoreError};
use crate::{disk, text_file};

const FOLDER: &str = "sessions";

/// Several times what browsers let a site keep in cookies and web storage.
const SESSION_MIB: u64 = 128;

pub(super) fn path(home: &Home, site: &SiteKey) -> PathBuf {
    home.profile_path()
        .join(FOLDER)
        .join(format!("{}.json", site.as_str().trim_start_matches("www.").replace(':', "_")))
}

pub(super) fn save(home: &Home, site: &SiteKey, session: &Session) -> Result<PathBuf, AuthError> {
    home.private_profile_dir(FOLDER)?;
    let path = path(home, site);
    let write = || disk::replace(&path, &serde_json::to_vec(session)?);
    write().map_err(|cause| StoreError::Io { path: path.clone(), cause })?;
    Ok(path)
}

pub(super) fn load(path: &Path) -> Result<Session, AuthError> {
    let unusable =
        |cause: &str| AuthError::Session { path: path.to_owned(), cause: cause.to_owned() };
    let text = File::open(path).and_then(|file| text_file::read_up_to(file, SESSION_MIB));
    let text = text.map_err(|error| unusable(&format!("cannot be read ({error})")))?;
    // The parser's own message could quote a cookie.
    serde_json::from_str(&text).map_err(|_| unusable("is damaged"))
}

/// Keeps a link to a site's login config, which holds no secret, or removes it.
pub(super) fn note_config(
    home: &Home,
    site: &SiteKey,
    config: Option<&Path>,
) -> Result<(), AuthError> {
    let link = path(home, site).with_extension("config");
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

/// The login config of a site's last crawl, unless a saved session stands in for it.
pub fn last_config(home: &Home, site: &SiteKey) -> Option<PathBuf> {
    let session = path(home, site);
    if session.exists() { None } else { session.with_extension("config").canonicalize().ok() }
}
