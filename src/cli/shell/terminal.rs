//! The prompt, for a person at a terminal.

use std::cell::RefCell;
use std::ops::ControlFlow;

use rustyline::error::ReadlineError;
use rustyline::{Behavior, CompletionType, Config, Editor};
use tokio::signal::unix::{SignalKind, signal};

use super::completion::Completion;
use super::interpreter::Interpreter;
use crate::tools::{Exit, Failure, Status, block_on};

/// Reads and runs lines until `exit` or Ctrl-D.
pub fn run(mut shell: Interpreter<'_>) -> Result<Exit, Failure> {
    survive_interrupts()?;
    let saved = shell.history.load().unwrap_or_else(|failure| {
        shell.ui.warn(format_args!("{failure}; `history --clear` starts a new one"));
        Default::default()
    });
    let config = Config::builder()
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .behavior(Behavior::PreferTerm) // Keeps the prompt out of redirected output.
        .build();
    let mut editor = Editor::with_history(config, saved).map_err(unusable)?;
    shell.ui.notice(
        "Tab completes, Ctrl-R searches earlier lines, `help` lists commands, and Ctrl-D leaves.",
    );
    loop {
        if shell.history.take_cleared() {
            editor.clear_history().map_err(unusable)?;
        }
        let (commands, current) = (shell.commands, shell.current.clone());
        editor.set_helper(Some(Completion { commands, current, notes: RefCell::default() }));
        let entered = editor.readline(&shell.current.prompt());
        for note in editor.helper().map(|helper| helper.notes.take()).unwrap_or_default() {
            shell.ui.notice(format_args!("note: {note}"));
        }
        let text = match entered {
            Ok(text) => text,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(Exit::Success),
            Err(ReadlineError::Io(cause)) if cause.kind() == std::io::ErrorKind::InvalidData => {
                shell.ui.warn("the line was dropped, because it is not UTF-8");
                continue;
            }
            Err(error) => return Err(unusable(error)),
        };
        // Pasted text can hold several lines.
        let mut lines = text.lines().filter(|line| !line.trim().is_empty()).peekable();
        while let Some(line) = lines.next() {
            if !line.starts_with(' ') {
                // The editor's copy is only in memory, so that Up brings a line back whole.
                editor.add_history_entry(line).map_err(unusable)?;
            }
            match shell.run(line) {
                ControlFlow::Break(()) => return Ok(Exit::Success),
                ControlFlow::Continue(exit) if exit != Exit::Success && lines.peek().is_some() => {
                    shell.ui.notice("The rest of the pasted lines were not run.");
                    break;
                }
                ControlFlow::Continue(_) => {}
            }
        }
    }
}

/// Catches Ctrl-C and Ctrl-\ for the rest of this process, since tokio never removes a handler. A
/// child starts with the default handlers, so the keys still end a command.
fn survive_interrupts() -> Result<(), Failure> {
    let kinds = [SignalKind::interrupt(), SignalKind::quit()];
    block_on(async { kinds.into_iter().try_for_each(|kind| signal(kind).map(drop)) })?
        .map_err(unusable)
}

fn unusable(cause: impl std::fmt::Display) -> Failure {
    Failure::new(Status::IoError, format!("cannot use the terminal: {cause}"))
}
