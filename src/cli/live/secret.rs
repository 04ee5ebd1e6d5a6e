//! `pwg secret`: what is typed by name and masked everywhere.

use std::io::{self, IsTerminal};

use url::Url;

use crate::cli::Ui;
use crate::cli::crawling::web_url;
use crate::secrets::{Pattern, Vault};
use crate::store::Home;
use crate::text_file;
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    op: Op,
}

#[derive(clap::Subcommand)]
enum Op {
    /// Register a secret, whose value is read from standard input
    Set {
        /// The name that `pwg page type --secret` takes
        name: String,
        /// The only origin on which it may be typed
        #[arg(long, value_name = "URL", value_parser = web_url)]
        origin: Url,
    },
    /// List the secrets' names and the patterns that are on
    List,
    /// Forget a secret
    Remove {
        /// Its name
        name: String,
    },
    /// Mask kinds of text in sessions and crawls from now on
    Mask {
        /// The kinds
        #[arg(required = true, value_delimiter = ',')]
        patterns: Vec<Pattern>,
        /// Stop masking them
        #[arg(long)]
        off: bool,
    },
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let home = Home::locate()?;
    let vault = match args.op {
        Op::List => Vault::open(home.path())?,
        Op::Set { name, origin } => {
            // Read first, so that the lock is not held while a person types.
            let value = read_value(ui)
                .map_err(|cause| Failure::usage(format!("cannot read the value: {cause}")))?;
            let mut vault = Vault::edit(home.path())?;
            if !vault.set(&name, &origin, &value)? {
                ui.warn("No keyring took the value, so it is in a file of the data folder that only you can read.");
            }
            vault
        }
        Op::Remove { name } => {
            let mut vault = Vault::edit(home.path())?;
            vault.remove(&name)?;
            vault
        }
        Op::Mask { patterns, off } => {
            let mut vault = Vault::edit(home.path())?;
            vault.patterns.retain(|pattern| !patterns.contains(pattern));
            vault.patterns.extend(patterns.into_iter().filter(|_| !off));
            vault.save()?;
            vault
        }
    };
    let place = |in_keyring| if in_keyring { "keyring" } else { "file" };
    let mut lines = Vec::from_iter(
        vault.list().map(|(name, origin, kept)| format!("{name}  {origin}  ({})", place(kept))),
    );
    lines
        .extend(vault.patterns.iter().map(|pattern| format!("Masking {pattern:?}").to_lowercase()));
    drop(vault); // A slow reader of the output must not keep other writers waiting.
    if lines.is_empty() {
        ui.notice("No secret is registered, and no pattern is on.");
    }
    ui.lines(lines).map(|()| Exit::Success)
}

/// The first line of the input, which a terminal does not show as it is typed.
fn read_value(ui: &Ui) -> io::Result<String> {
    let text = if io::stdin().is_terminal() {
        ui.notice("Type the value, then Enter:");
        rpassword::read_password()?
    } else {
        text_file::read_line(io::stdin().lock())?
    };
    Ok(text.split(['\r', '\n']).next().unwrap_or_default().to_owned())
}
