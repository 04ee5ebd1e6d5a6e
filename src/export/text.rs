//! Text from a page, made fit for formats that cannot hold every character.

use crate::model::cut_to;

/// Swaps each control character but the tab and the line feed for one that shows it.
pub fn printable(text: &str) -> String {
    let shown = |c: char| match c {
        '\t' | '\n' => c,
        // The Control Pictures block is in the same order.
        '\0'..' ' => char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(shown).collect()
}

/// Text for an XML or HTML element or quoted attribute.
pub fn markup(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// One short line for a drawing.
pub fn caption(text: &str) -> String {
    const LONGEST: usize = 40;
    cut_to(&printable(&Vec::from_iter(text.split_whitespace()).join(" ")), LONGEST)
}
