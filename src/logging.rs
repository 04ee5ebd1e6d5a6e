//! pwg's log of its own work: on standard error when asked for, and in a file for background processes.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Mutex;
use std::time::SystemTime;

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::model::printable;
use crate::secrets::{Redactor, Vault};
use crate::store::Home;

/// The variable by which pwg tells a background process of its own which file to log to.
pub const FILE_VARIABLE: &str = "PWG_LOG_FILE";

/// A log file that has grown past this size is replaced when its next process starts.
const MOST_BYTES: u64 = 10 << 20;

/// `PWG_LOG` holds this text, which is no level.
#[derive(Debug, thiserror::Error)]
#[error("PWG_LOG is {0:?}")]
pub struct InvalidLevel(String);

/// Starts the log. `verbose` counts `-v`, which overrides `PWG_LOG`.
pub fn start(verbose: u8) -> Result<(), InvalidLevel> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let file = variable(FILE_VARIABLE).and_then(|path| create(Path::new(&path)).ok());
    let level = match (verbose, variable("PWG_LOG")) {
        (0, Some(level)) => level.parse().map_err(|_| InvalidLevel(level))?,
        (0, None) if file.is_none() => return Ok(()),
        (0 | 1, _) => LevelFilter::INFO,
        _ => LevelFilter::DEBUG,
    };
    let to: Box<dyn Write + Send> = match file {
        Some(file) => Box::new(file),
        None => Box::new(io::stderr()),
    };
    let writer = Mutex::new(Masked { to, redactor: None });
    // Libraries log their arguments, which pwg cannot vouch for.
    let own = Targets::new().with_target(env!("CARGO_PKG_NAME"), level);
    let layer = tracing_subscriber::fmt::layer().with_writer(writer).with_filter(own);
    // A program that uses pwg as a library may have a log of its own already.
    let _ = tracing_subscriber::registry().with(layer).try_init();
    Ok(())
}

fn create(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), crate::disk::create_private)?;
    if path.metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
        std::fs::remove_file(path)?;
    }
    File::options().append(true).create(true).mode(0o600).open(path)
}

/// Writes each event as one line, with secrets masked.
struct Masked {
    to: Box<dyn Write + Send>,
    /// The redactor, and when the registered secrets had last changed as it was loaded. Loading may
    /// have to ask the keyring, so it waits for the first event.
    redactor: Option<(Redactor, Option<SystemTime>)>,
}

impl Write for Masked {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let home = Home::locate().map_err(io::Error::other)?;
        let changed = Vault::changed(home.path());
        if self.redactor.as_ref().is_none_or(|(_, loaded)| *loaded != changed) {
            self.redactor = home.redactor().ok().map(|redactor| (redactor, changed));
        }
        // While the secrets are unknown, nothing is logged.
        if let Some((redactor, _)) = &self.redactor {
            let line = redactor.text(String::from_utf8_lossy(event).trim_end());
            writeln!(self.to, "{}", printable(&line))?;
        }
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.to.flush()
    }
}
