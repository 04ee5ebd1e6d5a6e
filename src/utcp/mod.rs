//! The tool catalogue as UTCP clients see it: a manual of `pwg call` commands, and the reading of
//! the arguments that a client puts into them.

mod arguments;
mod literal;
mod manual;
mod serve;

pub use arguments::read_argument;
pub use manual::manual;
pub use serve::ManualServer;
