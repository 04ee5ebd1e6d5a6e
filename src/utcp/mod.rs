//! The tool catalogue as UTCP clients see it: a manual of `pwg call` commands, or of
//! `pwg call-site` commands for a site's tools, and the reading of the arguments that a client puts into them.

mod arguments;
mod compact;
mod literal;
mod manual;
mod serve;

pub use arguments::read_argument;
pub use compact::make_compact;
pub use manual::{Permissions, manual, site_manual, to_lines};
pub use serve::ManualServer;
