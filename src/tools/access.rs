//! Which files a caller may name.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Failure, Status};

/// A file named in a tool's arguments. Only [`Access::admit`] turns it into a path.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, description = "")]
pub struct FileArg(PathBuf);

impl From<OsString> for FileArg {
    fn from(path: OsString) -> Self {
        Self(path.into())
    }
}

impl From<PathBuf> for FileArg {
    fn from(path: PathBuf) -> Self {
        Self(path)
    }
}

impl FileArg {
    /// Whether this name is `real`, is the last components of it, or resolves to it.
    pub fn names(&self, real: &Path) -> bool {
        let is_end = self.0.file_name().is_some() && real.ends_with(&self.0);
        is_end || self.0.canonicalize().is_ok_and(|own| own == real)
    }

    /// The same name, ending in `.json`.
    pub fn ending_in_json(mut self) -> Self {
        if self.0.extension().is_none_or(|extension| extension != "json") {
            self.0.as_mut_os_string().push(".json");
        }
        self
    }
}

/// How far the caller is trusted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Access {
    /// A person at their own command line.
    Anywhere,
    /// A tool caller, held to the operator's folders. Relative names start at the first.
    Within(Vec<PathBuf>),
}

impl Access {
    /// The real paths of the folders that an operator allows.
    pub fn folders(named: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
        let real = |folder: &PathBuf| {
            folder.canonicalize().ok().filter(|real| real.is_dir()).ok_or_else(|| {
                Failure::usage(format!("{} is not a folder", folder.display()))
                    .hint("Give --allow-dir a folder that exists.")
            })
        };
        named.iter().map(real).collect()
    }

    /// The path of a folder that the caller may write in. It need not exist yet.
    pub fn admit_folder(&self, named: &FileArg) -> Result<PathBuf, Failure> {
        let inside = self.admit(&FileArg(named.0.join(".pwg")));
        let folder = inside.ok().and_then(|inside| Some(inside.parent()?.to_owned()));
        folder.map_or_else(|| self.admit(named), Ok)
    }

    /// As [`Self::admit_folder`], but a tool caller cannot name one that is hidden, or is in a hidden one.
    pub fn admit_visible_folder(&self, named: &FileArg) -> Result<PathBuf, Failure> {
        let path = self.admit_folder(named)?;
        let Self::Within(folders) = self else { return Ok(path) };
        let is_visible =
            |below: &Path| below.iter().all(|it| !it.to_string_lossy().starts_with('.'));
        if folders.iter().any(|folder| path.strip_prefix(folder).is_ok_and(is_visible)) {
            return Ok(path);
        }
        Err(Failure::new(Status::Forbidden, format!("{} is hidden", named.0.display()))
            .hint("The operator can allow that very folder with --allow-dir."))
    }

    /// The path of a file that the caller may read or write. It need not exist yet.
    pub fn admit(&self, FileArg(named): &FileArg) -> Result<PathBuf, Failure> {
        let Self::Within(folders) = self else { return Ok(named.clone()) };
        let real = folders.first().and_then(|first| real_path(&first.join(named)));
        // One answer for every refusal, so that it tells nothing of what lies outside.
        real.filter(|real| folders.iter().any(|folder| real.starts_with(folder))).ok_or_else(|| {
            let name = named.display().to_string();
            Failure::new(Status::Forbidden, format!("{name} is not in a folder that tools may use"))
                .hint("The operator can allow a folder with --allow-dir.")
                .with("path", name)
        })
    }
}

/// A path with its links and `..` resolved, if it is a file or could become one.
fn real_path(path: &Path) -> Option<PathBuf> {
    if path.symlink_metadata().is_ok() {
        return path.canonicalize().ok().filter(|real| real.is_file());
    }
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn only_files_that_really_lie_inside_are_admitted() {
        let temporary = tempfile::tempdir().unwrap();
        let top = temporary.path().canonicalize().unwrap();
        let inside = top.join("in");
        for folder in [&inside, &top.join("in-too")] {
            std::fs::create_dir(folder).unwrap();
            std::fs::write(folder.join("a.json"), "").unwrap();
        }
        symlink(top.join("in-too"), inside.join("link")).unwrap();
        symlink(top.join("absent"), inside.join("dangling")).unwrap();
        let admit = |access: &Access, name: &str| access.admit(&FileArg(name.into())).ok();

        let access = Access::Within(vec![inside.clone()]);
        assert_eq!(admit(&access, "a.json"), Some(inside.join("a.json")));
        assert_eq!(admit(&access, "../in/new.json"), Some(inside.join("new.json")));
        for name in ["../in-too/a.json", "link/a.json", "link/new", "dangling", "x/../..", ""] {
            assert_eq!(admit(&access, name), None, "{name}");
        }
        assert_eq!(admit(&Access::Within(vec![]), inside.join("a.json").to_str().unwrap()), None);
    }
}
