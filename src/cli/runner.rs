//! From the program's arguments to its exit code.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use super::{Cli, Ui};
use crate::compat;
use crate::model::{Profile, hide_login};
use crate::tools::{Exit, Failure, JOB_COMMAND};

/// The commands that print JSON without being asked.
const JSON_COMMANDS: [&str; 4] = ["query", "call", "call-site", JOB_COMMAND];

/// Runs the `pwg` command line. The first argument is the program's name.
pub fn run_cli(args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let mut args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    if args.len() == 1 {
        args.push("--help".into());
    }
    let command = args.iter().skip(1).find(|arg| !arg.as_encoded_bytes().starts_with(b"-"));
    let always_json = command.is_some_and(|name| JSON_COMMANDS.iter().any(|c| name == c));
    let parsed = Cli::command()
        .try_get_matches_from(&args)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let exit = match parsed {
        Ok((cli, matches)) => {
            let ui = Ui::new(always_json || is_set(&matches, "json"), is_set(&matches, "quiet"));
            // The tools of `query` and `call` read their own `brief`.
            let ui = ui.brief(!always_json && is_set(&matches, "brief"));
            let logging = crate::logging::start(cli.log_level).map_err(|error| {
                Failure::usage(error).hint("Set it to off, error, warn, info, debug or trace.")
            });
            let flags = innermost(&matches);
            compat::flags::notices(flags).iter().for_each(|notice| ui.notice(notice));
            // `query` and `call` have a flag of that name too, which their tool reads as text.
            let profile = flags.try_get_one::<Profile>("profile").ok().flatten();
            let profile = profile.cloned().unwrap_or_default();
            let done = logging.and_then(|()| cli.command.run(profile.clone(), &ui));
            done.unwrap_or_else(|failure| ui.fail(&failure.in_profile(&profile)))
        }
        Err(error) => refuse(error, always_json || args.iter().any(|arg| arg == "--json")),
    };
    ExitCode::from(exit.code())
}

/// The flags of the subcommand that runs.
fn innermost(matches: &ArgMatches) -> &ArgMatches {
    matches.subcommand().map_or(matches, |(_, inner)| innermost(inner))
}

/// Whether the command or one of its subcommands was given a switch.
fn is_set(matches: &ArgMatches, switch: &str) -> bool {
    matches!(matches.try_get_one(switch), Ok(Some(true)))
        || matches.subcommand().is_some_and(|(_, inner)| is_set(inner, switch))
}

/// Prints what the parser has to say: help, the version or a usage error.
pub(super) fn refuse(mut error: clap::Error, json: bool) -> Exit {
    for kind in [ContextKind::InvalidValue, ContextKind::InvalidArg, ContextKind::InvalidSubcommand]
    {
        if let Some(ContextValue::String(typed)) = error.get(kind) {
            error.insert(kind, ContextValue::String(hide_login(typed)));
        }
    }
    if json && error.use_stderr() {
        return Ui::new(true, false).fail(&usage_failure(&error));
    }
    let _ = error.print(); // A closed pipe ends the program quietly.
    if error.use_stderr() { Exit::Usage } else { Exit::Success }
}

/// The parser's paragraphs are the cause, then any tips and the usage line.
fn usage_failure(error: &clap::Error) -> Failure {
    let text = error.to_string();
    let mut paragraphs =
        text.split("\n\n").map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
    let cause = paragraphs.next().unwrap_or_default();
    let advice: Vec<_> =
        paragraphs.map(|part| format!("{}.", part.trim_end_matches('.'))).collect();
    Failure::usage(cause.trim_start_matches("error: ")).hint(advice.join(" "))
}
