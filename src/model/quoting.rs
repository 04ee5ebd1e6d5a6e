//! Escaping text for a shell command line or for Markdown.

/// A text as one word of a shell line, on one line, so that it is safe in a comment too.
pub fn shell_word(text: &str) -> String {
    let line = text.replace(char::is_control, " ");
    shlex::try_quote(&line).map_or_else(|_| "''".to_owned(), Into::into)
}

/// A text that Markdown shows as it is, on one line, with no link, mention or markup.
pub fn markdown(text: &str) -> String {
    let escaped = |c: char| match c {
        '@' | '#' => format!("\\{c}&#8203;"),
        c if "\\`*_[]<>|&~!$:".contains(c) => format!("\\{c}"),
        c if c.is_control() => " ".to_owned(),
        c => c.to_string(),
    };
    text.chars().map(escaped).collect()
}
