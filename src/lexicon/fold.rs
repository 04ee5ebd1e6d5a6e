//! The spelling in which texts are compared.

use unicode_normalization::UnicodeNormalization;

/// Lowers the case and removes accents and width variants. Marks that make another letter, such as
/// the voicing of kana, stay.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain: String = text
        .nfkd()
        .filter(|c| !('\u{300}'..='\u{36f}').contains(c))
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
