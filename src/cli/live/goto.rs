//! `pwg goto`: walking a live session to a state.

use super::Calling;
use crate::cli::Ui;
use crate::cli::show::live as show;
use crate::live::{Goto, Request};
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    goto: Goto,
    #[command(flatten)]
    calling: Calling,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    ui.answer(&args.calling.call(&Request::Goto(args.goto))?, show::arrived)
}
