//! A graph in other formats.

pub mod original;
pub mod property;
