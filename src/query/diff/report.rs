//! Differences as lines of text and as Markdown, with consequences folded under their causes.

use super::change::{Difference, How, Thing};
use crate::model::{count, first_few, markdown};

/// How many consequences of one cause are shown.
const CONSEQUENCES: usize = 5;

/// How many of the states that were not compared are named.
const NAMED: usize = 5;

/// A cause, the consequences that are worth a line, and how many others there are.
pub struct Folded<'d> {
    pub cause: &'d Difference,
    pub shown: Vec<&'d Difference>,
    pub hidden: usize,
}

/// What follows from a control's new name only repeats that name, and is left out unless it is a loss.
pub fn fold(changes: &[Difference]) -> impl Iterator<Item = Folded<'_>> {
    changes.chunk_by(|_, next| next.caused_by.is_some()).map(|group| {
        let (cause, mut shown) = (&group[0], Vec::from_iter(&group[1..]));
        if (cause.thing, cause.change) == (Thing::Control, How::Renamed) {
            shown.retain(|one| matches!(one.change, How::Removed | How::Broke));
        }
        let hidden = shown.split_off(shown.len().min(CONSEQUENCES)).len();
        Folded { cause, shown, hidden }
    })
}

/// How many actions were removed, changed and added, if any were.
pub fn action_summary(changes: &[Difference]) -> Option<String> {
    let part = |(how, verb): (How, &str)| {
        let actions = changes.iter().filter(|one| (one.thing, one.change) == (Thing::Action, how));
        let mut names: Vec<_> = actions.map(|action| &action.name).collect();
        names.sort();
        names.dedup();
        (!names.is_empty()).then(|| format!("{} {verb}", names.len()))
    };
    let verbs = [(How::Removed, "removed"), (How::Changed, "changed"), (How::Added, "added")];
    let parts: Vec<_> = verbs.into_iter().filter_map(part).collect();
    (!parts.is_empty()).then(|| format!("Actions: {}", parts.join(", ")))
}

/// The sentence about what was not compared, if anything is known of it.
pub fn not_compared_line(places: &[String]) -> Option<String> {
    let line = format!("Not compared, since a crawl stopped early: {}", first_few(places, NAMED));
    (!places.is_empty()).then_some(line)
}

pub fn text_lines(changes: &[Difference], not_compared: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    for Folded { cause, shown, hidden } in fold(changes) {
        lines.push(cause.to_string());
        lines.extend(shown.iter().map(|consequence| format!("    {consequence}")));
        lines
            .extend((hidden > 0).then(|| format!("    and {}", count(hidden, "more consequence"))));
    }
    lines
        .into_iter()
        .chain(action_summary(changes))
        .chain(not_compared_line(not_compared))
        .collect()
}

/// The lines of a table, and of the paragraphs after it. Each begins with an empty line.
pub fn markdown_lines(changes: &[Difference], not_compared: &[String]) -> Vec<String> {
    let head = ["", "| Change | Name | Detail | Where |", "| --- | --- | --- | --- |"];
    let mut lines = if changes.is_empty() { Vec::new() } else { head.map(str::to_owned).to_vec() };
    let row = |mark: &str, change: &Difference| {
        let cells = [&change.kind(), &change.name, &change.detail, &change.place()];
        format!("| {mark}{} |", cells.map(|cell| markdown(cell)).join(" | "))
    };
    for Folded { cause, shown, hidden } in fold(changes) {
        lines.push(row("", cause));
        lines.extend(shown.iter().map(|consequence| row("↳ ", consequence)));
        lines.extend((hidden > 0).then(|| format!("| ↳ and {hidden} more | | | |")));
    }
    for paragraph in action_summary(changes).into_iter().chain(not_compared_line(not_compared)) {
        lines.extend([String::new(), markdown(&paragraph)]);
    }
    lines
}
