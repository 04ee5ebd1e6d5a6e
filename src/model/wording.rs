//! Small pieces of the sentences that pwg writes.

use serde::Serialize;

/// A number with its noun, as in "1 click" and "2 clicks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few of some texts with commas between them, and how many more there are.
pub fn first_few(texts: &[impl AsRef<str>], most: usize) -> String {
    let listed: Vec<_> = texts.iter().take(most).map(AsRef::as_ref).collect();
    match texts.len() - listed.len() {
        0 => listed.join(", "),
        more => format!("{}, and {more} more", listed.join(", ")),
    }
}

/// Truncates a text to `length` characters, and adds a mark if anything was cut.
pub fn cut_to(text: &str, length: usize) -> String {
    let end = text.char_indices().nth(length);
    end.map_or_else(|| text.to_owned(), |(at, _)| format!("{}…", &text[..at]))
}

/// The name of an enum's variant, as it is stored and printed in JSON.
pub fn variant_name(value: impl Serialize) -> String {
    serde_json::to_value(value).unwrap_or_default().as_str().unwrap_or_default().to_owned()
}

/// Replaces each control character except tab and line feed with a visible symbol.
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
