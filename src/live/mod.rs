//! A browser that keeps running between calls, for an agent or a person. `docs/live.md` describes it.
//!
//! [`serve`] holds the browser and answers on a private socket, and a [`Client`] in any other process
//! sends it one [`Request`] at a time. `session` passes each to the other parts: `tabs` holds the
//! browser, `see` reads a page, `act` uses it, `recording` feeds what happened to `record`, and
//! `timeline` keeps the actions. `screen` and `person` are what the web app sees and does.

mod act;
mod async_stack;
mod client;
mod code_place;
mod downloads;
mod error;
mod goto;
mod journal;
mod lender;
mod notes;
mod open;
mod options;
mod page;
mod perform;
mod person;
mod recording;
mod request;
mod screen;
mod secrets;
mod see;
mod server;
mod session;
mod socket;
mod tabs;
mod target;
pub mod timeline;
mod typed;

pub use self::act::{Action, Changed};
pub use self::client::{Client, SERVER_COMMAND};
pub use self::error::{Fault, LiveError};
pub use self::goto::{Arrived, Goto};
pub use self::lender::Lender;
pub use self::options::{About, DEFAULT_IDLE, DEFAULT_NAME, Options, Running};
pub use self::perform::Perform;
pub use self::person::{PersonEvent, PersonInput};
pub use self::request::{Request, TourCall};
pub use self::secrets::SessionSecrets;
pub use self::see::{Inspected, Look, Looked, Pictured, Portion, Shot, View};
pub use self::server::{News, serve};
pub use self::socket::accept_own;
pub use self::target::Target;

/// The status of every reply that is not a failure.
fn ok() -> String {
    "ok".to_owned()
}
