//! The flags that many commands have, and that `runner` reads for them all.

use clap::{Arg, ArgAction, value_parser};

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
