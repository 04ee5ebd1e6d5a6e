//! Who reaches what: the crawls of one site's profiles, side by side. `docs/access.md` describes it.
//!
//! [`Crawls`] matches the profiles' pages by their URLs. [`probe`] loads the pages that only other
//! profiles saw, [`AccessTable`] puts both into rows, and [`Forbidden`] checks a sites file's rules.

mod crawls;
mod judging;
mod probe;
mod render;
mod rules;
mod table;

pub use self::crawls::Crawls;
pub use self::probe::{Probe, probe};
pub use self::rules::Forbidden;
pub use self::table::AccessTable;
