//! The flags that many commands have, and that `runner` reads for them all.

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, value_parser};

use crate::model::Profile;

/// A flag that is listed after the command's own, under no heading.
fn common(name: &'static str, order: usize, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).help_heading(None::<&str>).display_order(order)
}

/// `--profile`, for a command that names a site.
pub fn profile() -> Arg {
    common("profile", 93, "Use this profile's login and graph, such as admin")
        .value_name("NAME")
        .value_parser(value_parser!(Profile))
        .global(true)
}

/// `--profile`, for a command that compares several.
pub fn profiles(help: &'static str) -> Arg {
    profile().action(ArgAction::Append).help(help)
}

/// Every value of `--host` and `--profile`, for a command in which they repeat. It adds no flag, and
/// must come before the field that takes `--host`.
pub struct Repeated {
    pub hosts: Vec<String>,
    pub profiles: Vec<Profile>,
}

impl FromArgMatches for Repeated {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            hosts: matches.get_many("host").into_iter().flatten().cloned().collect(),
            profiles: matches.get_many("profile").into_iter().flatten().cloned().collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|repeated| *self = repeated)
    }
}

impl clap::Args for Repeated {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

pub fn json(help: &'static str) -> Arg {
    common("json", 94, help).action(ArgAction::SetTrue)
}

/// `--brief`, for a command whose tool takes `brief`.
pub fn brief() -> Arg {
    let help = "Leave selectors, tours and nulls out of the JSON";
    common("brief", 94, help).action(ArgAction::SetTrue).requires("json")
}

/// The flags of a command that answers from a stored graph.
pub fn answering() -> [Arg; 2] {
    [profile(), json("Print the answer as JSON")]
}

/// The flags of a command that crawls.
pub fn crawling() -> [Arg; 3] {
    let quiet = common("quiet", 95, "Show no progress").action(ArgAction::SetTrue);
    [profile(), json("Print the summary as JSON"), quiet]
}
