//! The spellings of pinchtab-webgraph, the Python tool that pwg replaces: its commands, its flags
//! and its tool names. Its graph file formats are in `store` and `export`.

pub mod flags;
pub mod linkcrawl;
pub mod recipe;
pub mod tools;
