//! What a caller can ask of a session.

use serde::{Deserialize, Serialize};

use super::timeline::ReplayStep;
use super::{Action, Goto, Look, Perform, Shot, View};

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
}
