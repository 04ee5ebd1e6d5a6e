//! Choosing lines of a text: a range, the matches of a search, or one definition.

use std::ops::RangeInclusive;

use regex::Regex;
use serde::Serialize;

/// The most bytes of a line that make one row. A minified file is often a single line.
const LONGEST_ROW: usize = 240;

/// How many bytes of a long line are shown before a match.
const BEFORE_MATCH: usize = 80;

/// A line, or a piece of a long one.
#[derive(Serialize)]
pub struct Row<'a> {
    pub line: usize,
    /// Where a piece begins, or where a match in it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    pub text: &'a str,
}

/// The rows of a text whose first line has this number.
pub fn rows(text: &str, first: usize) -> impl Iterator<Item = Row<'_>> {
    text.lines().zip(first..).flat_map(|(whole, line)| {
        let (mut rest, mut next_column) = (Some(whole), 1);
        std::iter::from_fn(move || {
            let (text, after) = rest?.split_at(boundary(rest?, LONGEST_ROW));
            let column = (whole.len() > LONGEST_ROW).then_some(next_column);
            rest = (!after.is_empty()).then_some(after);
            next_column += text.chars().count();
            Some(Row { line, column, text })
        })
    })
}

/// The lines that match, and of a long line the piece around each match.
pub fn matches<'a>(text: &'a str, first: usize, query: &'a Regex) -> impl Iterator<Item = Row<'a>> {
    text.lines().zip(first..).flat_map(move |(whole, line)| {
        let (mut shown, mut counted, mut column) = (0, 0, 1);
        query.find_iter(whole).filter_map(move |found| {
            if found.end() <= shown {
                return None;
            }
            if whole.len() <= LONGEST_ROW {
                shown = whole.len();
                return Some(Row { line, column: None, text: whole.trim() });
            }
            column += whole[counted..found.start()].chars().count();
            counted = found.start();
            let start = boundary(whole, counted.saturating_sub(BEFORE_MATCH));
            shown = boundary(whole, start + LONGEST_ROW);
            Some(Row { line, column: Some(column), text: &whole[start..shown] })
        })
    })
}

/// The last boundary between characters that is not after a byte.
fn boundary(text: &str, byte: usize) -> usize {
    (0..=byte.min(text.len())).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0)
}

/// Parses `10-40`, `10-` or `10`.
pub fn parse_range(typed: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = typed.split_once('-').unwrap_or((typed, typed));
    let first = first.trim().parse().ok()?;
    let last = if last.is_empty() { usize::MAX } else { last.trim().parse().ok()? };
    (0 < first && first <= last).then_some(first..=last)
}

/// The lines of the definition that begins at a line, as far as its indentation shows.
pub fn definition_at(text: &str, line: usize) -> Vec<&str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = text.lines().skip(line.saturating_sub(1));
    let Some(first) = lines.next() else { return Vec::new() };
    let mut taken = vec![first];
    for next in lines {
        let code = next.trim();
        if code.is_empty() || indent(next) > indent(first) {
            taken.push(next);
            continue;
        }
        let is_bracket = code.starts_with(['{', '}', ')', ']', '>']) || code.starts_with("</");
        if indent(next) < indent(first) || !(is_bracket || code == "end") {
            break;
        }
        taken.push(next);
        if !code.ends_with(['{', '(', '[', ':']) {
            break;
        }
    }
    while taken.len() > 1 && taken.last().is_some_and(|line| line.trim().is_empty()) {
        taken.pop();
    }
    taken
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_split_between_characters() {
        let text = format!("short\nx{}needle", "é".repeat(200));
        let places: Vec<_> = rows(&text, 1).map(|row| (row.line, row.column)).collect();
        assert_eq!(places, [(1, None), (2, Some(1)), (2, Some(121))]);
        let query = Regex::new("needle").unwrap();
        let found: Vec<_> = matches(&text, 1, &query).map(|row| (row.line, row.column)).collect();
        assert_eq!(found, [(2, Some(202))]);
    }

    #[test]
    fn a_definition_ends_with_its_bracket_or_its_indentation() {
        let text = "function a(\n  b,\n) {\n\n  c();\n}\ndef d():\n  e()\n\nf = 1";
        assert_eq!([1, 7, 10, 11].map(|line| definition_at(text, line).len()), [6, 2, 1, 0]);
    }
}
