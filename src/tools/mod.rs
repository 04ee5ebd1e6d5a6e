//! pwg's operations, which every surface calls.
//!
//! An operation is a file with an `Args` type and a `run`. `Args` gives its flags through clap, and
//! its schema and its job's input through serde. A field marked `#[serde(skip)]` is for the operator
//! only, and one marked `#[arg(skip)]` for tool callers only.
//!
//! The operations in `catalogue/` are offered as tools, and each has a page in `manual/`. Those in
//! `operator/` are never offered. `site` makes more tools, from the actions of a crawled site.

mod access;
mod arguments;
mod brief;
pub mod catalogue;
mod context;
mod crawl_failure;
mod crawls;
mod explore;
mod failure;
mod first_model;
mod flows;
pub mod guides;
mod help_centre;
mod jobs;
mod live;
mod live_failure;
pub mod logins;
pub mod operator;
pub mod output;
mod parameter;
pub mod pictures;
mod probes;
mod progress;
mod replay_failure;
mod runtime;
mod schema;
mod service;
pub mod settings;
pub mod site;
mod sites;
mod status;
mod store_failure;
pub mod timeline;
mod tool;
mod tour;
pub mod watching;

pub use access::{Access, FileArg};
pub use brief::abridge;
pub use catalogue::{all_tools, find_tool, run_job};
pub use context::{Context, Source};
pub use crawls::{LatestCrawl, latest_crawls};
pub use failure::{Exit, Failure};
pub use flows::{FlowRequest, graph_for};
pub use help_centre::HelpCentre;
pub use jobs::JOB_COMMAND;
pub use parameter::{Kind, Parameter};
pub use probes::probe_all;
pub use progress::{Progress, ProgressHandle, ProgressKind};
pub use runtime::{block_on, stop_on_signal};
pub use schema::remove_nulls;
pub use service::Service;
pub use sites::{GRAPH_SCHEME, PROFILE_QUERY, graph_uri, list_sites, site_history, site_uri};
pub use status::Status;
pub use tool::{Effect, Group, Tool};
pub use tour::tour;
