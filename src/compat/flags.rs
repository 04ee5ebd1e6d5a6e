//! The hidden flags that scripts written for pinchtab-webgraph pass.

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches};

/// A flag that has nothing left to set.
struct Retired {
    /// Its name, then its aliases.
    names: &'static [&'static str],
    takes_value: bool,
    /// What the user is told. It is also the flag's id, which no real flag can have.
    notice: &'static str,
}

const fn valued(names: &'static [&'static str], notice: &'static str) -> Retired {
    Retired { names, takes_value: true, notice }
}

const fn switch(names: &'static [&'static str], notice: &'static str) -> Retired {
    Retired { names, takes_value: false, notice }
}

#[rustfmt::skip]
const CRAWL: &[Retired] = &[
    valued(&["settle-poll"], "--settle-poll has no effect: pwg waits for the page's own events."),
    valued(&["settle-delay"], "--settle-delay has no effect: pwg waits for the page's own events."),
    switch(&["single-url", "no-single-url"],
        "--[no-]single-url has no effect: each state is told apart by its own route and content."),
    switch(&["capture-form-states", "no-capture-form-states"],
        "--[no-]capture-form-states has no effect: a form is always part of a state."),
    switch(&["skip-writes"], "--skip-writes has no effect: writes are always skipped and blocked."),
    switch(&["solve"], "--solve has no effect: pwg solves no challenges."),
];
const BRIDGE: Retired = valued(
    &["config", "restart-cmd", "login-cmd", "max-restarts", "probe-timeout"],
    "A flag for the browser bridge has no effect: pwg starts and restarts its own browser.",
);
const SERVER: Retired = valued(&["server"], "--server has no effect: pwg starts its own browser.");
const PINCHTAB_CONFIG: Retired =
    valued(&["pinchtab-config"], "--pinchtab-config has no effect: pwg starts its own browser.");
const MAX_LINKS: Retired = valued(
    &["max-links", "max-nav"],
    "--max-links or --max-nav has no effect: links are followed by how well they fit the goal.",
);
const GRAPH: Retired =
    valued(&["graph"], "--graph has no effect: a recipe comes from the live site.");

impl Retired {
    fn flag(&self) -> Arg {
        let action = if self.takes_value { ArgAction::Append } else { ArgAction::SetTrue };
        let flag = Arg::new(self.notice).long(self.names[0]).aliases(&self.names[1..]);
        let flag = flag.action(action).hide(true);
        if self.takes_value { flag.value_name("VALUE") } else { flag }
    }
}

/// `--NAME`, which undoes an earlier `--no-NAME`.
pub fn undoing(name: &'static str) -> Arg {
    let undone = format!("no_{}", name.replace('-', "_"));
    Arg::new(name).long(name).action(ArgAction::SetTrue).overrides_with(undone).hide(true)
}

/// The flags of `pwg login`.
pub fn login() -> [Arg; 2] {
    [PINCHTAB_CONFIG.flag(), SERVER.flag()]
}

/// The flags of every other command that opens a site.
pub fn visit() -> [Arg; 2] {
    [BRIDGE.flag(), SERVER.flag()]
}

/// The flags of every command that crawls.
pub fn crawl() -> impl Iterator<Item = Arg> {
    CRAWL
        .iter()
        .map(Retired::flag)
        .chain(visit())
        .chain(["capture-content", "read-forms"].map(undoing))
}

/// The flags of `pwg ask`.
pub fn ask() -> impl Iterator<Item = Arg> {
    crawl().chain([MAX_LINKS.flag()])
}

/// The flags of `pwg recipe`.
pub fn recipe() -> impl Iterator<Item = Arg> {
    ask().chain([GRAPH.flag()])
}

/// A notice for each retired flag that a command was given.
pub fn notices(flags: &ArgMatches) -> Vec<&'static str> {
    let was_given = |id: &&str| {
        flags.try_contains_id(id).unwrap_or(false)
            && flags.value_source(id) == Some(ValueSource::CommandLine)
    };
    let all =
        [&GRAPH, &MAX_LINKS, &PINCHTAB_CONFIG].into_iter().chain(CRAWL).chain([&BRIDGE, &SERVER]);
    all.map(|retired| retired.notice).filter(was_given).collect()
}
