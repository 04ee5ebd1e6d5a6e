//! Crawl a web app once, in a real browser, into a graph. Then ask how to do things in it and
//! where its data is, offline.
//!
//! ```no_run
//! use pwg::{Crawl, DataFolder};
//!
//! let graph = DataFolder::locate()?.crawl(&Crawl::new("http://127.0.0.1:8000/")?)?;
//! for answer in graph.howto("add a customer")?.results {
//!     println!("{} clicks: {:?}", answer.clicks, answer.steps);
//! }
//! # Ok::<(), pwg::Error>(())
//! ```
//!
//! A [`DataFolder`] runs a [`Crawl`] and keeps its [`Graph`], which answers from then on with no
//! browser. Results serialize to the JSON that `pwg query` prints. All else that pwg does is in the
//! `pwg` command, which is [`run_cli`].
//!
//! Of the traits that results have from other crates, only serde's `Serialize` is promised. The
//! others serve pwg's own tools and store, and may change.

mod access;
mod actions;
mod advice;
mod api;
mod audit;
mod auth;
mod browser;
mod chat;
mod cli;
mod compat;
mod crawl;
mod disk;
mod encoder;
mod export;
mod extension;
mod extract;
mod flow;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod guides;
mod http;
mod interact;
mod lexicon;
mod live;
mod logging;
mod mcp;
mod model;
mod page;
mod query;
mod record;
mod replay;
mod secrets;
mod store;
mod text_file;
mod tools;
mod utcp;
mod web;

pub use api::{Crawl, DataFolder, Error, Graph};
pub use cli::run_cli;
pub use model::{BlockedRequest, Constraints, Counts, CrawlReport, TimeSpent};
pub use query::{
    ActionKind, Answer, FieldView, FindStatus, FormView, Found, FoundItem, HowTo, HowToStatus, View,
};
