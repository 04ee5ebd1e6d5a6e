//! A subcommand for each tool of the catalogue, with a flag for each of its arguments.

use std::marker::PhantomData;

use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command, FromArgMatches};
use serde_json::{Map, Value};

use super::Ui;
use crate::tools::{Context, Exit, Failure, Parameter, Tool, all_tools, find_tool};

/// Which tools a command offers, and how their arguments are written as flags.
pub trait Style {
    fn offers(tool: &Tool) -> bool;

    /// Finishes a flag that has its name and help.
    fn shape(flag: Arg, parameter: &Parameter) -> Arg;

    /// The argument's value, if it was given.
    fn read(flags: &ArgMatches, parameter: &Parameter) -> Result<Option<Value>, Failure>;
}

/// The tool whose subcommand was typed, and the flags that it was given.
pub struct Chosen<S> {
    tool: &'static Tool,
    flags: ArgMatches,
    style: PhantomData<S>,
}

impl<S: Style> Chosen<S> {
    /// Calls the tool and prints its result.
    pub fn run(&self, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
        let mut arguments = Map::new();
        for parameter in self.tool.parameters() {
            if let Some(value) = S::read(&self.flags, &parameter)? {
                arguments.insert(parameter.name, value);
            }
        }
        let result = self.tool.call(arguments.into(), context)?;
        if self.tool.is_one_line { ui.json_line(&result) } else { ui.json(&result) }?;
        Ok(Exit::Success)
    }
}

impl<S> FromArgMatches for Chosen<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let chosen = matches.subcommand().and_then(|(name, flags)| {
            Some(Self { tool: find_tool(name)?, flags: flags.clone(), style: PhantomData })
        });
        chosen.ok_or_else(|| clap::Error::new(ErrorKind::MissingSubcommand))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|chosen| *self = chosen)
    }
}

impl<S: Style> clap::Args for Chosen<S> {
    fn augment_args(parent: Command) -> Command {
        let tools = all_tools().iter().filter(|tool| S::offers(tool));
        parent.subcommand_required(true).subcommands(tools.map(|tool| {
            let command = Command::new(tool.name).about(tool.summary());
            // Deferred, so that only the tool that is typed has its schema made.
            command.after_long_help(tool.details()).defer(add_flags::<S>)
        }))
    }

    fn augment_args_for_update(parent: Command) -> Command {
        Self::augment_args(parent)
    }
}

fn add_flags<S: Style>(command: Command) -> Command {
    let parameters = find_tool(command.get_name()).map(Tool::parameters).unwrap_or_default();
    command.args(parameters.iter().map(|parameter| {
        let mut help = parameter.description.trim_end_matches('.').to_owned();
        if let Some(default) = parameter.default.as_ref().filter(|value| value.is_number()) {
            help += &format!(" [default: {default}]");
        }
        S::shape(Arg::new(&parameter.name).long(&parameter.flag).help(help), parameter)
    }))
}
