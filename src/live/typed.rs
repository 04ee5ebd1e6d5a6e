//! What a person has typed into a session, kept only in order to mask it.

use crate::secrets::Redactor;

/// How many texts are remembered.
const MOST_TEXTS: usize = 100;

/// A shorter text matches too much to be masked, and tells nothing.
const SHORTEST: usize = 3;

/// The texts, each typed in one go. It has no `Debug`, so that it cannot be logged.
#[derive(Default)]
pub struct Typed {
    ended: Vec<String>,
    current: String,
    has_any: bool,
}

impl Typed {
    pub fn has_any(&self) -> bool {
        self.has_any
    }

    pub fn push(&mut self, text: &str) {
        self.has_any = true;
        self.current.push_str(text);
    }

    pub fn backspace(&mut self) {
        self.current.pop();
    }

    /// Ends the present text, as the focus or the caret may have moved.
    pub fn end_text(&mut self) {
        let text = std::mem::take(&mut self.current);
        if is_telling(&text) {
            self.ended.push(text);
            self.ended.drain(..self.ended.len().saturating_sub(MOST_TEXTS));
        }
    }

    /// A redactor that also masks these texts, even those that are ordinary words.
    pub fn added_to(&self, mut redactor: Redactor) -> Redactor {
        let texts = self.ended.iter().chain([&self.current]);
        texts.filter(|text| is_telling(text)).for_each(|text| redactor.add_credential(text.trim()));
        if self.has_any { redactor.strict() } else { redactor }
    }
}

fn is_telling(text: &str) -> bool {
    text.trim().chars().count() >= SHORTEST
}
