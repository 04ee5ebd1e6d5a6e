//! A program that cannot outlive pwg.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use command_fds::{CommandFdExt, FdMapping};
use tempfile::TempDir;

/// The watchdog's shell script. It waits until its input closes, which happens however pwg ends,
/// then kills the process group that it was given and removes the folder. It tries the removal
/// twice because a dying browser can still be writing there.
const WATCHDOG: &str = r#"trap '' INT TERM HUP; read -r group; read -r _
[ -z "$group" ] || kill -s KILL -- "-$group"
rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }"#;

/// A program in a process group of its own, with a scratch folder. Both go when this is dropped or
/// pwg is killed.
///
/// A watchdog does this rather than `PR_SET_PDEATHSIG`, which only Linux has and which would reach
/// only the shell script that distributions put in front of a browser.
pub struct Supervised {
    program: Child,
    watchdog: Child,
    folder: TempDir,
}

impl Supervised {
    /// Starts the command that `make` builds for the scratch folder.
    ///
    /// The watchdog keeps `lifelines` open until the program is dead. A browser that sees its
    /// debugging pipe close lifts the guard and lets its pages send what they like.
    pub fn start(
        make: impl FnOnce(&Path) -> io::Result<Command>,
        lifelines: Vec<OwnedFd>,
    ) -> io::Result<Self> {
        let folder = TempDir::with_prefix("pwg-browser-")?;
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", WATCHDOG, "pwg-watchdog"]).arg(folder.path()).process_group(0);
        watchdog.env_clear().env("PATH", "/usr/bin:/bin");
        watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut watchdog = pass_descriptors(&mut watchdog, lifelines)?.spawn()?;

        let log = std::fs::File::create(folder.path().join("stderr"))?;
        let mut command = make(folder.path())?;
        command.process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
        for secret in ["PWG_PASSWORD", "PWG_HTTP_PASSWORD", "PWG_TOTP_SEED", "NEO4J_PASSWORD"] {
            command.env_remove(secret);
        }
        let program = command.spawn().inspect_err(|_| drop(watchdog.wait()))?;
        if let Some(input) = &mut watchdog.stdin {
            io::Write::write_all(input, format!("{}\n", program.id()).as_bytes())?;
        }
        Ok(Self { program, watchdog, folder })
    }

    /// The program's last error message.
    pub fn last_words(&self) -> Option<String> {
        let log = std::fs::read(self.folder.path().join("stderr")).ok()?;
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let telling =
            lines.iter().find(|line| line.contains("FATAL") || line.contains("Missing X"));
        telling.or(lines.last()).map(|line| line.chars().take(300).collect())
    }
}

/// Gives a command these descriptors as its 3, 4 and so on.
pub fn pass_descriptors(
    command: &mut Command,
    descriptors: Vec<OwnedFd>,
) -> io::Result<&mut Command> {
    let mappings = descriptors.into_iter().zip(3..);
    let mappings = mappings.map(|(parent_fd, child_fd)| FdMapping { parent_fd, child_fd });
    command.fd_mappings(mappings.collect()).map_err(io::Error::other)
}

impl Drop for Supervised {
    fn drop(&mut self) {
        // Waiting closes the watchdog's input. Nothing more can be done if any of this fails.
        let _ = self.watchdog.wait();
        let _ = self.program.kill();
        let _ = self.program.wait();
    }
}
