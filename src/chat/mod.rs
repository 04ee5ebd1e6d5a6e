//! Chats about a crawled site, answered from its graph or by a language model that may only look
//! things up in it. `docs/chat.md` describes them.
//!
//! [`Chats`] keeps a site's chats, and [`send()`] adds a question and its reply to one.

mod api;
mod backend;
mod conversation;
mod from_graph;
mod library;
mod markdown;
mod program;
mod prompt;
mod reply;
mod send;
mod toolbox;

pub use self::backend::{Backend, Model};
pub use self::library::Chats;
pub use self::program::{RELAY_COMMAND, relay};
pub use self::send::{Message, send};
