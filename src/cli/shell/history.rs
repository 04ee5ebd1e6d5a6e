//! The file of past lines, and what is kept out of it.

use std::path::PathBuf;
use std::time::SystemTime;

use clap::Arg;
use rustyline::Config;
use rustyline::history::{FileHistory, History as _};

use super::line::{Line, Value, is_named, value_name};
use super::words::{Word, escape};
use crate::cli::ui::inert;
use crate::lexicon::is_token;
use crate::model::hide_login;
use crate::secrets::{MASK, Pattern, Redactor, Vault, mask_url, names_credential};
use crate::store::Home;
use crate::tools::{Failure, Status};

/// How many lines are kept.
const MOST_LINES: usize = 1000;

/// The arguments that hold what is typed into a page, sent with its requests, or run to sign in.
const PRIVATE: &[&str] =
    &["doc", "header", "inputs", "parameters", "relogin-cmd", "script", "value", "values"];

/// A random part of a URL is taken for a token from this length on.
const SHORTEST_TOKEN: usize = 16;

/// The history of a data folder, which several shells can add to at once.
pub struct History {
    home: Home,
    /// The registered secrets, and when their file had last changed.
    redactor: Option<(Option<SystemTime>, Redactor)>,
    /// The private values of earlier lines, which are masked on later lines too.
    typed: Redactor,
    was_cleared: bool,
}

impl History {
    pub fn new(home: Home) -> Self {
        let mut typed = Redactor::default();
        typed.add_pattern(Pattern::Tokens);
        typed.add_pattern(Pattern::Cards);
        Self { home, redactor: None, typed, was_cleared: false }
    }

    fn path(&self) -> Result<PathBuf, Failure> {
        Ok(self.home.private_dir("shell")?.join("history"))
    }

    fn failure(&self, verb: &str, cause: impl std::fmt::Display) -> Failure {
        let folder = self.home.path().join("shell");
        let message = format!("cannot {verb} the history in {}: {cause}", folder.display());
        Failure::new(Status::IoError, message)
    }

    fn empty(&self) -> Result<FileHistory, Failure> {
        let config = Config::builder().max_history_size(MOST_LINES);
        Ok(FileHistory::with_config(&config.map_err(|cause| self.failure("read", cause))?.build()))
    }

    /// The saved lines, the oldest first.
    pub fn load(&self) -> Result<FileHistory, Failure> {
        let (mut saved, path) = (self.empty()?, self.path()?);
        if path.exists() {
            saved.load(&path).map_err(|cause| self.failure("read", cause))?;
        }
        Ok(saved)
    }

    /// Removes the file.
    pub fn clear(&mut self) -> Result<(), Failure> {
        self.was_cleared = true;
        match std::fs::remove_file(self.path()?) {
            Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => {
                Err(self.failure("remove", cause))
            }
            _ => Ok(()),
        }
    }

    /// Whether it was cleared since this was last asked.
    pub fn take_cleared(&mut self) -> bool {
        std::mem::take(&mut self.was_cleared)
    }

    /// Saves a line with its private values masked. It must be one that the parser accepts, since
    /// only then is it known what each word is.
    pub fn save(&mut self, line: &Line<'_>, words: &[Word<'_>]) -> Result<(), Failure> {
        let changed = Vault::changed(self.home.path());
        let registered = match self.redactor.take().filter(|(read, _)| *read == changed) {
            Some((_, redactor)) => redactor,
            None => self.home.redactor()?,
        };
        let mut kept: Vec<_> = words.iter().map(|word| word.typed.to_owned()).collect();
        for Value { arg, text, word, prefix } in &line.values {
            if arg.is_none_or(|arg| is_private(arg, text, line)) {
                let is_pair = arg.is_some_and(|arg| value_name(arg).contains('='));
                let (name, value) = text.split_once('=').filter(|_| is_pair).unwrap_or(("", text));
                self.typed.add_if_distinctive(value);
                let name = if name.is_empty() || registered.finds(name) {
                    String::new()
                } else {
                    escape(name) + "="
                };
                kept[*word] = format!("{prefix}{name}{MASK}");
            } else if registered.finds(text) || self.typed.finds(text) || holds_credential(text) {
                kept[*word] = format!("{prefix}{MASK}");
            }
        }
        let kept = kept.join(" ");
        // A secret with spaces in it may have been typed as several words.
        let is_safe = !registered.finds(&kept) && inert(&kept) == kept;
        self.redactor = Some((changed, registered));
        if is_safe {
            let (mut new, path) = (self.empty()?, self.path()?);
            let saved = new.add(&kept).and_then(|_| new.append(&path));
            saved.map_err(|cause| self.failure("save", cause))?;
        }
        Ok(())
    }
}

/// Whether a value is kept out of the history because of the argument that it is given to.
fn is_private(arg: &Arg, text: &str, line: &Line<'_>) -> bool {
    let takes_value = line.command.get_positionals().any(|arg| is_named(arg, "value"));
    if takes_value && is_named(arg, "element") {
        // Without a second word, or with a flag for the element, this is the text to type.
        let is_ref = (line.has("value") || line.has("secret")) && !line.names_element_by_flag();
        return !(is_ref && text.parse::<u32>().is_ok());
    }
    if is_named(arg, "key") {
        // A password can be pressed one character at a time.
        return text.trim_start_matches("Shift+").chars().count() == 1;
    }
    // These hold the name of a session or of a secret, or a path.
    let is_only_a_name = ["session", "secret", "auth-path"].iter().any(|name| is_named(arg, name));
    PRIVATE.iter().any(|name| is_named(arg, name))
        || value_name(arg).contains('=')
        || (arg.is_hide_set() && arg.get_long().is_some()) // Some retired flags take a login command.
        || (!is_only_a_name && names_credential(arg.get_long().unwrap_or(arg.get_id().as_str())))
}

/// Whether a text is a URL with a login, a credential parameter or a token in it.
fn holds_credential(text: &str) -> bool {
    let is_url = text.contains("://") || text.starts_with('/');
    let mut parts = text.split(|c: char| !c.is_ascii_alphanumeric());
    hide_login(text) != text
        || mask_url(text) != text
        || (is_url && parts.any(|part| part.len() >= SHORTEST_TOKEN && is_token(part)))
}
