//! The commands that the shell runs itself.

use std::ops::ControlFlow;

use super::current::Current;
use super::history::History;
use crate::cli::{Ui, text};
use crate::live::DEFAULT_NAME;
use crate::model::Profile;
use crate::tools::Failure;

#[derive(clap::Subcommand)]
pub enum Builtin {
    /// Set the current site, profile or session, or show them
    Use {
        #[command(subcommand)]
        setting: Option<Setting>,
    },
    /// Stop filling in the site, the profile or the session
    Unset { setting: SettingName },
    /// List or search the saved lines
    History {
        /// Only the lines with all of these words
        words: Vec<String>,
        /// How many of the latest to show
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
        /// Delete the saved lines
        #[arg(long, conflicts_with_all = ["words", "limit"])]
        clear: bool,
    },
    /// Leave the shell; sessions keep running
    #[command(visible_alias = "quit")]
    Exit,
}

#[derive(clap::Subcommand)]
pub enum Setting {
    /// Work on this site
    Site {
        /// A crawled site, as a host or URL
        host: String,
    },
    /// Use this profile's login and graph
    Profile {
        /// The profile's name, such as admin
        profile: Profile,
    },
    /// Use this live session
    Session {
        /// The session's name; it need not run yet
        session: String,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum SettingName {
    Site,
    Profile,
    Session,
}

impl Builtin {
    /// Breaks if the shell is to end.
    pub fn run(
        self,
        current: &mut Current,
        history: &mut History,
        ui: &Ui,
    ) -> Result<ControlFlow<()>, Failure> {
        match self {
            Self::Use { setting: None } => show(current, ui)?,
            Self::Use { setting: Some(Setting::Site { host }) } => current.set_site(&host, ui)?,
            Self::Use { setting: Some(Setting::Profile { profile }) } => {
                current.set_profile(profile, ui);
            }
            Self::Use { setting: Some(Setting::Session { session }) } => {
                current.set_session(session)?;
            }
            Self::Unset { setting: SettingName::Site } => current.site = None,
            Self::Unset { setting: SettingName::Profile } => {
                current.set_profile(Profile::default(), ui);
            }
            Self::Unset { setting: SettingName::Session } => current.session = None,
            Self::History { clear: true, .. } => history.clear()?,
            Self::History { words, limit, .. } => search(history, &words, limit, ui)?,
            Self::Exit => return Ok(ControlFlow::Break(())),
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn show(current: &Current, ui: &Ui) -> Result<(), Failure> {
    let rows = [
        ["site", current.site.as_ref().map_or("none", |site| site.as_str())],
        ["profile", current.home.profile().as_str()],
        ["session", current.session.as_deref().unwrap_or(DEFAULT_NAME)],
    ];
    ui.lines(text::columns(&rows.map(|row| row.map(str::to_owned))))
}

fn search(history: &History, words: &[String], limit: usize, ui: &Ui) -> Result<(), Failure> {
    let saved = history.load()?;
    let fits = |line: &&String| {
        words.iter().all(|word| line.to_lowercase().contains(&word.to_lowercase()))
    };
    let found: Vec<_> = saved.iter().filter(fits).collect();
    let cut = found.len().saturating_sub(limit);
    if cut > 0 {
        ui.notice(format_args!("The last {limit} of {} lines; --limit shows more.", found.len()));
    }
    ui.lines(&found[cut..])
}
