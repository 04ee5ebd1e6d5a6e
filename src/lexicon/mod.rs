//! Words by language, kept in data files.

mod buttons;
mod conventions;
mod cues;
mod fold;
mod language;
mod reader;
mod risk;
mod split;
mod text_pattern;
mod titles;
mod tokens;

pub use buttons::{ButtonRequest, choose_button, is_way_out};
pub use conventions::Convention;
pub use cues::{Cue, Phrase, pattern, relative_time_pattern};
pub use fold::{fold, is_accent};
pub use language::Intent;
pub use reader::{FoundVerb, Lexicon, Sense};
pub use risk::{
    button_risk, icon_risk, is_chapter, is_html_path, is_static_file, label_risk, link_risk,
    page_risk, query_verbs, resource_risk, url_risk, url_says_sign_in, url_sets_value,
};
pub use split::{is_unspaced, spell_symbols, url_words, words};
pub use text_pattern::TextPattern;
pub use titles::{plain_name, site_names, title_parts};
pub use tokens::{is_id, is_token, looks_random};
