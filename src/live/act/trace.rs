//! What an action used, as the timeline needs it.

use crate::live::timeline::StoredElement;

/// What an [`Actor`](super::Actor) notes while it performs one action.
#[derive(Default)]
pub struct Trace {
    /// The element that got the input, described before it did. A drag also has its goal.
    pub elements: Vec<StoredElement>,
    /// Whether the input went to a field for a password or the like.
    pub is_private: bool,
    /// Whether it used a link that says that it changes something.
    pub risky_link: bool,
    /// What a native select, or a date, range or colour field, held afterwards.
    pub values: Vec<String>,
    /// Whether the guard let it send a login.
    pub signed_in: bool,
    /// How many alerts and confirmations the page raised.
    pub dialogs: usize,
    /// How many downloads the page began.
    pub downloads: usize,
}
