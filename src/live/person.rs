//! What a person does to a session through the web app.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{Fault, LiveError};
use crate::browser::{Input, Key, Point, Pointer, PointerChange};

/// A person's input, in order.
#[derive(Clone, Serialize, Deserialize)]
pub struct PersonInput {
    /// The tab that they saw.
    pub tab: usize,
    pub events: Vec<PersonEvent>,
    /// Whether their server lets them write. The session must too.
    pub may_write: bool,
}

/// One thing that a person does. It may hold a password, so it has no `Debug`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PersonEvent {
    Pointer(Pointer),
    Wheel {
        at: Point,
        across: i32,
        down: i32,
    },
    /// Keys that are held together, such as `Control+a`.
    Keys {
        keys: String,
    },
    /// Text that was pasted or composed.
    Text {
        text: String,
    },
    Open {
        url: String,
    },
    Back,
    Reload,
    CloseTab,
    /// The answer to the page's dialog, with the text for a prompt.
    Answer {
        accept: bool,
        text: Option<String>,
    },
}

impl PersonEvent {
    /// Whether it begins something, unlike pointing, scrolling and letting a button go.
    pub(super) fn is_deliberate(&self) -> bool {
        match self {
            Self::Pointer(pointer) => pointer.change == PointerChange::Press,
            Self::Wheel { .. } | Self::Answer { .. } => false,
            _ => true,
        }
    }

    /// The keys that it presses, if any.
    pub(super) fn keys(&self) -> Result<Vec<Key>, LiveError> {
        let Self::Keys { keys } = self else { return Ok(Vec::new()) };
        Key::parse_chord(keys).ok_or_else(|| Fault::Usage.because("pwg does not know that key"))
    }

    /// The event as the mouse's or keyboard's input, if it is that. `keys` are its own.
    pub(super) fn as_input<'a>(&'a self, keys: &'a [Key]) -> Option<Input<'a>> {
        match *self {
            Self::Pointer(pointer) => Some(Input::Pointer(pointer)),
            Self::Wheel { at, across, down } => Some(Input::Wheel { at, across, down }),
            Self::Keys { .. } => Some(Input::Chord(keys)),
            Self::Text { ref text } => Some(Input::Type(text)),
            _ => None,
        }
    }
}

/// A person who has used the session since a call last acted in it.
pub struct Person {
    /// Whether both their server and the session allow writes.
    pub may_write: bool,
    /// When they last did something.
    pub active: Instant,
    /// The tab's count of documents at a press whose socket messages have yet to be reported.
    pub unreported_press: Option<usize>,
}
