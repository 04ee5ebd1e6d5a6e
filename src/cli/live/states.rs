//! `pwg states`: a site's states by name.

use crate::cli::Ui;
use crate::cli::show::live as show;
use crate::query::{StateQuery, states};
use crate::store::Home;
use crate::tools::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    query: StateQuery,
    /// The site; not needed when there is only one
    #[arg(long, global = true, display_order = 100)]
    host: Option<String>,
    /// The most states to show [default: 100, or 10 for a search]
    #[arg(long, value_name = "N", global = true, display_order = 100)]
    limit: Option<usize>,
    /// Print the result as JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

pub fn run(args: Args, home: &Home, ui: &Ui) -> Result<Exit, Failure> {
    let found = states(home, args.host.as_deref(), &args.query, args.limit)?;
    ui.answer(&found, |found| show::states(found, matches!(args.query, StateQuery::Map { .. })))
}
