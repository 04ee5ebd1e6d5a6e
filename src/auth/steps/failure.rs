//! Why a login stopped, with the step that it stopped at and what the guard blocked on its way.

use super::Attempt;
use crate::auth::{AuthError, form, second_factor};
use crate::browser::{Blocked, BrowserError};
use crate::http::answered;
use crate::lexicon::{Cue, Phrase};
use crate::page::ActFailure;
use crate::store::StoreError;

/// The longest text of a page that an error quotes, in bytes.
const LONGEST_QUOTE: usize = 300;

/// The most blocked requests that an error names.
const MOST_BLOCKED: usize = 5;

/// What ends an attempt.
pub enum Stop {
    Failed(String),
    Unclickable(ActFailure),
    SecondFactor,
    /// The login page did not load, for this reason.
    Unreachable(String),
    /// A page came with this error status, and is no step.
    Status(u16),
    /// The server did not take the password in HTTP authentication.
    ChallengeRefused,
    Browser(BrowserError),
    Store(StoreError),
}

impl From<BrowserError> for Stop {
    fn from(error: BrowserError) -> Self {
        Self::Browser(error)
    }
}

impl From<StoreError> for Stop {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

impl Attempt<'_> {
    /// An error message that the last step has brought up.
    pub(super) fn new_error(&self) -> Option<&String> {
        let (before, screen) = (self.before.as_ref()?, self.screen.as_ref()?);
        let mut new = screen.messages.iter().filter(|one| !before.messages.contains(one));
        let error =
            new.find(|one| one.is_error || Phrase::new(&one.text).mentions(Cue::LoginRefused));
        error.map(|error| &error.text)
    }

    /// What the page has said since the last step: a refusal, else its first new text.
    fn said(&self) -> Option<&String> {
        let (before, screen) = (self.before.as_ref()?, self.screen.as_ref()?);
        let texts = screen.page.blocks.iter().filter(|it| !it.typed).map(|block| &block.text);
        let mut new = texts.filter(|text| before.page.blocks.iter().all(|old| old.text != **text));
        let refusal = new.clone().find(|text| Phrase::new(text).mentions(Cue::LoginRefused));
        self.new_error().or(refusal).or(new.next()).filter(|text| text.len() < LONGEST_QUOTE)
    }

    pub(super) fn explain(&mut self, stop: Stop) -> AuthError {
        self.take_effects();
        let url = &self.login.url;
        let unreachable = |cause| AuthError::Unreachable { url: url.to_string(), cause };
        let mut cause = match stop {
            Stop::Failed(cause) => cause,
            Stop::Unclickable(why) => format!("the button could not be clicked, as {why}"),
            Stop::Status(status) => match form::unmet_challenge(self.tab) {
                Some(error) => return error,
                None if self.steps == 0 => return unreachable(answered(status)),
                None => answered(status),
            },
            Stop::Unreachable(cause) => return unreachable(cause),
            Stop::ChallengeRefused if self.login.http_username.is_some() => {
                "the server refused the HTTP authentication of httpUsername".to_owned()
            }
            Stop::ChallengeRefused => {
                "the server refused the username and password in HTTP authentication".to_owned()
            }
            Stop::SecondFactor => {
                let at = self.screen.as_ref().or(self.before.as_ref());
                let at = at.map_or(url.as_str(), |screen| &screen.page.url);
                return second_factor::error(url, &self.tab.redactor.text(at));
            }
            Stop::Browser(error @ BrowserError::BadSelector(_)) => error.to_string(),
            Stop::Browser(error) => return error.into(),
            Stop::Store(error) => return error.into(),
        };
        if let Some(said) = self.said() {
            cause = format!("{cause}, and says “{}”", self.tab.redactor.strict().text(said));
        }
        if self.progress.left_name_empty {
            let source = self.login.source();
            cause = format!("{cause}; the form has a field for a username, and {source} has none");
        }
        cause = format!("{cause} (the last step was {}", self.last_step);
        let blocked = Blocked::names(self.blocked.iter().rev().take(MOST_BLOCKED));
        if !blocked.is_empty() {
            cause = format!("{cause}; the write guard blocked {}", blocked.join(", "));
        }
        self.login.failed(self.tab.redactor.text(&cause) + ")")
    }
}
