//! The commands of a live session.

pub mod goto;
pub mod page;
pub mod record;
pub mod session;
pub mod states;
mod timeline;

use serde::de::DeserializeOwned;

use crate::live::{Client, Request};
use crate::store::Home;
use crate::tools::Failure;

/// The flags of a command that calls a session.
#[derive(clap::Args)]
pub struct Calling {
    /// The session, if it is not the default one
    #[arg(
        long,
        alias = "name",
        env = "PWG_SESSION",
        value_name = "NAME",
        global = true,
        display_order = 100
    )]
    session: Option<String>,
    /// Print the result as JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

impl Calling {
    fn call<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Failure> {
        Ok(Client::new(&Home::locate()?, self.session.as_deref())?.call(request)?)
    }
}
