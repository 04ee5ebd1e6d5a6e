//! What Tab offers for the word at the cursor.

use std::cell::RefCell;
use std::collections::HashSet;

use clap::Command;
use rustyline::completion::{Completer, Pair};

use super::candidates::{self, Candidate};
use super::current::Current;
use super::line::Line;
use super::words::{self, escape};
use crate::cli::text::clip;
use crate::cli::ui::inert;
use crate::lexicon::fold;

/// The most characters of a label in the list of completions.
const WIDEST_LABEL: usize = 50;

/// The line editor's helper.
pub struct Completion<'a> {
    pub commands: &'a Command,
    pub current: Current,
    /// What a session reported while it was asked for refs, to be shown once the line is entered.
    pub notes: RefCell<Vec<String>>,
}

impl Completion<'_> {
    /// The candidates for a word that has been begun, and the `--flag=` that comes before them.
    fn candidates<'w>(&self, line: &Line<'_>, word: &'w str) -> (&'w str, Vec<Candidate>) {
        let values = |arg, begun| {
            candidates::for_arg(arg, begun, line, &self.current, &mut self.notes.borrow_mut())
        };
        if !line.is_flag(word) {
            let mut found = line.next_arg().map(|arg| values(arg, word)).unwrap_or_default();
            if !line.awaits_value() {
                let shown = line.command.get_subcommands().filter(|inner| !inner.is_hide_set());
                found.extend(shown.map(|inner| Candidate::plain(inner.get_name())));
            }
            return ("", found);
        }
        if let Some((flag, begun)) = word.split_once('=') {
            let found = line.find_flag(flag).map(|arg| values(arg, begun));
            return (&word[..=flag.len()], found.unwrap_or_default());
        }
        let shown = line.command.get_arguments().filter(|arg| !arg.is_hide_set());
        let flags = shown.filter_map(clap::Arg::get_long);
        ("", flags.map(|long| Candidate::plain(format!("--{long}"))).collect())
    }
}

/// The candidates that begin with a text or, if none does, those whose label holds it.
fn fitting(mut all: Vec<Candidate>, begun: &str) -> Vec<Candidate> {
    let mut seen = HashSet::new();
    // A value that a terminal would obey cannot be put on the line.
    all.retain(|one| inert(&one.value) == one.value && seen.insert(one.value.clone()));
    if all.iter().any(|one| one.value.starts_with(begun)) {
        all.retain(|one| one.value.starts_with(begun));
    } else if begun.parse::<u64>().is_ok() {
        // A ref that has gone must not turn into that of a control with the number in its name.
        all.clear();
    } else {
        let begun = fold(begun);
        all.retain(|one| !one.label.is_empty() && fold(&one.label).contains(&*begun));
    }
    all.sort_by_cached_key(|one| (one.value.parse::<u64>().ok(), one.value.clone()));
    all
}

impl Completer for Completion<'_> {
    type Candidate = Pair;

    fn complete(
        &self,
        text: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        // Pasted text can hold several lines.
        let offset = text[..cursor].rfind('\n').map_or(0, |at| at + 1);
        let typed = &text[offset..cursor];
        let mut words = words::split(typed);
        let last = words.pop_if(|word| word.start + word.typed.len() == typed.len());
        let (start, word) =
            last.map_or((typed.len(), String::new()), |last| (last.start, last.text));
        let (prefix, all) = self.candidates(&Line::read(self.commands, &words), &word);
        let begun = &word[prefix.len()..];
        let found = fitting(all, begun);
        // The editor inserts what all replacements start with, which would erase a part of a name.
        let keeps_word = found.len() > 1 && !found[0].value.starts_with(begun);
        let pair = |Candidate { value, label }: Candidate| {
            let end = if value.ends_with('/') { "" } else { " " };
            let replacement = if keeps_word {
                typed[start..].to_owned()
            } else {
                format!("{prefix}{}{end}", escape(&value))
            };
            let display = format!("{value} {}", clip(&inert(&label), WIDEST_LABEL));
            Pair { display: display.trim_end().to_owned(), replacement }
        };
        Ok((offset + start, found.into_iter().map(pair).collect()))
    }
}

impl rustyline::Helper for Completion<'_> {}

impl rustyline::highlight::Highlighter for Completion<'_> {}

impl rustyline::hint::Hinter for Completion<'_> {
    type Hint = String;
}

impl rustyline::validate::Validator for Completion<'_> {}
