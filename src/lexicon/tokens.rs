//! Telling generated ids from words.

/// Whether a segment or value looks like a number, a date, a hash or another generated id.
pub fn is_id(text: &str) -> bool {
    let is_number = text.contains(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || c == '-');
    is_number || looks_random(text)
}

/// Whether a part of a URL has a hash or another token in it, or is a timestamp.
pub fn looks_random(text: &str) -> bool {
    let is_date = text.len() >= 10 && text.bytes().filter(u8::is_ascii_digit).count() >= 8;
    is_date || text.split(|c: char| !c.is_ascii_alphanumeric()).any(is_token)
}

/// Short hashes have seven characters. A long token may by chance have no digit.
pub fn is_token(word: &str) -> bool {
    let count = |class: fn(&u8) -> bool| word.bytes().filter(class).count();
    match word.len() {
        0..7 => false,
        _ if count(u8::is_ascii_digit) > 0 => true,
        20.. => count(u8::is_ascii_uppercase) > 5 && count(u8::is_ascii_lowercase) > 0,
        length => length >= 8 && count(u8::is_ascii_hexdigit) == length,
    }
}
