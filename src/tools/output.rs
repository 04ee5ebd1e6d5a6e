//! Writing the files that a person asks for.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Failure;

/// `BASE` with an extension added. Its folder is made now, so that a bad path is found before the
/// crawl and not after it.
pub fn output_path(base: &Path, extension: &str) -> Result<PathBuf, Failure> {
    let mut path = base.as_os_str().to_owned();
    path.push(format!(".{extension}"));
    let path = PathBuf::from(path);
    let folder = path.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder)
        .map_err(|cause| Failure::file("make the folder of", &path, &cause))?;
    Ok(path)
}

/// Writes a file, which takes the place of an earlier one only once it is whole.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<io::Result<()>, Failure>,
) -> Result<(), Failure> {
    let failed = |cause| Failure::file("write", path, &cause);
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out)?.and_then(|()| out.flush()).map_err(failed)
    };
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return fill(&File::create(path).map_err(failed)?); // A pipe or a device.
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder).map_err(failed)?;
    let permissions = earlier.map_or(Permissions::from_mode(0o666), |file| file.permissions());
    let draft =
        tempfile::Builder::new().permissions(permissions).tempfile_in(folder).map_err(failed)?;
    fill(draft.as_file())?;
    draft.persist(&target).map(drop).map_err(|error| failed(error.error))
}

/// Writes a text file in the same way.
pub fn write_file(path: &Path, text: &str) -> Result<(), Failure> {
    replace(path, |out| Ok(out.write_all(text.as_bytes())))
}
