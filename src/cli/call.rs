//! `pwg call`: the command behind every tool of the UTCP manual.

use std::path::PathBuf;

use clap::{Arg, ArgMatches};
use serde_json::Value;

use super::Ui;
use super::tool_command::{Chosen, Style};
use crate::tools::{Access, Context, Exit, Failure, Parameter, Tool};
use crate::utcp;

#[derive(clap::Args)]
#[command(subcommand_value_name = "TOOL", subcommand_help_heading = "Tools")]
pub struct Args {
    #[command(flatten)]
    tool: Chosen<Templated>,
    #[command(flatten)]
    trust: Trust,
}

/// What an operator lets tool callers do.
#[derive(clap::Args)]
pub struct Trust {
    /// Let tool callers name files in this folder (repeats)
    #[arg(long, value_name = "DIR")]
    allow_dir: Vec<PathBuf>,
    /// Let tool callers sign in with this login config (repeats)
    #[arg(long, value_name = "FILE")]
    allow_login: Vec<PathBuf>,
    /// Let tool callers submit forms and upload files, when a call asks for that
    #[arg(long)]
    allow_writes: bool,
}

impl Trust {
    /// The real paths of the allowed login configs.
    fn logins(&self) -> Result<Vec<PathBuf>, Failure> {
        let real = |file: &PathBuf| {
            file.canonicalize().map_err(|cause| Failure::file("read", file, &cause))
        };
        self.allow_login.iter().map(real).collect()
    }

    /// This trust, for the commands of a UTCP manual.
    pub fn permissions(&self) -> Result<utcp::Permissions, Failure> {
        let (folders, logins) = (Access::folders(&self.allow_dir)?, self.logins()?);
        Ok(utcp::Permissions { folders, logins, allow_writes: self.allow_writes })
    }

    /// The context of a tool caller's calls. From here on, messages name arguments and not flags.
    pub fn context(&self) -> Result<Context, Failure> {
        crate::advice::address_tool_callers();
        let context = Context::new(Access::Within(Access::folders(&self.allow_dir)?))?;
        Ok(Context { allow_writes: self.allow_writes, logins: self.logins()?, ..context })
    }
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    args.tool.run(&args.trust.context()?, ui)
}

/// Flags as a call template holds them: all are there, and each has a value.
pub struct Templated;

impl Style for Templated {
    fn offers(_: &Tool) -> bool {
        true
    }

    fn shape(flag: Arg, _: &Parameter) -> Arg {
        flag.value_name("VALUE")
    }

    fn read(flags: &ArgMatches, parameter: &Parameter) -> Result<Option<Value>, Failure> {
        let text = flags.get_one::<String>(&parameter.name);
        text.map_or(Ok(None), |text| utcp::read_argument(parameter, text))
    }
}
