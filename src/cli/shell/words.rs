//! Splitting a line into words, with the quotes and backslashes of a Unix shell.
//!
//! Completion and the history need each word's place in a line that may be unfinished, which `shlex`
//! does not give. It would also take the selector `#save` for a comment.

use crate::secrets::MASK;
use crate::tools::Failure;

/// A word of a line.
pub struct Word<'a> {
    /// The word as it was typed, with its quotes.
    pub typed: &'a str,
    /// What a command is given.
    pub text: String,
    /// Where it begins in the line.
    pub start: usize,
    /// Whether the line ends inside its quotes, or after its backslash.
    is_unfinished: bool,
}

/// The words before any comment, without a first word `pwg`.
pub fn split(line: &str) -> Vec<Word<'_>> {
    let (mut words, mut rest) = (Vec::new(), line.trim_ascii_start());
    while !rest.is_empty() {
        let word = first_word(rest, line.len() - rest.len());
        if word.typed == "#" || (words.is_empty() && word.typed.starts_with('#')) {
            break;
        }
        rest = rest[word.typed.len()..].trim_ascii_start();
        words.push(word);
    }
    if words.first().is_some_and(|word| word.typed == "pwg") {
        words.remove(0);
    }
    words
}

fn first_word(rest: &str, start: usize) -> Word<'_> {
    let (mut text, mut quote, mut is_escaped, mut end) = (String::new(), None, false, rest.len());
    for (at, c) in rest.char_indices() {
        match (quote, c) {
            _ if is_escaped => {
                if quote.is_some() && !matches!(c, '"' | '\\' | '$' | '`') {
                    text.push('\\');
                }
                text.push(c);
                is_escaped = false;
            }
            (None | Some('"'), '\\') => is_escaped = true,
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (None, _) if c.is_ascii_whitespace() => {
                end = at;
                break;
            }
            _ => text.push(c),
        }
    }
    if rest.starts_with("~/")
        && let Some(home) = dirs::home_dir()
    {
        text.replace_range(..1, &home.to_string_lossy());
    }
    Word { typed: &rest[..end], text, start, is_unfinished: quote.is_some() || is_escaped }
}

/// Refuses a line that would not do what it appears to.
pub fn check(words: &[Word<'_>]) -> Result<(), Failure> {
    for Word { typed, is_unfinished, .. } in words {
        if *is_unfinished {
            return Err(Failure::usage("the line ends inside quotes, or with a backslash")
                .hint("Close the quotes. Put a word with an apostrophe in double quotes."));
        }
        if typed.starts_with(['|', '>', '<', '&', ';']) || typed.starts_with("2>") {
            return Err(Failure::usage(
                "this shell has no pipes, redirection or lists of commands",
            )
            .hint(
                "Give one command a line, and put a word that begins with | > < & or ; in quotes.",
            ));
        }
        if typed.ends_with(MASK) {
            return Err(Failure::usage("the history did not keep a value of this line")
                .hint(format!("Type the value in place of {MASK}.")));
        }
    }
    Ok(())
}

/// A text as one word. Backslashes, unlike quotes, keep the common start of several completions.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if " \"'\\#|<>&;~".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn texts(line: &str) -> Vec<String> {
        split(line).into_iter().map(|word| word.text).collect()
    }

    #[test]
    fn a_selector_is_not_a_comment() {
        assert_eq!(
            texts(r#"pwg click #save "a \"b\" \d" '' # why"#),
            ["click", "#save", r#"a "b" \d"#, ""]
        );
        assert!(texts("#click").is_empty());
    }

    proptest! {
        #[test]
        fn an_escaped_text_is_read_back_as_one_word(text in "[ -~é]{1,12}") {
            let line = format!("find {}", escape(&text));
            prop_assert!(check(&split(&line)).is_ok());
            prop_assert_eq!(texts(&line), ["find".to_owned(), text]);
        }
    }
}
