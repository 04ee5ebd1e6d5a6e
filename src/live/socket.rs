//! Where sessions listen: in a folder that only the user can enter.

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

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
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
        if name.is_empty() || name.len() > 40 || !name.chars().all(is_plain) {
            return Err(Fault::Usage
                .because(format!("\"{name}\" cannot name a session"))
                .hint("Use up to 40 letters, digits, - and _."));
        }
        let folder = private(std::path::absolute(home.private_dir(FOLDER)?)?)?;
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
        let files = std::fs::read_dir(home.path().join(FOLDER)).into_iter().flatten().flatten();
        let name =
            |file: &Path| Some(file.file_name()?.to_str()?.strip_suffix(".lock")?.to_owned());
        let mut names: Vec<_> = files.filter_map(|file| name(&file.path())).collect();
        names.sort();
        names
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
