//! The catalogue of tools, from which every surface is made.
//!
//! A tool is a file in `catalogue/` with its arguments and its `run`, and a page in `manual/`.

mod access;
mod arguments;
pub mod catalogue;
mod context;
mod crawl_failure;
mod explore;
mod failure;
mod flows;
mod jobs;
mod live;
mod live_failure;
mod parameter;
mod replay_failure;
mod runtime;
mod schema;
mod service;
mod sites;
mod status;
mod store_failure;
mod tool;
mod tour;
mod watch;

pub use access::{Access, FileArg};
pub use catalogue::{all_tools, find_tool};
pub use context::{Context, Source};
pub use failure::{Exit, Failure};
pub use flows::{FlowRequest, graph_for};
pub use parameter::{Kind, Parameter};
pub use runtime::block_on;
pub use service::Service;
pub use sites::{GRAPH_SCHEME, graph_uri, list_sites, site_history};
pub use status::Status;
pub use tool::{Effect, Group, Tool};
pub use tour::tour;
pub use watch::{Progress, ProgressHandle};
