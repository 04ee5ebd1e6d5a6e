//! A graph in other formats. `docs/export.md` describes them.

mod format;
pub mod original;

pub use format::Format;
