//! Making an outline fit its budget, and telling two outlines apart.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::lexicon::pattern;
use crate::model::cut_to;

/// How many rows of each list are kept, tried in turn until the page fits.
const ROWS: [usize; 5] = [100, 50, 20, 10, 5];

/// What is kept of a paragraph on a page that does not fit, in characters.
const PARAGRAPH: usize = 200;

/// A control, as the page's script writes it.
static CONTROL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:^| )\[[0-9]+ ((?:[^"\]]|"(?:[^"\\]|\\.)*")*)\]"#));

/// A line, then the ref of the list that it is in and its row there, or zeros.
#[derive(Clone, Deserialize)]
pub struct Line(pub String, u32, usize);

/// An outline within its budget.
pub struct Fitted {
    pub lines: Vec<String>,
    /// What was left out, and how to get it.
    pub cut: Vec<String>,
}

/// Fits an outline into `budget` bytes. As far as needed, it shortens paragraphs, then folds lists,
/// then drops the last lines. The result begins after the first `from` lines.
pub fn fit(all: &[Line], budget: usize, from: usize) -> Fitted {
    let fits = |lines: &[String]| lines.iter().map(|line| line.len() + 1).sum::<usize>() <= budget;
    let (mut lines, mut cut) = (fold(all, usize::MAX).0, Vec::new());
    if !fits(&lines) {
        let short: Vec<_> = all
            .iter()
            .map(|Line(text, list, row)| Line(shorten_prose(text), *list, *row))
            .collect();
        let shortened = short.iter().zip(all).filter(|(short, whole)| short.0 != whole.0).count();
        if shortened > 0 {
            cut.push(format!(
                "{shortened} long paragraphs are shortened; the text view has them whole."
            ));
        }
        let mut folded = 0;
        for rows in std::iter::once(usize::MAX).chain(ROWS) {
            (lines, folded) = fold(&short, rows);
            if fits(&lines) {
                break;
            }
        }
        if folded > 0 {
            cut.push(format!("{folded} rows are folded; look within a list's ref to see them."));
        }
    }
    let (lines, left) = take(lines.into_iter().skip(from), budget);
    if left > 0 {
        cut.push(format!(
            "{left} more lines follow; look from {} to see them.",
            from + lines.len()
        ));
    }
    Fitted { lines, cut }
}

/// The first lines that fit in a budget, and how many are left. One that is too long alone is cut.
pub fn take(lines: impl IntoIterator<Item = String>, budget: usize) -> (Vec<String>, usize) {
    let (mut lines, mut kept, mut room) = (lines.into_iter(), Vec::new(), budget);
    while let Some(line) = lines.next() {
        if line.len() < room {
            room -= line.len() + 1;
            kept.push(line);
        } else if kept.is_empty() {
            kept.push(cut_to(&line, room / 4));
            room = 0;
        } else {
            return (kept, lines.count() + 1);
        }
    }
    (kept, 0)
}

/// Keeps at most `rows` of each list and merges repeated lines. Also counts the rows left out.
fn fold(all: &[Line], rows: usize) -> (Vec<String>, usize) {
    let (mut lines, mut folded) = (Vec::new(), 0);
    for list in all.chunk_by(|a, b| a.1 == b.1) {
        let by_row: Vec<_> = list.chunk_by(|a, b| a.2 == b.2).collect();
        let (kept, hidden) = by_row.split_at(rows.min(by_row.len()));
        let kept: Vec<_> = kept.iter().copied().flatten().map(|line| &line.0).collect();
        lines.extend(kept.chunk_by(|a, b| a == b).map(|same| match same.len() {
            1 => same[0].clone(),
            times => format!("{} ×{times}", same[0]),
        }));
        if !hidden.is_empty() {
            lines.push(format!("… {} more rows within {}", hidden.len(), list[0].1));
            folded += hidden.len();
        }
    }
    (lines, folded)
}

/// A line with its long runs of text cut, and all of its controls.
fn shorten_prose(line: &str) -> String {
    if line.len() <= PARAGRAPH {
        return line.to_owned();
    }
    let (mut short, mut done) = (String::new(), 0);
    for control in CONTROL.find_iter(line) {
        short += &cut_to(&line[done..control.start()], PARAGRAPH);
        short += control.as_str();
        done = control.end();
    }
    short + &cut_to(&line[done..], PARAGRAPH)
}

/// The lines that `now` has and `before` lacks. A line of only controls gives just the new ones.
/// Refs do not count, as a page that is drawn again has new ones.
pub fn only_in(now: &[Line], before: &[Line]) -> Vec<String> {
    let key = |piece: &str| {
        let parts =
            piece.split('[').map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
        parts.collect::<String>()
    };
    let mut unmatched = HashMap::<_, isize>::new();
    before.iter().flat_map(pieces).for_each(|piece| *unmatched.entry(key(piece)).or_default() += 1);
    let mut is_new = |piece: &&str| {
        let count = unmatched.entry(key(piece)).or_default();
        *count -= 1;
        *count < 0
    };
    let new = now
        .iter()
        .map(|line| pieces(line).into_iter().filter(&mut is_new).collect::<Vec<_>>().join(" "));
    new.filter(|line| !line.is_empty()).map(|line| shorten_prose(&line)).collect()
}

fn pieces(Line(text, ..): &Line) -> Vec<&str> {
    let text = text.trim_start();
    let controls: Vec<_> = CONTROL.find_iter(text).map(|control| control.as_str()).collect();
    let only_controls = controls.iter().map(|control| control.len()).sum::<usize>() == text.len();
    if only_controls { controls.into_iter().map(str::trim_start).collect() } else { vec![text] }
}
