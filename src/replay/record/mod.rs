//! Carrying an action out on the record that was named: finding it in a live list, going to its
//! page, and checking that the browser is there. `query::records` does what needs no browser.

mod check;
mod controls;
mod lookup;
mod visit;

pub use self::visit::RecordVisit;
