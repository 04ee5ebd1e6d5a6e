//! The catalogue of tools, from which every surface is made.

mod failure;

pub use failure::{Exit, Failure};
