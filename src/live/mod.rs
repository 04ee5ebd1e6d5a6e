//! A browser that keeps running between calls, for an agent or a person. `docs/live.md` describes it.
//!
//! [`serve`] holds the browser and answers on a private socket, and a [`Client`] in any other process
//! sends it one [`Request`] at a time. `see` reads the page, `act` uses it, and `memory` adds where
//! that led to the site's graph.

mod act;
mod client;
mod error;
mod goto;
mod journal;
mod masks;
mod memory;
mod options;
mod page;
mod rank;
mod request;
mod see;
mod server;
mod session;
mod socket;
mod states;
mod tabs;

pub use self::act::{Action, Changed};
pub use self::client::{Client, SERVER_COMMAND};
pub use self::error::{Fault, LiveError};
pub use self::goto::{Arrived, Goto};
pub use self::memory::Here;
pub use self::options::{DEFAULT_IDLE, DEFAULT_NAME, Options, Running};
pub use self::request::{Request, Target};
pub use self::see::{Inspected, Look, Looked, Pictured, Portion, Shot, View};
pub use self::server::{News, serve};
pub use self::states::{Entry, StateQuery, States, read_pins, states};

/// The status of every reply that is no failure.
fn ok() -> String {
    "ok".to_owned()
}
