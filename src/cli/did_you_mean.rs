//! Letting the person at the terminal pick one of the choices for a goal, and remembering the pick.

use super::prompt::{numbered, prompt};
use super::{Ui, show};
use crate::query::HowTo;
use crate::tools::catalogue::teach::{checked, teach};
use crate::tools::{Context, Exit, Failure, Source};

/// Asks which of the listed choices is meant, and shows it. None if there was none, or none was picked.
pub fn pick(
    found: &HowTo,
    source: &Source,
    context: &Context,
    ui: &Ui,
) -> Result<Option<Exit>, Failure> {
    let choices = found.low_confidence.as_deref().unwrap_or_default();
    if choices.is_empty() {
        return Ok(None);
    }
    let choice = loop {
        let typed =
            prompt(&format!("Pick one from 1 to {}, or press Enter for none:", choices.len()), ui)?;
        match numbered(&typed, choices) {
            Some(choice) => break choice,
            None if typed.is_empty() => return Ok(None),
            None => {}
        }
    };
    ui.lines(show::answer(choice))?;
    if let (Some(host), Some(phrase), Some(_)) =
        (&source.host, found.goal.clone(), &choice.action_id)
        && let Ok(taught) = checked(choice.lesson(phrase))
        && matches!(&*prompt("Remember this for the goal? [y/N]", ui)?.to_lowercase(), "y" | "yes")
    {
        teach(&context.home, &context.home.find(host)?, vec![taught])?;
        ui.line("Remembered. `pwg teach --list` shows what was taught.")?;
    }
    Ok(Some(Exit::Success))
}
