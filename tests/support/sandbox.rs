//! Running the binary with a home, a working folder and an environment of its own.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A temporary folder that is the working folder, with `PWG_HOME` at `home` inside it.
pub struct Sandbox {
    folder: TempDir,
    env: Vec<(String, OsString)>,
}

impl Sandbox {
    pub fn new() -> Self {
        let mut sandbox = Self { folder: TempDir::with_prefix("pwg-").unwrap(), env: Vec::new() };
        let binaries = Path::new(env!("CARGO_BIN_EXE_pwg")).parent().unwrap().to_owned();
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::iter::once(binaries).chain(std::env::split_paths(&inherited));
        sandbox.set_env("PATH", std::env::join_paths(path).unwrap());
        sandbox.set_env("HOME", sandbox.path(""));
        sandbox.set_env("PWG_HOME", sandbox.path("home"));
        sandbox.set_env("HF_HUB_OFFLINE", "1"); // Or each first crawl would fetch the model.
        for name in ["PWG_BROWSER", "PWG_GECKODRIVER"] {
            if let Some(program) = std::env::var_os(name) {
                sandbox.set_env(name, program);
            }
        }
        sandbox
    }

    /// A sandbox that holds one site, `nursery.test`, as a cache file of the original's.
    pub fn with_nursery() -> Self {
        let sandbox = Self::new();
        let graph = std::fs::read(super::repo("fixtures/graphs/nursery.json")).unwrap();
        sandbox.write("home/caches/nursery.test.json", graph);
        sandbox
    }

    /// Sets a variable for every later command.
    pub fn set_env(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.push((name.to_owned(), value.into()));
    }

    /// A path inside the sandbox.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file inside the sandbox, making its folders.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// The text of a file inside the sandbox.
    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Any program, set to run inside the sandbox.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).stdin(Stdio::null());
        command.env_clear().envs(self.env.iter().cloned());
        command
    }

    /// `pwg`, not yet started.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_pwg"));
        command.args(args);
        command
    }

    /// Runs `pwg` to its end.
    pub fn run(&self, args: &[&str]) -> Output {
        self.finish(&mut self.command(args))
    }

    /// Runs `pwg` at a terminal where these lines are typed, and returns what the terminal shows.
    pub fn run_at_terminal(&self, args: &[&str], lines: &[&str]) -> String {
        let typed = std::fs::File::open(self.write("typed", lines.join("\n") + "\n")).unwrap();
        let mut terminal = self.program("python3");
        terminal.args([
            "-c",
            "import pty, sys; pty.spawn(sys.argv[1:])",
            env!("CARGO_BIN_EXE_pwg"),
        ]);
        self.finish(terminal.args(args).stdin(typed)).stdout
    }

    /// Runs a command made by [`Self::command`] or [`Self::program`] to its end.
    pub fn finish(&self, command: &mut Command) -> Output {
        let output = command.output().unwrap();
        Output {
            code: output.status.code().expect("a signal ended the program"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            sandbox: self.folder.path().display().to_string(),
        }
    }
}

/// What a run left. It displays as a snapshot, with `$SANDBOX` for the temporary folder.
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    sandbox: String,
}

impl Output {
    /// Asserts that the exit code is 0.
    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.code, 0, "{self}");
        self
    }

    /// Asserts that stdout is one JSON value and stderr is empty.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.stderr, "", "{self}");
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{self}"))
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.stdout.replace(&self.sandbox, "$SANDBOX"))?;
        if !self.stderr.is_empty() {
            write!(f, "[stderr]\n{}", self.stderr.replace(&self.sandbox, "$SANDBOX"))?;
        }
        if self.code != 0 {
            write!(f, "[exit {}]", self.code)?;
        }
        Ok(())
    }
}

/// A started process that is ended when this is dropped.
pub struct Running(pub Child);

impl Running {
    /// The next line of its stdout, which must be piped. It must print no more until asked to.
    pub fn read_line(&mut self) -> String {
        let mut line = String::new();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(!line.is_empty(), "the process ended");
        line
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
