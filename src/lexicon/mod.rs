//! Words by language, kept in data files.

mod fold;

pub use fold::fold;
