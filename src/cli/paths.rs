//! `pwg paths`: the ways from one page to another.

use std::path::PathBuf;

use super::source::SourceFlags;
use super::{Ui, show};
use crate::tools::catalogue::link_paths::{self, Question};
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// A graph file, as for --graph
    #[arg(value_name = "GRAPH")]
    file: Option<PathBuf>,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    source: SourceFlags,
}

pub fn run(mut args: Args, ui: &Ui) -> Result<Exit, Failure> {
    args.source.take_file(args.file)?;
    let (source, context) = args.source.resolve()?;
    let question = args.question.clone();
    let paths = link_paths::run(link_paths::Args { question, source }, &context)?;
    ui.answer(&paths, |paths| show::paths(paths, &args.question))
}
