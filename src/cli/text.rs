//! Small pieces of readable output.

/// A number with its noun, as in "1 click" and "2 clicks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A text cut to at most `limit` characters.
pub fn clip(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// Rows under their headings, with the columns lined up.
pub fn table<const N: usize>(headings: [&str; N], mut rows: Vec<[String; N]>) -> Vec<String> {
    rows.insert(0, headings.map(str::to_owned));
    columns(&rows)
}

/// Rows with their columns lined up.
pub fn columns<R: AsRef<[String]>>(rows: &[R]) -> Vec<String> {
    let width = |column: usize| {
        rows.iter().map(|row| row.as_ref()[column].chars().count()).max().unwrap_or(0)
    };
    let widths = Vec::from_iter((0..rows.first().map_or(0, |row| row.as_ref().len())).map(width));
    let line = |row: &R| {
        let cells = row.as_ref().iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}"));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
