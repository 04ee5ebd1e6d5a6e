//! `pwg page`: looking at and using the page of a live session.

use std::path::PathBuf;

use super::Calling;
use crate::cli::Ui;
use crate::cli::show::live as show;
use crate::live::{Action, Look, Pictured, Request, Shot, View};
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    op: Op,
    #[command(flatten)]
    calling: Calling,
}

#[derive(clap::Subcommand)]
enum Op {
    /// Show an outline of the page, with a ref for each control
    Look(Look),
    #[command(flatten)]
    Inspect(View),
    /// Save a picture of the viewport, the page or an element
    Screenshot {
        #[command(flatten)]
        shot: Shot,
        /// The PNG file to write
        #[arg(long, short, value_name = "FILE", default_value = "screenshot.png")]
        out: PathBuf,
    },
    #[command(flatten)]
    Act(Action),
}

pub fn run(Args { op, calling }: Args, ui: &Ui) -> Result<Exit, Failure> {
    match op {
        Op::Look(look) => ui.answer(&calling.call(&Request::Look(look))?, show::looked),
        Op::Inspect(view) => ui.answer(&calling.call(&Request::Inspect(view))?, show::inspected),
        Op::Screenshot { shot, out } => {
            let mut pictured: Pictured = calling.call(&Request::Screenshot(shot))?;
            pictured.save(&out).map_err(|cause| Failure::file("write", &out, &cause))?;
            ui.answer(&pictured, show::pictured)
        }
        Op::Act(action) => {
            let action = action.with_words_placed().map_err(Failure::usage)?;
            ui.answer(&calling.call(&Request::Act { action, may_write: true })?, show::changed)
        }
    }
}
