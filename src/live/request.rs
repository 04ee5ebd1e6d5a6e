//! What a caller can ask of a session.

use serde::{Deserialize, Serialize};

use super::{Action, Goto, Look, Shot, View};

/// One call. It travels as a line of JSON, and so does its reply.
#[derive(Clone, Serialize, Deserialize)]
pub enum Request {
    Status,
    Stop,
    Look(Look),
    Inspect(View),
    Screenshot(Shot),
    /// It writes to the site only if both the session and `may_write` allow that.
    Act {
        action: Action,
        may_write: bool,
    },
    Goto(Goto),
}

/// Names an element in one of four ways.
#[derive(Clone, Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Target {
    /// The element's number, from look, find or a screenshot's marks
    #[arg(value_name = "REF")]
    #[serde(rename = "ref")]
    pub element: Option<String>,
    /// The control or field with this name, else the element that shows this text
    #[arg(long)]
    pub text: Option<String>,
    /// The first visible element that this CSS selector finds; ' >>> ' enters a frame or shadow root
    #[arg(long, value_name = "CSS")]
    pub selector: Option<String>,
    /// A point of the viewport
    #[arg(long, value_name = "X,Y")]
    pub at: Option<String>,
}

impl Target {
    /// In how many ways it names an element.
    pub(super) fn ways(&self) -> usize {
        [&self.element, &self.text, &self.selector, &self.at].into_iter().flatten().count()
    }

    /// Takes the word that a command line put in the ref's place, though a flag names the element.
    pub(super) fn take_stray(&mut self) -> Option<String> {
        if self.ways() > 1 { self.element.take() } else { None }
    }
}
