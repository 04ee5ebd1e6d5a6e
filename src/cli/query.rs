//! `pwg query`: the query tools for a person or their script, answering in JSON.

use clap::{Arg, ArgAction, ArgMatches};
use serde_json::{Value, json};

use super::Ui;
use super::call::Templated;
use super::tool_command::{Chosen, Style};
use crate::tools::{Access, Context, Exit, Failure, Group, Kind, Parameter, Tool};

#[derive(clap::Args)]
#[command(subcommand_value_name = "OP", subcommand_help_heading = "Ops")]
pub struct Args {
    #[command(flatten)]
    op: Chosen<Typed>,
    /// No effect: the answer is always JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    args.op.run(&Context::new(Access::Anywhere)?, ui)
}

/// Flags as people type them: a switch stands alone, and a list repeats its flag.
struct Typed;

impl Style for Typed {
    fn offers(tool: &Tool) -> bool {
        tool.group == Group::Query
    }

    fn shape(flag: Arg, parameter: &Parameter) -> Arg {
        let valued = |flag: Arg, name: &str| flag.value_name(name.to_uppercase());
        let flag = flag.required(parameter.required);
        match parameter.kind {
            Kind::Switch => flag.action(ArgAction::SetTrue),
            Kind::Text => valued(flag, &parameter.flag),
            Kind::List => valued(flag, &parameter.flag).action(ArgAction::Append),
            Kind::Count | Kind::Number => valued(flag, "n"),
            Kind::Map => valued(flag, "json"),
        }
    }

    fn read(flags: &ArgMatches, parameter: &Parameter) -> Result<Option<Value>, Failure> {
        let name = &parameter.name;
        Ok(match parameter.kind {
            Kind::Switch => flags.get_flag(name).then_some(json!(true)),
            Kind::Text => flags.get_one::<String>(name).map(|text| json!(text)),
            Kind::List => flags.get_many::<String>(name).map(|texts| texts.cloned().collect()),
            Kind::Count | Kind::Number | Kind::Map => Templated::read(flags, parameter)?,
        })
    }
}
