//! `pwg shell`: commands from a prompt or a pipe. `docs/shell.md` describes it.
//!
//! `words` splits a line, and `line` matches the words to clap's definitions. `current`, `history`
//! and `completion` all work from that, so a new command needs no code here.

mod builtin;
mod candidates;
mod completion;
mod current;
mod history;
mod interpreter;
mod line;
mod terminal;
mod words;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use self::current::Current;
use self::history::History;
use self::interpreter::Interpreter;
use super::Ui;
use crate::store::Home;
use crate::text_file;
use crate::tools::{Exit, Failure, Status};

#[derive(clap::Args)]
pub struct Args {
    /// Begin with this as the current site
    #[arg(long)]
    host: Option<String>,
    /// Begin with this as the current session
    #[arg(long, env = "PWG_SESSION", value_name = "NAME")]
    session: Option<String>,
    /// With piped lines, run the rest after one has failed
    #[arg(long)]
    keep_going: bool,
}

pub fn run(args: Args, home: Home, ui: &Ui) -> Result<Exit, Failure> {
    let mut current = Current { home: home.clone(), site: None, session: None };
    args.host.map(|host| current.set_site(&host, ui)).transpose()?;
    args.session.map(|name| current.set_session(name)).transpose()?;
    let program = std::env::current_exe().map_err(|cause| {
        Failure::new(Status::IoError, format!("cannot find pwg's own program: {cause}"))
    })?;
    let shell = Interpreter {
        commands: &interpreter::commands(),
        current,
        history: History::new(home),
        is_interactive: io::stdin().is_terminal(),
        ui,
        program,
    };
    if shell.is_interactive { terminal::run(shell) } else { run_piped(shell, args.keep_going) }
}

/// Runs each line as it arrives, and ends as the first line that failed did.
fn run_piped(mut shell: Interpreter<'_>, keep_going: bool) -> Result<Exit, Failure> {
    let mut first_failure = None;
    for (number, text) in (1_u64..).zip(piped_lines()) {
        let text = text.map_err(|cause| {
            Failure::new(
                Status::IoError,
                format!("cannot read the input from line {number} on: {cause}"),
            )
        })?;
        let ControlFlow::Continue(exit) = shell.run(&text) else { break };
        if exit != Exit::Success {
            first_failure.get_or_insert(exit);
            let ended = format!("Line {number} ended with code {}", exit.code());
            if !keep_going || exit == Exit::Interrupted {
                shell.ui.notice(format_args!("{ended}, so no later line was run."));
                break;
            }
            shell.ui.notice(format_args!("{ended}."));
        }
    }
    Ok(first_failure.unwrap_or(Exit::Success))
}

/// The lines of the input. UTF-16 is read whole, so one read can give several.
fn piped_lines() -> impl Iterator<Item = io::Result<String>> {
    let reads = std::iter::repeat_with(|| text_file::read_line(io::stdin().lock()));
    reads.take_while(|read| !read.as_ref().is_ok_and(String::is_empty)).flat_map(
        |read| match read {
            Ok(text) => text.lines().map(|line| Ok(line.to_owned())).collect(),
            Err(cause) => vec![Err(cause)],
        },
    )
}
