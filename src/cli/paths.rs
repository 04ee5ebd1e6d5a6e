//! `pwg paths`: the ways from one page to another.

use std::path::PathBuf;

use super::{Ui, show};
use crate::tools::catalogue::link_paths;
use crate::tools::{Context, Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// A graph file, as for --graph
    #[arg(value_name = "GRAPH")]
    file: Option<PathBuf>,
    #[command(flatten)]
    paths: link_paths::Args,
}

pub fn run(Args { file, mut paths }: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    if let Some(file) = file {
        paths.source.take_file(file)?;
    }
    paths.source.infer_host(None, context)?;
    let question = paths.question.clone();
    ui.answer(&link_paths::run(paths, context)?, |paths| show::paths(paths, &question))
}
