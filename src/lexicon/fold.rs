//! Normalises case, accents and invisible marks, so that texts can be compared.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A text without the invisible marks that steer its direction and its line breaks.
pub(super) fn unmarked(text: &str) -> Cow<'_, str> {
    let is_mark = |c: char| matches!(c, '\u{ad}' | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_mark) {
        return text.into();
    }
    text.replace(is_mark, "").split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// Whether a character is an accent, or a vowel sign or stretch of Hebrew or Arabic, which people
/// mostly leave out.
pub fn is_accent(c: char) -> bool {
    let is_hebrew = ('\u{591}'..='\u{5c7}').contains(&c) && is_combining_mark(c);
    is_hebrew || matches!(c, '\u{300}'..='\u{36f}' | '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}')
}

/// Lowers the case and removes accents, invisible marks and width variants. Marks that make another
/// letter, such as the voicing of kana, stay.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain: String = unmarked(text)
        .nfkd()
        .filter(|c| !is_accent(*c))
        .flat_map(char::to_lowercase)
        .nfc()
        .collect();
    plain.replace('ß', "ss").replace('’', "'")
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn case_accents_and_width_do_not_count() {
        assert_eq!(fold("Añadir GRÖßE Ｐ１"), "anadir grosse p1");
        assert_eq!(fold("ﾛｸﾞｱｳﾄ"), "ログアウト");
    }
}
