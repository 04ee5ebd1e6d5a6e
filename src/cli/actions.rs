//! `pwg actions`: what a site can do.

use super::{Ui, show};
use crate::tools::catalogue::list_actions;
use crate::tools::{Context, Exit, Failure};

pub fn run(mut args: list_actions::Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    args.source.infer_host(None, context)?;
    let list = list_actions::run(args, context)?;
    if !ui.is_json() {
        return ui.answer(&list, show::actions);
    }
    // The list's size is limited as JSON on one line.
    ui.json_line(&list)?;
    Ok(if list.actions.is_empty() { Exit::NoAnswer } else { Exit::Success })
}
