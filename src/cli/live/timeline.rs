//! `pwg session timeline`, `replay` and `export`.

use crate::cli::Ui;
use crate::cli::show::live as show;
use crate::live::timeline::{Format, input_variable};
use crate::store::Home;
use crate::tools::timeline::TimelineSource;
use crate::tools::{Access, Context, Exit, Failure, FileArg};

#[derive(clap::Subcommand)]
pub enum Op {
    /// List the actions that a session has performed
    Timeline {
        #[command(flatten)]
        steps: Steps,
        /// Then begin a new timeline
        #[arg(long, conflicts_with_all = ["file", "from"])]
        clear: bool,
    },
    /// Perform a timeline's steps again, and say where the site differs
    Replay {
        #[command(flatten)]
        steps: Steps,
        /// Also run the steps that write; the session must allow writes too
        #[arg(long)]
        allow_writes: bool,
        /// A value that was not kept, such as a password [default: the variable PWG_INPUT_NAME]
        #[arg(long = "input", value_name = "NAME=VALUE")]
        inputs: Vec<String>,
    },
    /// Save a timeline, or turn it into a flow, a Playwright test or a HAR file
    Export {
        #[command(flatten)]
        steps: Steps,
        /// What to write
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        /// The file to write [default: stdout]
        #[arg(long, short, value_name = "FILE")]
        out: Option<FileArg>,
        /// Leave out the steps that the format cannot express, and name them
        #[arg(long)]
        partial: bool,
    },
}

/// The arguments that choose steps.
#[derive(clap::Args)]
pub struct Steps {
    /// A saved timeline, in place of the session's own
    file: Option<FileArg>,
    /// Begin at this step
    #[arg(long, value_name = "STEP")]
    from: Option<usize>,
}

pub fn run(
    op: Op,
    session: Option<&str>,
    json: bool,
    home: &Home,
    ui: &Ui,
) -> Result<Exit, Failure> {
    let context = &Context::at(home.clone(), Access::Anywhere);
    let source = |Steps { file, from }| TimelineSource { context, session, file, from };
    match op {
        Op::Timeline { steps, clear } => ui.answer(&source(steps).list(clear)?, show::timeline),
        Op::Replay { steps, allow_writes, inputs } => {
            // The error does not repeat the argument, which may be a password.
            let given: Option<Vec<_>> = inputs.iter().map(|input| input.split_once('=')).collect();
            let given = given.ok_or_else(|| Failure::usage("write each --input as NAME=VALUE"))?;
            let input = |name: &str| {
                let value = given.iter().rfind(|(own, _)| *own == name).map(|(_, value)| *value);
                value.map(str::to_owned).or_else(|| std::env::var(input_variable(name)).ok())
            };
            ui.answer(&source(steps).replay(allow_writes, &input)?, show::replayed)
        }
        Op::Export { steps, format, out, partial } => {
            let report = source(steps).export(format, partial, out.as_ref())?;
            let Some(document) = report.document.as_ref().filter(|_| !json) else {
                return ui.answer(&report, show::exported);
            };
            report.omitted.iter().chain(&report.cut).for_each(|line| ui.warn(line));
            report.notes.iter().for_each(|note| ui.notice(note));
            ui.document(|out| Ok(out.write_all(document.as_bytes())))?;
            Ok(Exit::Success)
        }
    }
}
