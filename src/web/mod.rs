//! The tool catalogue over HTTP, and the web app that is built on it. `docs/web.md` describes them.

mod access;
mod actions;
mod app_data;
mod assets;
mod browsers;
mod chat;
mod flows;
mod gate;
mod guides;
mod live;
mod logins;
mod openapi;
mod reply;
mod rest;
mod router;
mod server;
mod sites;
mod sparql;

pub use self::router::Extras;
pub use self::server::{Listening, Server};
