//! Running one line.
//!
//! Each of pwg's commands runs in a process of its own. Ctrl-C then ends it just as it does outside
//! the shell, and nothing that a command opens or sets outlives it.

use std::ops::ControlFlow;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Stdio;

use clap::{Command, CommandFactory, FromArgMatches, Subcommand};
use rustix::process::Signal;

use super::builtin::Builtin;
use super::current::Current;
use super::history::History;
use super::line::Line;
use super::words::{self, Word};
use crate::cli::{Cli, Ui};
use crate::tools::{Exit, Failure, Status};

/// The definitions of pwg's commands and of the shell's own.
pub fn commands() -> Command {
    let about = "Type any of these commands; the word pwg may be left out";
    let mut commands =
        Builtin::augment_subcommands(Cli::command()).about(about).no_binary_name(true);
    commands.build();
    commands
}

/// What lasts from one line to the next.
pub struct Interpreter<'a> {
    pub commands: &'a Command,
    pub current: Current,
    pub history: History,
    /// Whether a person types the lines. Only then are they saved, and may a command read the input.
    pub is_interactive: bool,
    pub ui: &'a Ui,
    pub program: PathBuf,
}

impl Interpreter<'_> {
    /// Runs a line, reports any failure, and says how it ended. Breaks if the shell is to end.
    pub fn run(&mut self, text: &str) -> ControlFlow<(), Exit> {
        self.try_run(text).unwrap_or_else(|failure| ControlFlow::Continue(self.ui.fail(&failure)))
    }

    fn try_run(&mut self, text: &str) -> Result<ControlFlow<(), Exit>, Failure> {
        let words = words::split(text);
        if words.is_empty() {
            return Ok(ControlFlow::Continue(Exit::Success));
        }
        words::check(&words)?;
        let line = Line::read(self.commands, &words);
        let typed: Vec<_> = words.iter().map(|word| word.text.clone()).collect();
        let is_builtin = line.path.first().is_some_and(|name| Builtin::has_subcommand(name));
        if is_builtin || line.path.first() == Some(&"help") {
            return self.run_builtin(text, &line, &words, &typed);
        }
        let filled = self.current.fill(&line, typed)?;
        if Cli::command().no_binary_name(true).try_get_matches_from(&filled).is_ok() {
            self.remember(text, &line, &words);
            self.current.start_session_for(&line)?;
        }
        self.run_command(&filled).map(ControlFlow::Continue)
    }

    fn run_builtin(
        &mut self,
        text: &str,
        line: &Line<'_>,
        words: &[Word<'_>],
        typed: &[String],
    ) -> Result<ControlFlow<(), Exit>, Failure> {
        let parsed = self.commands.clone().try_get_matches_from(typed);
        let builtin = match parsed.and_then(|matches| Builtin::from_arg_matches(&matches)) {
            Ok(builtin) => builtin,
            Err(error) => {
                return Ok(ControlFlow::Continue(crate::cli::runner::refuse(error, false)));
            }
        };
        // A search for a secret, to see that it was not saved, must not save it.
        if !matches!(builtin, Builtin::History { .. } | Builtin::Exit) {
            self.remember(text, line, words);
        }
        let next = builtin.run(&mut self.current, &mut self.history, self.ui)?;
        Ok(next.map_continue(|()| Exit::Success))
    }

    fn remember(&mut self, text: &str, line: &Line<'_>, words: &[Word<'_>]) {
        if self.is_interactive
            && !text.starts_with(' ')
            && let Err(failure) = self.history.save(line, words)
        {
            self.ui.warn(format_args!("this line was not saved: {failure}"));
        }
    }

    fn run_command(&self, args: &[String]) -> Result<Exit, Failure> {
        let status = std::process::Command::new(&self.program)
            .args(args)
            .env_remove("PWG_SESSION") // The current session began as this, and may have been unset.
            .stdin(if self.is_interactive { Stdio::inherit() } else { Stdio::null() })
            .status()
            .map_err(|cause| {
                let program = self.program.display();
                Failure::new(Status::IoError, format!("cannot run {program}: {cause}"))
            })?;
        if status.signal() == Some(Signal::INT.as_raw()) {
            self.ui.notice(""); // The terminal has shown ^C, with no line break.
            return Ok(Exit::Interrupted);
        }
        [Exit::Success, Exit::Failed, Exit::Usage, Exit::Interrupted]
            .into_iter()
            .find(|exit| status.code() == Some(exit.code().into()))
            .ok_or_else(|| {
                Failure::new(Status::InternalError, format!("the command ended with {status}"))
            })
    }
}
