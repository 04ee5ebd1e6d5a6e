//! Words by language, kept in data files.

mod fold;
mod split;

pub use fold::fold;
pub use split::{is_unspaced, url_words, words};
