//! Crawl a web app once, in a real browser, into a graph. Then ask how to do things in it and
//! where its data is, offline.

mod audit;
mod browser;
mod cli;
mod crawl;
mod encoder;
mod export;
mod flow;
mod http;
mod lexicon;
mod live;
mod mcp;
mod model;
mod page;
mod query;
mod replay;
mod secrets;
mod store;
mod text_file;
mod tools;
mod utcp;
mod web;

pub use cli::run_cli;
