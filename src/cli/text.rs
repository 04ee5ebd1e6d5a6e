//! Small pieces of readable output.

use crate::model::cut_to;

/// A text that fits a column of `limit` characters, with an ellipsis if it was cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => cut_to(text, limit - 1),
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
    let widths: Vec<_> = (0..rows.first().map_or(0, |row| row.as_ref().len())).map(width).collect();
    let line = |row: &R| {
        let cells = row.as_ref().iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}"));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
