//! Where sessions listen: in a folder that only the user can enter.

use std::fs::File;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tokio::net::{UnixListener, UnixStream};

use super::{Fault, LiveError};
use crate::disk;
use crate::model::digest;
use crate::store::Home;

const FOLDER: &str = "live";

/// The longest socket path on macOS, which has the lowest limit.
const LONGEST_PATH: usize = 103;

/// A session's name and files.
pub struct Socket {
    pub name: String,
    pub path: PathBuf,
    lock: PathBuf,
}

impl Socket {
    pub fn of(home: &Home, name: &str) -> Result<Self, LiveError> {
        Self::within(home, FOLDER, name)
    }

    /// A socket in another part of the data folder than the sessions'.
    pub(super) fn within(home: &Home, folder: &str, name: &str) -> Result<Self, LiveError> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
        if name.is_empty() || name.len() > 40 || !name.chars().all(is_plain) {
            return Err(Fault::Usage
                .because(format!("\"{name}\" cannot name a session"))
                .hint("Use up to 40 letters, digits, - and _."));
        }
        let folder = private(std::path::absolute(home.private_dir(folder)?)?)?;
        let (mut path, lock) =
            (folder.join(format!("{name}.sock")), folder.join(format!("{name}.lock")));
        if path.as_os_str().len() > LONGEST_PATH {
            let short =
                private(format!("/tmp/pwg-{}", rustix::process::geteuid().as_raw()).into())?;
            path = short.join(format!("{:016x}.sock", digest([path.to_string_lossy()])));
        }
        Ok(Self { name: name.to_owned(), path, lock })
    }

    /// The names of the sessions that have run in a data folder, sorted.
    pub fn names(home: &Home) -> Vec<String> {
        Self::names_within(home, FOLDER)
    }

    pub(super) fn names_within(home: &Home, folder: &str) -> Vec<String> {
        let files = std::fs::read_dir(home.path().join(folder)).into_iter().flatten().flatten();
        let name =
            |file: &Path| Some(file.file_name()?.to_str()?.strip_suffix(".lock")?.to_owned());
        let mut names: Vec<_> = files.filter_map(|file| name(&file.path())).collect();
        names.sort();
        names
    }

    /// Listens, for as long as the lock that comes with the listener is held.
    pub fn listen(&self) -> Result<(UnixListener, File), LiveError> {
        let claim = self.claim()?;
        let _ = std::fs::remove_file(&self.path); // Only a process that was killed leaves one.
        let listener = UnixListener::bind(&self.path)?;
        std::fs::set_permissions(&self.path, std::fs::Permissions::from_mode(0o600))?;
        Ok((listener, claim))
    }

    /// Removes its files, for a name that is not used again.
    pub fn remove(&self) {
        for file in [&self.path, &self.lock] {
            let _ = std::fs::remove_file(file); // Another process may have been first.
        }
    }

    /// Locks the session's name until the result is dropped or the process ends in any way.
    pub fn claim(&self) -> Result<File, LiveError> {
        disk::try_lock(&self.lock)?.ok_or_else(|| {
            Fault::Running
                .because(format!("the session {} is running already", self.name))
                .hint("Use it, stop it with `pwg session stop`, or give the new one another name.")
        })
    }
}

/// The next connection from a process of this user.
pub async fn accept_own(listener: &UnixListener) -> UnixStream {
    let user = rustix::process::geteuid().as_raw();
    loop {
        match listener.accept().await {
            Ok((stream, _)) if stream.peer_cred().is_ok_and(|it| it.uid() == user) => {
                return stream;
            }
            Ok(_) => {}
            // Out of descriptors, for now.
            Err(_) => tokio::time::sleep(std::time::Duration::from_millis(200)).await,
        }
    }
}

/// Makes a folder if need be, and checks that nobody else can use it.
fn private(folder: PathBuf) -> Result<PathBuf, LiveError> {
    disk::create_private(&folder)?;
    let found = folder.symlink_metadata()?;
    if found.is_dir()
        && found.uid() == rustix::process::geteuid().as_raw()
        && found.mode() & 0o077 == 0
    {
        return Ok(folder);
    }
    Err(Fault::Forbidden
        .because(format!("{} is not a folder that only you can use", folder.display()))
        .hint("Remove it, or set its mode to 700."))
}
