//! Cutting text into words. Stored indexes hold these words, so the rules know no language.

use super::fold;

/// A class of characters that can appear together in one word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Spaced,
    Hiragana,
    Katakana,
    /// Han, Thai, Lao, Myanmar and Khmer.
    Unspaced,
}

fn script(c: char) -> Option<Script> {
    match c {
        '\0'..='\x7f' => c.is_ascii_alphanumeric().then_some(Script::Spaced),
        '\u{3041}'..='\u{309f}' => Some(Script::Hiragana),
        '\u{30a1}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' => Some(Script::Katakana),
        '\u{3005}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => Some(Script::Unspaced),
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => {
            Some(Script::Unspaced)
        }
        _ => c.is_alphanumeric().then_some(Script::Spaced),
    }
}

/// The folded words of a text. In a script without spaces, a word is a run of one kind of character.
pub fn words(text: &str) -> Vec<String> {
    let folded = fold(text);
    let mut words = Vec::new();
    let (mut start, mut current) = (0, None);
    for (at, c) in folded.char_indices().chain([(folded.len(), ' ')]) {
        let next = script(c);
        if next != current {
            if current.is_some() {
                words.push(folded[start..at].to_owned());
            }
            (start, current) = (at, next);
        }
    }
    words
}

/// The words of a URL's path, query and fragment.
pub fn url_words(url: &str) -> Vec<String> {
    let Some((_, rest)) = url.split_once("://") else { return Vec::new() };
    let route = rest.find(['/', '?', '#']).map_or("", |at| &rest[at..]);
    words(&percent_encoding::percent_decode_str(route).decode_utf8_lossy())
}

/// Whether a word is in a script without spaces, and so may be several words.
pub fn is_unspaced(word: &str) -> bool {
    word.chars().next().and_then(script).is_some_and(|script| script != Script::Spaced)
}

/// Writes each symbol that can change a phrase's meaning as a word, so that [`words`] keeps it.
pub fn spell_symbols(text: &str) -> String {
    let spell =
        |c: char| if "<>=+#%".contains(c) { format!(" symbol{} ", u32::from(c)) } else { c.into() };
    text.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_end_at_punctuation_and_changes_of_script() {
        assert_eq!(words("Añadir open_repairs (Q3)"), ["anadir", "open", "repairs", "q3"]);
        assert_eq!(words("ユーザーを追加するCSV"), ["ユーザー", "を", "追加", "する", "csv"]);
    }

    #[test]
    fn a_url_gives_its_route_and_not_its_host() {
        assert_eq!(url_words("http://shop.test:81/caf%C3%A9/add?x=1"), ["cafe", "add", "x", "1"]);
        assert!(url_words("data:text/csv,a").is_empty());
    }
}
