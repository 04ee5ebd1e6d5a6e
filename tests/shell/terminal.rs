//! `pwg shell` in a pseudo-terminal.

use std::io::{Read, Write};
use std::process::Stdio;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::{Running, Sandbox};

/// The line editor turns bracketed paste on when it begins to read, and off when a line is entered.
const READING: &str = "\x1b[?2004h";
const ENTERED: &str = "\x1b[?2004l";

const RELAY: &str =
    "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

pub struct Terminal {
    process: Running,
    output: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Terminal {
    pub fn open(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let mut command = sandbox.program("python3");
        command.args(["-c", RELAY, "pwg", "shell"]).args(flags);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stdout, (sender, output)) = (child.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = stdout.read(&mut chunk) {
                let _ = sender.send(chunk[..length].to_vec());
            }
        });
        let mut terminal = Self { process: Running(child), output, unread: Vec::new() };
        terminal.until_prompt();
        terminal
    }

    pub fn press(&mut self, keys: &str) {
        self.process.0.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    /// Waits for a text, and gives what was shown before it.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        loop {
            if let Some(at) = self.unread.windows(text.len()).position(|it| it == text.as_bytes()) {
                let read: Vec<_> = self.unread.drain(..at + text.len()).collect();
                return String::from_utf8_lossy(&read[..at]).into_owned();
            }
            let Ok(chunk) = self.output.recv_timeout(Duration::from_secs(60)) else {
                panic!("{text:?} is not in {:?}", String::from_utf8_lossy(&self.unread));
            };
            self.unread.extend(chunk);
        }
    }

    #[track_caller]
    pub fn until_prompt(&mut self) -> String {
        self.until(READING)
    }

    /// Presses keys and Enter, and gives what the command prints.
    #[track_caller]
    pub fn run(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.until(ENTERED);
        self.until_prompt()
    }

    #[track_caller]
    pub fn says(&mut self, keys: &str, expected: &str) {
        let printed = self.run(keys);
        assert!(printed.contains(expected), "{keys:?} did not print {expected:?}:\n{printed}");
    }

    /// Presses keys and Ctrl-C, and gives what the editor showed.
    #[track_caller]
    pub fn shows(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\x03"));
        self.until_prompt()
    }

    /// Presses Ctrl-D, and gives the exit code.
    pub fn close(mut self) -> Option<i32> {
        self.press("\x04");
        self.process.0.wait().unwrap().code()
    }
}
