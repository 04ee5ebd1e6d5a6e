//! Words by language, kept in data files.

mod fold;
mod language;
mod reader;
mod split;

pub use fold::fold;
pub use language::Intent;
pub use reader::{FoundVerb, Lexicon};
pub use split::{is_unspaced, url_words, words};
