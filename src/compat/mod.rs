//! The spellings of pinchtab-webgraph, the Python tool that pwg replaces: its commands, its flags
//! and its tool names. Its graph file formats are in `store` and `export`. Its result keys are in
//! `tools`, because they are part of the schemas that every surface publishes.

pub mod flags;
pub mod linkcrawl;
pub mod recipe;
pub mod tools;
