//! The current site, profile and session, and filling them in on a line.

use std::path::Path;

use clap::CommandFactory;

use super::line::{Line, is_named, takes_site};
use crate::cli::{Cli, Ui};
use crate::live::{Client, DEFAULT_NAME, Fault, Options};
use crate::model::{Profile, SiteKey};
use crate::replay::start_url;
use crate::store::Home;
use crate::tools::Failure;

/// Commands that never get the current site: they would replace or remove it, or run a flow on
/// another site than its own.
const WITHOUT_SITE: &[&[&str]] = &[
    &["import"],
    &["cache", "clear"],
    &["flow"],
    &["query", "propose_flow"],
    &["call", "propose_flow"],
    &["call", "flow_run"],
];

/// What commands work on unless their line says otherwise.
#[derive(Clone)]
pub struct Current {
    /// The data folder, with the current profile.
    pub home: Home,
    pub site: Option<SiteKey>,
    pub session: Option<String>,
}

impl Current {
    /// Takes a site that any profile has stored, so that it can be crawled in the current one.
    pub fn set_site(&mut self, host: &str, ui: &Ui) -> Result<(), Failure> {
        let site = self.home.find(host).or_else(|error| {
            let elsewhere = Home::key(host).ok().and_then(|key| self.home_with(&key));
            elsewhere.map_or(Err(error), |home| home.find(host))
        })?;
        self.site = Some(site);
        self.warn_if_not_stored(ui);
        Ok(())
    }

    pub fn set_profile(&mut self, profile: Profile, ui: &Ui) {
        self.home = self.home.clone().with_profile(profile);
        self.warn_if_not_stored(ui);
    }

    /// Takes any valid name, since the session may be started later.
    pub fn set_session(&mut self, name: String) -> Result<(), Failure> {
        Client::new(&self.home, Some(&name))?;
        self.session = Some(name);
        Ok(())
    }

    fn warn_if_not_stored(&self, ui: &Ui) {
        if let Some(site) = &self.site
            && self.home.sites().is_ok_and(|sites| !sites.contains(site))
        {
            ui.warn(format_args!("the profile {} has not crawled {site}", self.home.profile()));
        }
    }

    /// The data folder as a profile sees it that has a site, the current profile if possible.
    fn home_with(&self, site: &SiteKey) -> Option<Home> {
        let profiles = self.home.profiles_of(site).ok()?;
        let own = profiles.iter().find(|&profile| profile == self.home.profile());
        Some(self.home.clone().with_profile(own.or(profiles.first())?.clone()))
    }

    /// As `pwg shop.test as admin [work]> `.
    pub fn prompt(&self) -> String {
        let site = self.site.as_ref().map(|site| format!(" {site}"));
        let profile = self.named_profile().map(|profile| format!(" as {profile}"));
        let session = self.session.as_ref().map(|session| format!(" [{session}]"));
        format!("pwg{}> ", [site, profile, session].into_iter().flatten().collect::<String>())
    }

    fn named_profile(&self) -> Option<&Profile> {
        Some(self.home.profile()).filter(|profile| !profile.is_default())
    }

    /// Adds what the line leaves open to its words. A value that conflicts with the line's own flags,
    /// as a session does with `--headed`, is left out.
    pub fn fill(&self, line: &Line<'_>, mut words: Vec<String>) -> Result<Vec<String>, Failure> {
        let flag = |name: &str, value: &str| {
            (line.flag(name).is_some() && !line.has(name)).then(|| format!("--{name}={value}"))
        };
        // These two are there to show every profile and every session.
        let profile = self.named_profile().filter(|_| line.path != ["access"]);
        let session = self.session.as_ref().filter(|_| line.path != ["session", "status"]);
        let additions = [
            self.site_argument(line)?,
            profile.and_then(|profile| flag("profile", profile.as_str())),
            session.and_then(|session| flag("session", session)),
        ];
        for addition in additions.into_iter().flatten() {
            let mut filled = words.clone();
            filled.insert(line.after_name, addition);
            if Cli::command().no_binary_name(true).try_get_matches_from(&filled).is_ok() {
                words = filled;
            }
        }
        Ok(words)
    }

    /// The word that gives the current site to a command, in the form that the command takes.
    fn site_argument(&self, line: &Line<'_>) -> Result<Option<String>, Failure> {
        let Some(site) = &self.site else { return Ok(None) };
        if WITHOUT_SITE.iter().any(|path| line.path.starts_with(path)) || names_source(line, site) {
            return Ok(None);
        }
        // An optional `--site` turns a server into another kind of server.
        let mut takers = line.command.get_arguments().filter(|arg| takes_site(arg));
        let taker = takers.find(|arg| is_named(arg, "host") || arg.is_required_set());
        Ok(match taker.map(clap::Arg::get_long) {
            Some(Some(long)) => Some(format!("--{long}={site}")),
            Some(None) => Some(site.to_string()),
            None if line.flag("start").is_some() && !line.has("start") && !line.has("url") => {
                let home = self.home_with(site).unwrap_or_else(|| self.home.clone());
                Some(format!("--start={}", start_url(&home.open(site.as_str())?)?))
            }
            None => None,
        })
    }

    /// Starts the session that `page open` would otherwise start in the default profile.
    pub fn start_session_for(&self, line: &Line<'_>) -> Result<(), Failure> {
        let Some(profile) = self.named_profile() else { return Ok(()) };
        if line.path != ["page", "open"] {
            return Ok(());
        }
        let name = line.value("session").or(self.session.as_deref()).unwrap_or(DEFAULT_NAME);
        if Client::all(&self.home).iter().any(|running| running.name == name) {
            return Ok(());
        }
        match Client::start(&Options { profile: profile.clone(), ..Options::named(name) }) {
            Err(error) if error.fault != Fault::Running => Err(error.into()),
            _ => Ok(()),
        }
    }
}

/// Whether a line itself says what to work on: a site, all sites, a graph file or another site's URL.
fn names_source(line: &Line<'_>, site: &SiteKey) -> bool {
    let is_elsewhere =
        |url: &str| url.contains("://") && SiteKey::parse(url).as_ref() != Some(site);
    let is_graph_file = |name: &str| Path::new(name).is_file();
    let graph_file = match line.path[..] {
        ["paths"] => line.has("file"),
        ["howto"] => {
            ["goal", "match", "action", "find", "list", "list-content"]
                .iter()
                .any(|flag| line.has(flag))
                && line.value("words").is_some_and(is_graph_file)
        }
        _ => false,
    };
    graph_file
        || ["host", "site", "graph", "all-hosts"].iter().any(|name| line.has(name))
        || ["start", "state"].iter().any(|name| line.value(name).is_some_and(is_elsewhere))
}
