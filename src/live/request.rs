//! What a caller can ask of a session.

use serde::{Deserialize, Serialize};

use super::timeline::ReplayStep;
use super::{Action, Goto, Look, Perform, PersonInput, Shot, View};
use crate::query::HowToParams;

/// One call. It travels as a line of JSON, and so does its reply.
#[derive(Clone, Serialize, Deserialize)]
pub enum Request {
    Status,
    Stop,
    Look(Look),
    Inspect(View),
    Screenshot(Shot),
    /// An action. It writes to the site only if both the session and `may_write` allow that.
    Act {
        action: Action,
        may_write: bool,
    },
    Goto(Goto),
    Perform(Box<Perform>),
    /// The timeline. With `clear`, a new one begins.
    Timeline {
        clear: bool,
    },
    ReplayStep(Box<ReplayStep>),
    /// The requests of every tab, as the entries of a HAR file.
    NetworkLog,
    /// The session's profile and purpose.
    About,
    /// The screen, once its version is no longer this one.
    Screen {
        known: Option<u64>,
    },
    /// The current tab's requests and console messages. Asking does not count as using the session.
    Logs,
    Input(PersonInput),
    Tour(TourCall),
    /// Saves the login of a session that is for signing in.
    SaveLogin,
}

/// A call of "Show me".
#[derive(Clone, Serialize, Deserialize)]
pub enum TourCall {
    /// Opens the start page of the answer with these steps, else of the one at this index.
    Begin { host: String, question: Box<HowToParams>, steps: Vec<String>, index: usize },
    /// Takes the step whose control is marked, if it is still this one.
    Next { marked: String },
}

impl Request {
    /// Whether it is a call that may change the page.
    pub(super) fn acts(&self) -> bool {
        matches!(
            self,
            Self::Act { .. }
                | Self::Goto(_)
                | Self::Perform(_)
                | Self::ReplayStep(_)
                | Self::Tour(_)
        )
    }
}
