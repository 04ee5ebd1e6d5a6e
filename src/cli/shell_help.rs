//! `pwg completions` and `pwg man`: help for shells, made from the same definitions as `--help`.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Ui};
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct CompletionArgs {
    /// The shell to complete for
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Where the pages go, such as ~/.local/share/man/man1
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn completions(args: CompletionArgs, ui: &Ui) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "pwg", &mut script);
    ui.document(|out| Ok(out.write_all(&script))).map(|()| Exit::Success)
}

pub fn man(ManArgs { folder }: ManArgs, ui: &Ui) -> Result<Exit, Failure> {
    std::fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
        .map_err(|cause| Failure::file("write the manual pages in", &folder, &cause))?;
    ui.notice(format_args!("Wrote a page for each command in {}", folder.display()));
    Ok(Exit::Success)
}
