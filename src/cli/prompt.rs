//! Asking the person at the terminal.

use std::io::IsTerminal;

use super::Ui;
use crate::tools::{Failure, Status};

/// Whether a person reads the output and can answer.
pub fn is_attended(ui: &Ui) -> bool {
    !ui.is_json() && std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
}

/// Asks for a line. The end of input is an empty one.
pub fn prompt(question: &str, ui: &Ui) -> Result<String, Failure> {
    ui.line(question)?;
    let mut line = String::new();
    let read = std::io::stdin().read_line(&mut line);
    read.map_err(|cause| {
        Failure::new(Status::IoError, format!("cannot read the answer: {cause}"))
    })?;
    Ok(line.trim().to_owned())
}

/// The item with a number that was typed, counted from 1.
pub fn numbered<'a, T>(typed: &str, all: &'a [T]) -> Option<&'a T> {
    all.get(typed.parse::<usize>().ok()?.checked_sub(1)?)
}
