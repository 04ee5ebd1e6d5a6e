//! How a tool or command fails, the same on every surface.

use std::fmt;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::Status;
use crate::advice::Advise;
use crate::model::Profile;

/// How the program ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success,
    /// The work could not be done.
    Failed,
    /// The call itself was wrong.
    Usage,
    /// The question was understood and has no answer.
    NoAnswer,
    /// A signal stopped the work.
    Interrupted,
}

impl Exit {
    /// The process's exit code.
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failed => 1,
            Self::Usage | Self::NoAnswer => 2,
            Self::Interrupted => 130,
        }
    }
}

/// An error as its reader needs it: a status for programs, and the cause and next step for people.
#[derive(Clone, Debug)]
pub struct Failure {
    pub status: Status,
    /// The cause, starting in lower case, with no full stop.
    pub message: String,
    /// What to do next.
    pub hint: Option<String>,
    pub exit: Exit,
    details: Vec<(&'static str, Value)>,
}

impl Failure {
    /// A failure that ends the program with [`Exit::Failed`].
    pub fn new(status: Status, message: impl fmt::Display) -> Self {
        let message = crate::model::without_session_ids(&message.to_string()).into_owned();
        Self { status, message, hint: None, exit: Exit::Failed, details: Vec::new() }
    }

    /// A failure with an error's cause, and its next step as the hint.
    pub fn from_advice(status: Status, error: &impl Advise) -> Self {
        let advice = error.advice();
        Self { hint: advice.hint(), ..Self::new(status, advice.cause) }
    }

    /// A call with missing, unknown or unreadable arguments.
    pub fn usage(message: impl fmt::Display) -> Self {
        Self::new(Status::InvalidArgs, message).exit(Exit::Usage)
    }

    /// Whether a result says that its call was wrong, as `howto`'s does to keep pinchtab-webgraph's keys.
    pub fn is_usage(result: &Value) -> bool {
        result["status"] == json!(Status::InvalidArgs)
    }

    /// A file that could not be read or written. `verb` says which.
    pub fn file(verb: &str, path: &Path, cause: &std::io::Error) -> Self {
        Self::new(Status::IoError, format!("cannot {verb} {}: {cause}", path.display()))
            .hint("Check that its folder exists, that you may use it, and that the disk has room.")
            .with("path", path.display().to_string())
    }

    /// A server that could not take its address.
    pub fn listening(host: &str, port: u16, cause: impl fmt::Display) -> Self {
        Self::new(Status::IoError, format!("cannot listen on {host}, port {port}: {cause}"))
            .hint("Choose another --port or --host.")
    }

    /// Adds the next step, as a sentence.
    pub fn hint(mut self, hint: impl fmt::Display) -> Self {
        self.hint = Some(hint.to_string());
        self
    }

    /// Reminds the user to sign in under the same profile, if the next step may be to sign in.
    pub fn in_profile(mut self, profile: &Profile) -> Self {
        let reminder = format!(" Give `pwg login` the flag --profile {profile}.");
        if matches!(self.status, Status::LoginFailed | Status::LoginNeeded | Status::Redirected)
            && !profile.is_default()
            && let Some(hint) = self.hint.as_mut().filter(|hint| !hint.ends_with(&reminder))
        {
            hint.push_str(&reminder);
        }
        self
    }

    /// Sets how the program ends.
    pub fn exit(mut self, exit: Exit) -> Self {
        self.exit = exit;
        self
    }

    /// Adds a key to the JSON form.
    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.details.push((key, value.into()));
        self
    }

    /// Makes the added keys brief.
    pub fn abridge(&mut self) {
        self.details.retain(|(_, value)| !value.is_null());
        self.details.iter_mut().for_each(|(_, value)| super::brief::abridge(value));
    }

    /// One object with `status`, the added keys, `error` and any `hint`.
    pub fn to_json(&self) -> Value {
        let head = [("status", json!(self.status))];
        let tail = [("error", json!(self.message))];
        let hint = self.hint.as_ref().map(|hint| ("hint", json!(hint)));
        let pairs = head.into_iter().chain(self.details.iter().cloned()).chain(tail).chain(hint);
        Value::Object(pairs.map(|(key, value)| (key.to_owned(), value)).collect::<Map<_, _>>())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}
