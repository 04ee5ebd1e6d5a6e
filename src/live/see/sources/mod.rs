//! A page's scripts, styles and API answers, and the original files that their source maps hold.

mod cache;
mod files;
mod lines;
mod maps;
mod options;
mod reading;
mod save;
mod source;

pub(in crate::live) use self::cache::SourceCache;
pub(super) use self::lines::definition_at;
pub(super) use self::maps::is_library;
pub use self::options::{CodeQuery, SourcesQuery};
