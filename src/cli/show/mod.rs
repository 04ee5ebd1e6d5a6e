//! Results as a person reads them. A file for each kind.

mod actions;
mod content;
mod crawl;
mod howto;
pub mod live;
mod paths;
mod replay;

pub use actions::actions;
pub use content::{collections, collections_across_hosts, found, found_across_hosts};
pub use crawl::crawled;
pub use howto::{answer, asked, forms, howto, taught};
pub use paths::paths;
pub use replay::performed;

use crate::tools::{Exit, Failure};

/// A result put into words, or the failure that it amounts to.
pub type Shown = Result<Reading, Failure>;

/// The lines of a result, what to warn of, and how the program ends.
pub struct Reading {
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
    pub exit: Exit,
}

impl Reading {
    pub fn answer(lines: Vec<String>) -> Self {
        Self { lines, warnings: Vec::new(), exit: Exit::Success }
    }

    fn no_answer(lines: Vec<String>) -> Self {
        Self { exit: Exit::NoAnswer, ..Self::answer(lines) }
    }

    pub fn warning_of(self, warnings: &[String]) -> Self {
        Self { warnings: warnings.to_vec(), ..self }
    }
}

/// A text that is the result as it stands.
pub fn document(text: &str) -> Reading {
    Reading::answer(text.lines().map(str::to_owned).collect())
}

/// A route's start, then its clicks by number.
fn route(steps: &[String]) -> impl Iterator<Item = String> {
    steps.iter().enumerate().map(|(index, step)| match index {
        0 => format!("     {step}"),
        _ => format!("{index:>3}. {step}"),
    })
}

/// Blocks of lines, with an empty line between them.
fn paragraphs(blocks: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    blocks.into_iter().collect::<Vec<_>>().join(&String::new())
}
